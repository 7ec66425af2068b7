package lookalike_test

import (
	"os"
	"testing"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action/record"
	"memoryguard/internal/testkit/testenv"
)

func TestNamesKeyedByTheReleasedTableAreStillFound(t *testing.T) {
	db, err := pgx.Connect(t.Context(), testenv.PostgresURL(t))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close(t.Context())
	migration, err := os.ReadFile("../../ledger/migrations/00014_scanner.sql")
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.Exec(t.Context(), `CREATE TEMP TABLE record_keys (key text COLLATE "C" PRIMARY KEY, id text, set_name text, since date);
		CREATE TEMP TABLE record_versions (set_name text);
		INSERT INTO record_keys VALUES (E'vendors\037name\037вoлнalωavvης');`+
		string(migration))
	if err != nil {
		t.Fatal(err)
	}
	var found bool
	key := (&record.Set{Name: "vendors"}).NameKey("Волна Ιωάννης")
	if err := db.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM record_keys WHERE key = $1)`, key).Scan(&found); err != nil || !found {
		t.Errorf("%q is not found: %v", key, err)
	}
}
