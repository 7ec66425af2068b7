package api

import (
	"cmp"
	"context"
	"net/http"

	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
	"memoryguard/lineage"
)

func (s *server) GetBlastRadius(w http.ResponseWriter, r *http.Request, _, node string, params wire.GetBlastRadiusParams) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (page lineage.RadiusPage, err error) {
		request := lineage.RadiusRequest{Cursor: given(params.Cursor), Limit: cmp.Or(given(params.Limit), 1000)}
		if params.Heal != nil {
			if request.HealID, err = ledger.ParseID("heal", *params.Heal); err != nil {
				return page, err
			}
		}
		if request.Root, err = s.Lineage.Find(ctx, by.Bank.ID, node); err != nil {
			return page, err
		}
		return s.Lineage.Page(ctx, request)
	})
}
