// Package ledger is the guard's record in Postgres: banks, memories, the
// edges between them and their quarantine. It is the truth that FalkorDB and
// Hindsight are made to match.
//
// Hot paths queue their statements on one pgx.Batch, which Postgres runs as one
// transaction in one round trip. The Queue functions add to such a batch.
package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Ledger is an open, migrated database with its keys unwrapped.
type Ledger struct {
	*Keyring
	DB *pgxpool.Pool
	// ID tells this ledger from others that share a FalkorDB.
	ID string

	pool *Pool
}

// Querier is the pool or a transaction.
type Querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
}

// Open connects, brings the schema up to date and unwraps the data keys.
func Open(ctx context.Context, url, masterKey string, connections int) (_ *Ledger, err error) {
	pool, err := Connect(ctx, url, connections)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			pool.Close()
		}
	}()
	if err := migrate(ctx, pool.Pool); err != nil {
		return nil, err
	}
	ledger := &Ledger{DB: pool.Pool, pool: pool}
	if ledger.ID, ledger.Keyring, err = openKeyring(ctx, pool, masterKey); err != nil {
		return nil, err
	}
	return ledger, nil
}

// Close waits for queries under way and disconnects.
func (l *Ledger) Close() { l.DB.Close() }

// Writable fails unless Postgres takes writes.
func (l *Ledger) Writable(ctx context.Context) error { return l.pool.Writable(ctx) }

// Transact runs work in a transaction, which commits if work returns nil.
func (l *Ledger) Transact(ctx context.Context, work func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, l.DB, work)
}

// Send runs a batch and the callbacks of its queries.
func Send(ctx context.Context, db Querier, batch *pgx.Batch) error {
	return db.SendBatch(ctx, batch).Close()
}

// KeptPlans is an expression that has the rest of a batch run on cached plans. Left to itself Postgres
// plans a statement with an array parameter anew each time, which costs several times more than running it.
const KeptPlans = `set_config('plan_cache_mode', 'force_generic_plan', true)`

// NewLookups starts a batch whose statements use the same indexes whatever their parameters.
func NewLookups() *pgx.Batch {
	batch := &pgx.Batch{}
	batch.Queue(`SELECT ` + KeptPlans)
	return batch
}

// QueueRevision tells every process that data it may have cached has changed.
func QueueRevision(batch *pgx.Batch) {
	batch.Queue(`UPDATE installation SET revision = revision + 1`)
}

// Column runs a query of one column.
func Column[T any](ctx context.Context, db Querier, sql string, args ...any) ([]T, error) {
	rows, err := db.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowTo[T])
}
