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
)

//go:embed migrations/*.sql
var migrations embed.FS

func migrate(ctx context.Context, pool *pgxpool.Pool) error {
	// Replicas that start together take turns.
	turn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("connect to Postgres: %w", err)
	}
	defer func() { _ = turn.Close(context.WithoutCancel(ctx)) }()
	if _, err := turn.Exec(ctx, `SELECT pg_advisory_lock(0, 0)`); err != nil {
		return err
	}
	if err := migrateLedger(ctx, pool); err != nil {
		return fmt.Errorf("migrate the ledger: %w", err)
	}
	return nil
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
