package api

import (
	"context"
	"net/http"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/ledger"
)

// findBank gives the bank in the request's path. Only an operation that may be a bank's first makes
// one; any other is told of a mistyped name, which would otherwise read as "nothing found".
func (s *server) findBank(r *http.Request, op *operation, caller ledger.Caller) (ledger.Bank, error) {
	switch {
	case op.filtersByBank:
		return caller.Bank, s.checkBankFilter(r.Context(), caller.Key, r.URL.Query().Get("bank"))
	case caller.Bank.Name == "" || caller.Bank.ID != 0, op.takesPattern && ledger.IsPattern(caller.Bank.Name):
		return caller.Bank, nil
	case op.route.Operation.OperationID == "adoptBank":
		// It makes the bank only if Hindsight has it.
		return caller.Bank, nil
	case op.makesBank:
		return s.Ledger.EnsureBank(r.Context(), caller.Bank)
	}
	return caller.Bank, noSuchBank(caller.Bank.Name)
}

// checkBankFilter refuses a filter that names a bank which the key does not reach or the ledger lacks.
func (s *server) checkBankFilter(ctx context.Context, key identity.Key, name string) error {
	if name == "" {
		return nil
	}
	caller, err := access.Resume(ctx, s.Ledger.DB, key.ID, name)
	if err == nil && caller.Bank.ID == 0 {
		return noSuchBank(name)
	}
	return err
}

func noSuchBank(name string) error {
	return fault.New(http.StatusNotFound, "bank_not_found", "there is no bank %q; the guard knows one from its first use, or once it is adopted", name)
}
