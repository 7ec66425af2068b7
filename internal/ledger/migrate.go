package ledger

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"memoryguard/internal/poll"
)

//go:embed migrations/*.sql
var migrations embed.FS

func migrate(ctx context.Context, pool *pgxpool.Pool) error {
	turn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("connect to Postgres: %w", err)
	}
	defer func() { _ = turn.Close(context.WithoutCancel(ctx)) }()
	if err := poll.Until(ctx, func() (bool, error) { return takeTurn(ctx, turn) }); err != nil {
		return err
	}
	defer func() { _, _ = turn.Exec(ctx, `ROLLBACK`) }() // If this fails, closing frees the lock.
	if err := migrateLedger(ctx, pool); err != nil {
		return fmt.Errorf("migrate the ledger: %w", err)
	}
	return nil
}

// takeTurn has replicas that start together migrate one by one. The lock is a transaction's, since a pooler keeps a
// session after its client has left. Those who wait hold no session, which the one that migrates may need.
func takeTurn(ctx context.Context, conn *pgx.Conn) (taken bool, err error) {
	if _, err := conn.Exec(ctx, `BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
		return false, err
	}
	err = conn.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(0, hashtext('migration'))`).Scan(&taken)
	if err == nil && !taken {
		_, err = conn.Exec(ctx, `ROLLBACK`)
	}
	return taken, err
}

func migrateLedger(ctx context.Context, pool *pgxpool.Pool) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), files,
		goose.WithExcludeNames([]string{peopleMigration}),
		goose.WithGoMigrations(goose.NewGoMigration(8, &goose.GoFunc{RunTx: migratePeople}, nil)))
	if err != nil {
		return err
	}
	defer func() { _ = provider.Close() }()
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("its schema is version %d and this binary knows only %d; run a newer memoryguard", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}
