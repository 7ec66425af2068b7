// Package access keeps people, keys and console sessions in the ledger, and finds the caller of a request.
package access

import (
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
		k.created_at, k.expires_at, k.revoked_at`
	keyUsable = `k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > now())`
)

func columns(k *identity.Key) []any {
	return []any{
		&k.ID, &k.Name, &k.Person, &k.PersonID, &k.Role, &k.Banks, &k.SourceClasses, &k.Grants,
		&k.CreatedAt, &k.ExpiresAt, &k.RevokedAt,
	}
}

func secretDigest(secret string) []byte {
	digest := sha256.Sum256([]byte(secret))
	return digest[:]
}

// Authenticate finds the key and the named bank ("" for none) in one round trip.
// It refuses a key that does not reach the bank.
func (s *Store) Authenticate(ctx context.Context, secret, bank string) (ledger.Caller, error) {
	return findCaller(ctx, s.Ledger.DB, `k.digest = $1`, secretDigest(secret), bank)
}

// Resume is Authenticate for a key that was proven earlier, as in a console session.
func Resume(ctx context.Context, db ledger.Querier, key identity.KeyID, bank string) (ledger.Caller, error) {
	return findCaller(ctx, db, `k.id = $1`, int64(key), bank)
}

func findCaller(ctx context.Context, db ledger.Querier, where string, key any, bank string) (ledger.Caller, error) {
	caller := ledger.Caller{Bank: ledger.Bank{Name: bank}}
	err := db.QueryRow(ctx, `SELECT `+keyColumns+`, `+ledger.BankColumns+`, now(), i.revision
		FROM api_keys k CROSS JOIN installation i LEFT JOIN banks b ON b.name = $2
		WHERE `+where, key, bank).
		Scan(slices.Concat(columns(&caller.Key), caller.Bank.Columns(), []any{&caller.Now, &caller.Revision})...)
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
	case bank != "" && !caller.Key.Reaches(bank):
		return ledger.Caller{}, fault.Forbidden("bank_not_permitted", "key %q does not reach bank %q", caller.Key.Name, bank)
	}
	return caller, nil
}

func endedKey(how string, at time.Time) error {
	return fault.New(401, fault.Code(identity.ErrUnauthenticated), "this key %s at %s; ask an admin for a new one", how, at.UTC().Format(time.RFC3339))
}

// CreateKey stores a key and returns its secret, which is never shown again.
func (s *Store) CreateKey(ctx context.Context, by ledger.Caller, key identity.Key) (identity.Key, string, error) {
	secret := "mg_" + rand.Text()
	key, err := s.storeKey(ctx, by, key, secret)
	return key, secret, err
}

// EnsureAdmin makes secret an admin key if the ledger has no usable one, which is
// how an installation gets its first key and recovers from losing its last.
func (s *Store) EnsureAdmin(ctx context.Context, secret string) error {
	const minLength = 16
	return ledger.Retry(ctx, func() error {
		var hasAdmin, taken bool
		err := s.Ledger.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM api_keys k WHERE role = 'admin' AND `+keyUsable+`),
			EXISTS (SELECT FROM api_keys WHERE digest = $1)`, secretDigest(secret)).Scan(&hasAdmin, &taken)
		if err != nil || hasAdmin {
			return err
		}
		if taken || len(secret) < minLength {
			return fmt.Errorf("the ledger has no usable admin key: set MEMORYGUARD_KEY to a new secret of %d characters or more", minLength)
		}
		_, err = s.storeKey(ctx, ledger.Caller{Key: identity.Guard()}, identity.Key{Name: "admin", Role: identity.Admin}, secret)
		return err
	})
}

func (s *Store) storeKey(ctx context.Context, by ledger.Caller, key identity.Key, secret string) (identity.Key, error) {
	key = key.WithDefaults()
	err := s.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		var err error
		if key.PersonID, err = ensurePerson(ctx, tx, identity.Named(key.Person)); err != nil {
			return err
		}
		err = tx.QueryRow(ctx, `INSERT INTO api_keys
			(digest, name, person, person_id, role, banks, source_classes, grants, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id, created_at`,
			secretDigest(secret), key.Name, key.Person, key.PersonID, key.Role, key.Banks, key.SourceClasses, key.Grants,
			key.ExpiresAt).
			Scan(&key.ID, &key.CreatedAt)
		if err != nil {
			return err
		}
		batch := &pgx.Batch{}
		ledger.QueueEvent(batch, by, "key.created", key.ID.String(), map[string]any{
			"name": key.Name, "person": key.Person, "person_id": key.PersonID, "role": key.Role, "banks": key.Banks,
			"source_classes": key.SourceClasses, "grants": key.Grants,
		})
		return ledger.Send(ctx, tx, batch)
	})
	return key, err
}

// Keys lists keys in the order in which they were made.
func (s *Store) Keys(ctx context.Context, page ledger.PageRequest) (ledger.Page[identity.Key], error) {
	rows, err := s.Ledger.DB.Query(ctx, `SELECT `+keyColumns+` FROM api_keys k WHERE id > $1 ORDER BY id LIMIT $2`,
		page.After, page.Limit+1)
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

// ensurePerson gives a person's id, which is drawn when the ledger first meets them.
func ensurePerson(ctx context.Context, db ledger.Querier, person identity.Person) (id identity.PersonID, err error) {
	err = db.QueryRow(ctx, `INSERT INTO people AS p (issuer, subject) VALUES ($1, $2)
		ON CONFLICT (issuer, subject) DO UPDATE SET issuer = p.issuer RETURNING id`, person.Issuer, person.Subject).Scan(&id)
	return id, err
}
