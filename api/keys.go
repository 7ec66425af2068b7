package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

type createdKey struct {
	identity.Key
	Secret string `json:"key"`
}

func (s *server) GetMe(w http.ResponseWriter, r *http.Request) {
	writeJSON(w, http.StatusOK, callerOf(r).Key)
}

func (s *server) CreateKey(w http.ResponseWriter, r *http.Request) {
	respondTo(s, w, r, http.StatusCreated, func(ctx context.Context, by ledger.Caller, key identity.Key) (createdKey, error) {
		if err := checkExpiry(key.ExpiresAt); err != nil {
			return createdKey{}, err
		}
		key, secret, err := s.Access.CreateKey(ctx, by, key)
		return createdKey{Key: key, Secret: secret}, err
	})
}

func (s *server) ListKeys(w http.ResponseWriter, r *http.Request, params wire.ListKeysParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, _ ledger.Caller, page ledger.PageRequest) (ledger.Page[identity.Key], error) {
			var person identity.PersonID
			if id := given(params.PersonID); id != "" {
				found, err := s.person(ctx, id)
				if err != nil {
					return ledger.Page[identity.Key]{}, err
				}
				person = found.ID
			}
			return s.Access.Keys(ctx, person, page)
		})
}

func (s *server) RevokeKey(w http.ResponseWriter, r *http.Request, id string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (identity.Key, error) {
		number, err := ledger.ParseID("key", id)
		if err != nil {
			return identity.Key{}, err
		}
		return s.Access.RevokeKey(ctx, by, identity.KeyID(number))
	})
}

func (s *server) RotateKey(w http.ResponseWriter, r *http.Request, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, rotation access.Rotation) (createdKey, error) {
		number, err := ledger.ParseID("key", id)
		if err := cmp.Or(err, checkExpiry(rotation.ExpiresAt)); err != nil {
			return createdKey{}, err
		}
		key, secret, err := s.Access.RotateKey(ctx, by, identity.KeyID(number), rotation)
		return createdKey{Key: key, Secret: secret}, err
	})
}

func checkExpiry(at *time.Time) error {
	if at != nil && at.UTC().Year() > 9999 {
		return fault.Invalid("expires_at: the year is out of range")
	}
	return nil
}
