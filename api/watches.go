package api

import (
	"net/http"

	"memoryguard/internal/memory/watch"
	"memoryguard/internal/wire"
)

func (s *server) PlaceWatch(w http.ResponseWriter, r *http.Request) {
	respondTo(s, w, r, http.StatusCreated, watch.List{Ledger: s.Ledger}.Place)
}

func (s *server) ListWatches(w http.ResponseWriter, r *http.Request, p wire.ListWatchesParams) {
	respondPage(s, w, r, p.Cursor, p.Limit, watch.List{Ledger: s.Ledger}.Page)
}

func (s *server) EndWatch(w http.ResponseWriter, r *http.Request, id string) {
	respondByID(s, w, r, id, watch.List{Ledger: s.Ledger}.End)
}
