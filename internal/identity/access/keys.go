package ledger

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
)

// Caller is who makes a request and what held when it began.
type Caller struct {
	Key Key
	// Bank is the bank in the request's path. Its ID is 0 if the ledger has not seen it.
	Bank Bank
	// Now is the database's clock, the one clock that replicas share.
	Now time.Time
	// Revision rises whenever data that processes cache changes.
	Revision int64

	// presumed is the key's digest, if Presume gave this caller from memory.
	presumed string
}

// ErrUnauthenticated is for a key that is missing or unknown.
var ErrUnauthenticated = fault.New(401, "unauthenticated", "send a valid key as Authorization: Bearer KEY")

const (
	keyColumns = `k.id, k.name, k.person, k.role, k.banks, k.source_classes, k.grants, k.created_at, k.expires_at, k.revoked_at`
	keyUsable  = `k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > now())`
)

func (k *Key) columns() []any {
	return []any{&k.ID, &k.Name, &k.Person, &k.Role, &k.Banks, &k.SourceClasses, &k.Grants, &k.CreatedAt, &k.ExpiresAt, &k.RevokedAt}
}

func secretDigest(secret string) []byte {
	digest := sha256.Sum256([]byte(secret))
	return digest[:]
}

// Authenticate finds the key and the named bank ("" for none) in one round trip.
// It refuses a key that does not reach the bank.
func (l *Ledger) Authenticate(ctx context.Context, secret, bank string) (Caller, error) {
	return l.caller(ctx, `k.digest = $1`, secretDigest(secret), bank)
}

// Resume is Authenticate for a key that was proven earlier, as in a console session.
func (l *Ledger) Resume(ctx context.Context, key KeyID, bank string) (Caller, error) {
	return l.caller(ctx, `k.id = $1`, int64(key), bank)
}

func (l *Ledger) caller(ctx context.Context, where string, key any, bank string) (Caller, error) {
	caller := Caller{Bank: Bank{Name: bank}}
	err := l.DB.QueryRow(ctx, `SELECT `+keyColumns+`, `+bankColumns+`, now(), i.revision
		FROM api_keys k CROSS JOIN installation i LEFT JOIN banks b ON b.name = $2
		WHERE `+where, key, bank).
		Scan(slices.Concat(caller.Key.columns(), caller.Bank.columns(), []any{&caller.Now, &caller.Revision})...)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return Caller{}, ErrUnauthenticated
	case err != nil:
		return Caller{}, err
	// Only someone who holds the key gets this far, so the cause gives nothing away.
	case caller.Key.RevokedAt != nil:
		return Caller{}, endedKey("was revoked", *caller.Key.RevokedAt)
	case caller.Key.ExpiresAt != nil && !caller.Key.ExpiresAt.After(caller.Now):
		return Caller{}, endedKey("expired", *caller.Key.ExpiresAt)
	case bank != "" && !caller.Key.Reaches(bank):
		return Caller{}, fault.Forbidden("bank_not_permitted", "key %q does not reach bank %q", caller.Key.Name, bank)
	}
	return caller, nil
}

func endedKey(how string, at time.Time) error {
	return fault.New(401, fault.Code(ErrUnauthenticated), "this key %s at %s; ask an admin for a new one", how, at.UTC().Format(time.RFC3339))
}

// Self is the guard as the caller, for background work on a bank.
func (l *Ledger) Self(ctx context.Context, bankID int64) (Caller, error) {
	caller := Caller{Key: Key{Name: "memoryguard", Role: Admin}.withDefaults()}
	err := l.DB.QueryRow(ctx, `SELECT `+bankColumns+`, b.name, now(), i.revision
		FROM banks b CROSS JOIN installation i WHERE b.id = $1`, bankID).
		Scan(append(caller.Bank.columns(), &caller.Bank.Name, &caller.Now, &caller.Revision)...)
	return caller, err
}

// CreateKey stores a key and returns its secret, which is never shown again.
func (l *Ledger) CreateKey(ctx context.Context, by Caller, key Key) (Key, string, error) {
	secret := "mg_" + rand.Text()
	key, err := l.storeKey(ctx, by, key, secret)
	return key, secret, err
}

// EnsureAdmin makes secret an admin key if the ledger has no usable one, which is
// how an installation gets its first key and recovers from losing its last.
func (l *Ledger) EnsureAdmin(ctx context.Context, secret string) error {
	const minLength = 16
	return Retry(ctx, func() error {
		var hasAdmin, taken bool
		err := l.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM api_keys k WHERE role = 'admin' AND `+keyUsable+`),
			EXISTS (SELECT FROM api_keys WHERE digest = $1)`, secretDigest(secret)).Scan(&hasAdmin, &taken)
		if err != nil || hasAdmin {
			return err
		}
		if taken || len(secret) < minLength {
			return fmt.Errorf("the ledger has no usable admin key: set MEMORYGUARD_KEY to a new secret of %d characters or more", minLength)
		}
		_, err = l.storeKey(ctx, Caller{Key: Key{Person: "memoryguard"}}, Key{Name: "admin", Role: Admin}, secret)
		return err
	})
}

func (l *Ledger) storeKey(ctx context.Context, by Caller, key Key, secret string) (Key, error) {
	key = key.withDefaults()
	err := l.Transact(ctx, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `INSERT INTO api_keys (digest, name, person, role, banks, source_classes, grants, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id, created_at`,
			secretDigest(secret), key.Name, key.Person, key.Role, key.Banks, key.SourceClasses, key.Grants, key.ExpiresAt).
			Scan(&key.ID, &key.CreatedAt)
		if err != nil {
			return err
		}
		batch := &pgx.Batch{}
		QueueEvent(batch, by, "key.created", key.ID.String(), map[string]any{
			"name": key.Name, "person": key.Person, "role": key.Role, "banks": key.Banks,
			"source_classes": key.SourceClasses, "grants": key.Grants,
		})
		return Send(ctx, tx, batch)
	})
	return key, err
}

// Keys lists keys in the order in which they were made.
func (l *Ledger) Keys(ctx context.Context, page PageRequest) (Page[Key], error) {
	rows, err := l.DB.Query(ctx, `SELECT `+keyColumns+` FROM api_keys k WHERE id > $1 ORDER BY id LIMIT $2`,
		page.After, page.Limit+1)
	if err != nil {
		return Page[Key]{}, err
	}
	keys, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (key Key, err error) {
		err = row.Scan(key.columns()...)
		return key, err
	})
	return NewPage(keys, page, func(key Key) int64 { return int64(key.ID) }), err
}

// RevokeKey ends a key at once, on every replica.
func (l *Ledger) RevokeKey(ctx context.Context, by Caller, id KeyID) (Key, error) {
	var key Key
	err := l.Transact(ctx, func(tx pgx.Tx) error {
		batch := &pgx.Batch{}
		batch.Queue(`UPDATE api_keys k SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 RETURNING `+keyColumns, int64(id)).
			QueryRow(func(row pgx.Row) error { return row.Scan(key.columns()...) })
		QueueEvent(batch, by, "key.revoked", id.String(), nil)
		return Send(ctx, tx, batch)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return key, fault.NotFound("there is no key %s", id)
	}
	return key, err
}

type provenKey struct{}

// WithProvenKey lets a call made inside the process, as the console's are, act as a key.
func WithProvenKey(ctx context.Context, key KeyID) context.Context {
	return context.WithValue(ctx, provenKey{}, key)
}

// ProvenKey returns the key that WithProvenKey set.
func ProvenKey(ctx context.Context) (KeyID, bool) {
	key, ok := ctx.Value(provenKey{}).(KeyID)
	return key, ok
}
