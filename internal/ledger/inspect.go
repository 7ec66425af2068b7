package ledger

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
)

// Inspect checks, changing nothing, that this binary and master key could open the
// ledger. It returns the schema's version, 0 in an empty database, and the latest known.
func Inspect(ctx context.Context, db Querier, masterKey string) (stored, known int64, err error) {
	files, _ := fs.Glob(migrations, "migrations/*.sql")
	if known, err = goose.NumericComponent(files[len(files)-1]); err != nil {
		return 0, 0, err
	}
	var exists bool
	if err := db.QueryRow(ctx, `SELECT to_regclass('installation') IS NOT NULL`).Scan(&exists); err != nil || !exists {
		return 0, known, err
	}
	var wrapped []byte
	err = db.QueryRow(ctx, `SELECT wrapped_keys, (SELECT max(version_id) FROM goose_db_version) FROM installation`).Scan(&wrapped, &stored)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return 0, known, nil
	case err != nil:
		return 0, known, err
	case stored > known:
		return stored, known, fmt.Errorf("the schema is version %d and this binary knows only %d; run a newer memoryguard", stored, known)
	}
	if _, err := unseal([]byte(masterKey), wrapped); err != nil {
		return stored, known, errWrongMasterKey
	}
	return stored, known, nil
}
