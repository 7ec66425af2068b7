// Package access keeps people, keys and console sessions in the ledger, and finds the caller of a request.
package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// Store is safe for concurrent use, on any number of replicas.
type Store struct {
	Ledger *ledger.Ledger

	known knownCallers
}

const (
	keyColumns = `k.id, k.name, k.person, k.person_id, k.role, k.banks, k.source_classes, k.grants,
		k.created_at, k.expires_at, k.revoked_at, k.overlap_ends`
	keyUsable = `k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > now())`
)

func columns(k *identity.Key) []any {
	return []any{
		&k.ID, &k.Name, &k.Person, &k.PersonID, &k.Role, &k.Banks, &k.SourceClasses, &k.Grants,
		&k.CreatedAt, &k.ExpiresAt, &k.RevokedAt, &k.OverlapEndsAt,
	}
}

func secretDigest(secret string) []byte {
	digest := sha256.Sum256([]byte(secret))
	return digest[:]
}

// Authenticate finds the key and the named bank ("" for none) in one round trip.
// It refuses a key that does not reach the bank.
func (s *Store) Authenticate(ctx context.Context, secret, bank string) (ledger.Caller, error) {
	return findCaller(ctx, s.Ledger.DB, bySecret, secretDigest(secret), bank)
}

// Resume is Authenticate for a key that was proven earlier, as in a console session.
func Resume(ctx context.Context, db ledger.Querier, key identity.KeyID, bank string) (ledger.Caller, error) {
	return findCaller(ctx, db, byID, int64(key), bank)
}

// A lookup finds a key by $1, and says whether that is a secret which a rotation has replaced.
type lookup struct{ where, replaced string }

var (
	bySecret = lookup{`k.digest = $1 OR k.old_digest = $1`, `k.digest <> $1`}
	byID     = lookup{`k.id = $1`, `false`}
)

func findCaller(ctx context.Context, db ledger.Querier, by lookup, key any, bank string) (ledger.Caller, error) {
	caller := ledger.Caller{Bank: ledger.Bank{Name: bank}}
	var replaced bool
	err := db.QueryRow(ctx, `SELECT `+keyColumns+`, `+ledger.BankColumns+`, now(), i.revision, `+by.replaced+`
		FROM api_keys k CROSS JOIN installation i LEFT JOIN banks b ON b.name = $2
		WHERE `+by.where, key, bank).
		Scan(slices.Concat(columns(&caller.Key), caller.Bank.Columns(), []any{&caller.Now, &caller.Revision, &replaced})...)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return ledger.Caller{}, identity.ErrUnauthenticated
	case err != nil:
		return ledger.Caller{}, err
	// Only someone who holds the key gets this far, so the cause gives nothing away.
	case caller.Key.RevokedAt != nil:
		return ledger.Caller{}, endedKey("was revoked", *caller.Key.RevokedAt)
	case caller.Key.ExpiresAt != nil && !caller.Key.ExpiresAt.After(caller.Now):
		return ledger.Caller{}, endedKey("expired", *caller.Key.ExpiresAt)
	case replaced && !caller.Key.OverlapEndsAt.After(caller.Now):
		return ledger.Caller{}, endedKey("was rotated, and its overlap ended", *caller.Key.OverlapEndsAt)
	case bank != "" && !caller.Key.Reaches(bank):
		return ledger.Caller{}, fault.Forbidden("bank_not_permitted", "key %q does not reach bank %q", caller.Key.Name, bank)
	}
	return caller, nil
}

func endedKey(how string, at time.Time) error {
	return fault.New(401, fault.Code(identity.ErrUnauthenticated), "this key %s at %s; ask an admin for a new one", how, at.UTC().Format(time.RFC3339))
}

func newSecret() string { return "mg_" + rand.Text() }

// CreateKey stores a key and returns its secret, which is never shown again.
func (s *Store) CreateKey(ctx context.Context, by ledger.Caller, key identity.Key) (identity.Key, string, error) {
	if key.PersonID != 0 && key.Person != "" {
		return key, "", fault.Invalid("give person or person_id, and not both")
	}
	key, secret := key.WithDefaults(), newSecret()
	err := s.withPeople(ctx, func(tx pgx.Tx) error {
		if err := assign(ctx, tx, &key); err != nil {
			return err
		}
		return storeKey(ctx, tx, by, &key, secret)
	})
	return key, secret, err
}

// EnsureAdmin makes secret an admin key if the ledger has no usable one, which is
// how an installation gets its first key and recovers from losing its last.
func (s *Store) EnsureAdmin(ctx context.Context, secret string) error {
	const minLength = 16
	return ledger.Retry(ctx, func() error {
		var hasAdmin, taken bool
		err := s.Ledger.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM api_keys k WHERE role = 'admin' AND NOT sign_in AND `+keyUsable+`),
			EXISTS (SELECT FROM api_keys WHERE $1 IN (digest, old_digest))`, secretDigest(secret)).Scan(&hasAdmin, &taken)
		if err != nil || hasAdmin {
			return err
		}
		if taken || len(secret) < minLength {
			return fmt.Errorf("the ledger has no usable admin key: set MEMORYGUARD_KEY to a new secret of %d characters or more", minLength)
		}
		key := identity.Key{Name: "admin", Role: identity.Admin}.WithDefaults()
		return s.withPeople(ctx, func(tx pgx.Tx) (err error) {
			if key.PersonID, err = ensureNamed(ctx, tx, key.Person); err != nil {
				return err
			}
			return storeKey(ctx, tx, ledger.Caller{Key: identity.Guard()}, &key, secret)
		})
	})
}

// storeKey with no secret stores the key of a sign-in, which nobody can present.
func storeKey(ctx context.Context, tx pgx.Tx, by ledger.Caller, key *identity.Key, secret string) error {
	signIn := secret == ""
	err := tx.QueryRow(ctx, `INSERT INTO api_keys
		(digest, name, person, person_id, role, banks, source_classes, grants, expires_at, sign_in)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING id, created_at`,
		secretDigest(cmp.Or(secret, newSecret())), key.Name, key.Person, key.PersonID, key.Role, key.Banks,
		key.SourceClasses, key.Grants, key.ExpiresAt, signIn).
		Scan(&key.ID, &key.CreatedAt)
	if err != nil {
		return err
	}
	detail := map[string]any{
		"name": key.Name, "person": key.Person, "person_id": key.PersonID, "role": key.Role, "banks": key.Banks,
		"source_classes": key.SourceClasses, "grants": key.Grants,
	}
	if signIn {
		detail["sign_in"] = true
	}
	return record(ctx, tx, by, "key.created", key.ID.String(), detail)
}

func record(ctx context.Context, tx pgx.Tx, by ledger.Caller, event, subject string, detail map[string]any) error {
	batch := &pgx.Batch{}
	ledger.QueueEvent(batch, by, event, subject, detail)
	return ledger.Send(ctx, tx, batch)
}

// Keys lists one person's keys, or for 0 everybody's, in the order in which they were made.
func (s *Store) Keys(ctx context.Context, of identity.PersonID, page ledger.PageRequest) (ledger.Page[identity.Key], error) {
	rows, err := s.Ledger.DB.Query(ctx, `SELECT `+keyColumns+` FROM api_keys k
		WHERE id > $1 AND NOT sign_in AND $3::bigint IN (0, person_id) ORDER BY id LIMIT $2`, page.After, page.Limit+1, of)
	if err != nil {
		return ledger.Page[identity.Key]{}, err
	}
	keys, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (key identity.Key, err error) {
		err = row.Scan(columns(&key)...)
		return key, err
	})
	return ledger.NewPage(keys, page, func(key identity.Key) int64 { return int64(key.ID) }), err
}

// RevokeKey ends a key at once, on every replica.
func (s *Store) RevokeKey(ctx context.Context, by ledger.Caller, id identity.KeyID) (identity.Key, error) {
	var key identity.Key
	err := s.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		batch := &pgx.Batch{}
		batch.Queue(`UPDATE api_keys k SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 RETURNING `+keyColumns, int64(id)).
			QueryRow(func(row pgx.Row) error { return row.Scan(columns(&key)...) })
		ledger.QueueEvent(batch, by, "key.revoked", id.String(), nil)
		return ledger.Send(ctx, tx, batch)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return key, fault.NotFound("there is no key %s", id)
	}
	return key, err
}
