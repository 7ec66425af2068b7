package memory

import (
	"context"
	"net/http"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

// Enter makes sure, the first time a bank is used, that its name is no alias.
// Under a second name a bank's documents would be out of reach of its quarantine and its keys' limits.
func (s *Service) Enter(ctx context.Context, caller ledger.Caller) (_ ledger.Caller, err error) {
	if caller.Bank.Confirmed {
		return caller, nil
	}
	var aliases struct {
		BankID string `json:"bank_id"`
	}
	err = s.Hindsight.Get(ctx, hindsight.BankPath(caller.Bank.Name, "aliases"), nil, &aliases)
	if err != nil && hindsight.Status(err) != http.StatusNotFound {
		return caller, err
	}
	if err == nil && aliases.BankID != caller.Bank.Name {
		return caller, fault.Forbidden("bank_alias", "%q is an alias, and the guard serves a bank only under its own id", caller.Bank.Name)
	}
	if caller.Bank, err = s.Ledger.EnsureBank(ctx, caller.Bank); err != nil {
		return caller, err
	}
	_, err = s.Ledger.DB.Exec(ctx, `UPDATE banks SET confirmed = true WHERE id = $1`, caller.Bank.ID)
	return caller, err
}

// createBank stands in for a retain that was not forwarded: the client takes the
// bank to exist now. If this fails, the next retain that is forwarded creates it.
func (s *Service) createBank(ctx context.Context, name string) {
	if err := s.Hindsight.Get(ctx, hindsight.BankPath(name, "aliases"), nil, nil); hindsight.Status(err) == http.StatusNotFound {
		_ = s.Hindsight.Call(ctx, http.MethodPut, hindsight.BankPath(name), nil, struct{}{}, nil)
	}
}
