package access

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// DefaultOverlap is how long a replaced secret goes on working, unless the admin says otherwise.
const DefaultOverlap = 24 * time.Hour

// Rotation is how a key gets a new secret. A field that is nil takes its default, or stays as it is.
type Rotation struct {
	OverlapSeconds *int64     `json:"overlap_seconds,omitempty"`
	ExpiresAt      *time.Time `json:"expires_at,omitempty"`
}

// RotateKey gives a key a new secret. The key keeps its id, and so its sources and their legal holds.
// The secret that it had works until the overlap ends, and any older one stops now.
func (s *Store) RotateKey(ctx context.Context, by ledger.Caller, id identity.KeyID, r Rotation,
) (identity.Key, string, error) {
	overlap := DefaultOverlap
	if r.OverlapSeconds != nil {
		overlap = time.Duration(*r.OverlapSeconds) * time.Second
	}
	if r.ExpiresAt != nil && !r.ExpiresAt.After(by.Now) {
		return identity.Key{}, "", fault.Invalid("expires_at: it has passed")
	}
	var key identity.Key
	secret := newSecret()
	err := s.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `SELECT `+keyColumns+` FROM api_keys k
			WHERE id = $1 AND NOT sign_in FOR NO KEY UPDATE`, id).
			Scan(columns(&key)...)
		if errors.Is(err, pgx.ErrNoRows) {
			return fault.NotFound("there is no key %s", id)
		} else if err != nil {
			return err
		}
		if state := key.State(by.Now); state != "active" {
			return fault.Conflict("key_"+state, "%s is %s; make a new key", id, state)
		}
		batch := &pgx.Batch{}
		batch.Queue(`DELETE FROM console_sessions WHERE key_id = $1 AND created_at < $2`, id, key.OverlapEndsAt)
		batch.Queue(`UPDATE api_keys k SET old_digest = digest, digest = $2, overlap_ends = now() + $3::interval,
			expires_at = coalesce($4, expires_at) WHERE id = $1 RETURNING `+keyColumns,
			id, secretDigest(secret), overlap, r.ExpiresAt).
			QueryRow(func(row pgx.Row) error { return row.Scan(columns(&key)...) })
		ledger.QueueEvent(batch, by, "key.rotated", id.String(), map[string]any{
			"overlap_seconds": overlap.Seconds(), "expires_at": r.ExpiresAt,
		})
		return ledger.Send(ctx, tx, batch)
	})
	return key, secret, err
}
