package memory

import (
	"context"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// Enter makes sure, the first time a bank is used, that its name is no alias.
// Under a second name a bank's documents would be out of reach of its quarantine and its keys' limits.
func (s *Service) Enter(ctx context.Context, caller ledger.Caller) (_ ledger.Caller, err error) {
	if caller.Bank.Confirmed {
		return caller, nil
	}
	isAlias, err := s.Hindsight.IsAlias(ctx, caller.Bank.Name)
	if err != nil {
		return caller, err
	}
	if isAlias {
		return caller, fault.Forbidden("bank_alias", "%q is an alias, and the guard serves a bank only under its own id", caller.Bank.Name)
	}
	if caller.Bank, err = s.Ledger.EnsureBank(ctx, caller.Bank); err != nil {
		return caller, err
	}
	_, err = s.Ledger.DB.Exec(ctx, `UPDATE banks SET confirmed = true WHERE id = $1`, caller.Bank.ID)
	return caller, err
}
