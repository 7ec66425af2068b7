package access

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

const (
	idleLimit = 30 * time.Minute
	ageLimit  = 12 * time.Hour
)

// Sessions are the console's. They live in the ledger, by the digest of their cookie,
// so any replica can resume one.
type Sessions struct{ Ledger *ledger.Ledger }

// Start returns the token of a new session, and ends the one that it replaces.
func (s Sessions) Start(ctx context.Context, key identity.Key, replaced string) (string, error) {
	token := rand.Text()
	batch := &pgx.Batch{}
	batch.Queue(`DELETE FROM console_sessions WHERE digest = $1 OR created_at < now() - $2::interval`, secretDigest(replaced), ageLimit)
	batch.Queue(`INSERT INTO console_sessions (digest, key_id) VALUES ($1, $2)`, secretDigest(token), key.ID)
	ledger.QueueEvent(batch, ledger.Caller{Key: key}, "console.signed_in", key.ID.String(), nil)
	return token, ledger.Send(ctx, s.Ledger.DB, batch)
}

// Resume gives the key of a session that has not ended, and counts as its use.
// One that a replaced secret may have started ends with that secret.
func (s Sessions) Resume(ctx context.Context, token string) (key identity.KeyID, err error) {
	if token == "" {
		return 0, identity.ErrUnauthenticated
	}
	err = s.Ledger.DB.QueryRow(ctx, `UPDATE console_sessions s SET seen_at = now()
		WHERE digest = $1 AND seen_at > now() - $2::interval AND created_at > now() - $3::interval
			AND NOT EXISTS (SELECT FROM api_keys k WHERE k.id = key_id AND k.overlap_ends BETWEEN s.created_at AND now())
		RETURNING key_id`,
		secretDigest(token), idleLimit, ageLimit).Scan(&key)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, identity.ErrUnauthenticated
	}
	return key, err
}

// End signs a session out.
func (s Sessions) End(ctx context.Context, key identity.Key, token string) error {
	batch := &pgx.Batch{}
	batch.Queue(`DELETE FROM console_sessions WHERE digest = $1`, secretDigest(token))
	ledger.QueueEvent(batch, ledger.Caller{Key: key}, "console.signed_out", key.ID.String(), nil)
	return ledger.Send(ctx, s.Ledger.DB, batch)
}

// FormToken is known only to pages of that session, and does not give its cookie away.
func (s Sessions) FormToken(token string) string {
	mac := hmac.New(sha256.New, s.Ledger.Subkey("console forms"))
	mac.Write([]byte(token))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// CheckFormToken reports whether a form came from one of the session's pages.
func (s Sessions) CheckFormToken(token, given string) bool {
	return hmac.Equal([]byte(s.FormToken(token)), []byte(given))
}
