package api

import (
	"context"
	"net/http"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
	"memoryguard/internal/wire"
)

func (s *server) AdoptBank(w http.ResponseWriter, r *http.Request, bank string, params wire.AdoptBankParams) {
	respondPage(s, w, r, params.Cursor, nil, func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (memory.Adoption, error) {
		by, err := s.Memories.Enter(ctx, by)
		if err != nil {
			return memory.Adoption{}, err
		}
		adoption, err := s.Memories.Adopt(ctx, by, page.After)
		if hindsight.Status(err) == http.StatusNotFound {
			err = fault.NotFound("Hindsight has no bank %q", bank)
		}
		return adoption, err
	})
}
