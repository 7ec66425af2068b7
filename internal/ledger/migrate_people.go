package ledger

import (
	"context"
	"database/sql"
	"encoding/json"

	"memoryguard/internal/identity"
)

const peopleMigration = "00008_people.sql"

// migratePeople gives an id to each person who was only a name on keys. Postgres cannot fold case as Unicode
// does, and a second id for one person would let them second themselves, so the names are folded here.
func migratePeople(ctx context.Context, tx *sql.Tx) error {
	var listed []byte
	err := tx.QueryRowContext(ctx, `SELECT to_json(array(SELECT DISTINCT person FROM api_keys))`).Scan(&listed)
	if err != nil {
		return err
	}
	var names []string
	if err := json.Unmarshal(listed, &names); err != nil {
		return err
	}
	subjects := make([]string, len(names))
	for i, name := range names {
		subjects[i] = identity.Named(name).Subject
	}
	if _, err := tx.ExecContext(ctx, `CREATE TEMPORARY TABLE spellings ON COMMIT DROP AS
		SELECT * FROM unnest($1::text[], $2::text[]) AS given (name, subject)`, names, subjects); err != nil {
		return err
	}
	statements, err := migrations.ReadFile("migrations/" + peopleMigration)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, string(statements))
	return err
}
