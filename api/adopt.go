package api

import (
	"context"
	"net/http"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
	"memoryguard/internal/wire"
)

func (s *server) AdoptBank(w http.ResponseWriter, r *http.Request, bank string, params wire.AdoptBankParams) {
	respondPage(s, w, r, params.Cursor, nil, func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (memory.Adoption, error) {
		exists, err := s.Hindsight.HasBank(ctx, bank)
		if err == nil && !exists {
			return memory.Adoption{}, fault.New(http.StatusNotFound, "bank_not_found", "Hindsight has no bank %q", bank)
		} else if err == nil {
			by, err = s.Memories.Enter(ctx, by)
		}
		if err != nil {
			return memory.Adoption{}, err
		}
		return s.Memories.Adopt(ctx, by, page.After)
	})
}
