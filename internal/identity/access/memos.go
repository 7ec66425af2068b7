package access

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
)

// Memos carry a value from one request of the console to a later one, on any replica.
// A name is stored as its digest and a value encrypted, so either may hold a secret.
type Memos struct{ Ledger *ledger.Ledger }

// Put keeps a value for a while, in place of any other of its name.
func (m Memos) Put(ctx context.Context, name string, value any, keep time.Duration) error {
	_, err := m.query(ctx, nil, `INSERT INTO console_memos VALUES ($1, $2, now() + $3)
		ON CONFLICT (digest) DO UPDATE SET body = excluded.body, expires_at = excluded.expires_at`,
		secretDigest(name), m.Ledger.Seal(value), keep)
	return err
}

// Claim makes a memo with no value, and reports false if the name is taken.
func (m Memos) Claim(ctx context.Context, name string, keep time.Duration) (bool, error) {
	return m.query(ctx, nil, `INSERT INTO console_memos VALUES ($1, NULL, now() + $2)
		ON CONFLICT DO NOTHING RETURNING body`, secretDigest(name), keep)
}

// Read reports whether there is a memo, and gives its value if it has one.
func (m Memos) Read(ctx context.Context, name string, value any) (bool, error) {
	return m.query(ctx, value, `SELECT body FROM console_memos WHERE digest = $1`, secretDigest(name))
}

// Take is Read for the last time.
func (m Memos) Take(ctx context.Context, name string, value any) (bool, error) {
	return m.query(ctx, value, `DELETE FROM console_memos WHERE digest = $1 RETURNING body`, secretDigest(name))
}

// query drops what has expired, and then reads a row's body into value unless that is nil.
func (m Memos) query(ctx context.Context, value any, sql string, args ...any) (found bool, err error) {
	var bodies [][]byte
	batch := &pgx.Batch{}
	batch.Queue(`DELETE FROM console_memos WHERE digest IN
		(SELECT digest FROM console_memos WHERE expires_at <= now() FOR UPDATE SKIP LOCKED)`)
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		bodies, err = pgx.CollectRows(rows, pgx.RowTo[[]byte])
		return err
	})
	if err := ledger.Send(ctx, m.Ledger.DB, batch); err != nil || len(bodies) == 0 {
		return false, err
	}
	if value == nil {
		return true, nil
	}
	return true, m.Ledger.Unseal(bodies[0], value)
}
