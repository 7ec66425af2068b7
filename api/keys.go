package api

import (
	"context"
	"net/http"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

type createdKey struct {
	ledger.Key
	Secret string `json:"key"`
}

func (s *server) GetMe(w http.ResponseWriter, r *http.Request) {
	writeJSON(w, http.StatusOK, callerOf(r).Key)
}

func (s *server) CreateKey(w http.ResponseWriter, r *http.Request) {
	respondTo(s, w, r, http.StatusCreated, func(ctx context.Context, by ledger.Caller, key ledger.Key) (createdKey, error) {
		if key.ExpiresAt != nil && key.ExpiresAt.UTC().Year() > 9999 {
			return createdKey{}, fault.Invalid("expires_at: the year is out of range")
		}
		key, secret, err := s.Ledger.CreateKey(ctx, by, key)
		return createdKey{Key: key, Secret: secret}, err
	})
}

func (s *server) ListKeys(w http.ResponseWriter, r *http.Request, params wire.ListKeysParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, _ ledger.Caller, page ledger.PageRequest) (ledger.Page[ledger.Key], error) {
			return s.Ledger.Keys(ctx, page)
		})
}

func (s *server) RevokeKey(w http.ResponseWriter, r *http.Request, id string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (ledger.Key, error) {
		number, err := ledger.ParseID("key", id)
		if err != nil {
			return ledger.Key{}, err
		}
		return s.Ledger.RevokeKey(ctx, by, ledger.KeyID(number))
	})
}
