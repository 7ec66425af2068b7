package release

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

// dump is all that a release stored, in a form that needs no pg_dump of the right version.
type dump struct {
	TakenAt    time.Time                    `json:"taken_at"`
	MasterKey  string                       `json:"master_key"`
	Story      story                        `json:"story"`
	Schema     int64                        `json:"schema"`
	Migrations map[string]string            `json:"migrations"`
	Sequences  map[string]int64             `json:"sequences"`
	Tables     map[string][]json.RawMessage `json:"tables"`
	// Documents are Hindsight's, as items that retain them again.
	Documents []object `json:"documents"`
}

func readDump(t *testing.T, commit string) (d dump) {
	t.Helper()
	check(t, json.Unmarshal([]byte(read(t, commit, "stored.json")), &d))
	return d
}

func migrations(t *testing.T) fs.FS {
	t.Helper()
	return os.DirFS(filepath.Join(Root(t), "internal", "ledger", "migrations"))
}

func checksums(t *testing.T, folder fs.FS) map[string]string {
	t.Helper()
	names, err := fs.Glob(folder, "*.sql")
	check(t, err)
	sums := map[string]string{}
	for _, name := range names {
		text, err := fs.ReadFile(folder, name)
		check(t, err)
		sums[name] = fmt.Sprintf("%x", sha256.Sum256(text))
	}
	return sums
}

func take(t *testing.T, g *guardtest.Guard, played story) dump {
	t.Helper()
	d := dump{
		MasterKey: g.Config.MasterKey, Story: played, Migrations: checksums(t, migrations(t)),
		Tables: map[string][]json.RawMessage{},
	}
	ctx, snapshot := t.Context(), pgx.TxOptions{IsoLevel: pgx.RepeatableRead}
	check(t, pgx.BeginTxFunc(ctx, g.Service.Ledger.DB, snapshot, func(tx pgx.Tx) error {
		var tables []string
		check(t, tx.QueryRow(ctx, `SELECT now(), (SELECT max(version_id) FROM goose_db_version),
			(SELECT json_object_agg(sequencename, last_value) FROM pg_sequences
				WHERE last_value IS NOT NULL AND sequencename NOT LIKE 'goose%'),
			array(SELECT tablename FROM pg_tables WHERE schemaname = 'public'
				AND tablename NOT IN ('goose_db_version', 'leases'))`).Scan(&d.TakenAt, &d.Schema, &d.Sequences, &tables))
		for _, table := range tables {
			var rows []json.RawMessage
			check(t, tx.QueryRow(ctx, `SELECT coalesce(json_agg(t), '[]') FROM `+table+` t`).Scan(&rows))
			d.Tables[table] = rows
		}
		return nil
	}))
	for _, id := range g.Direct.Must(200, "GET", hindsight.BankPath(played.Bank, "documents"), nil).Get("items.#.id").Array() {
		document := g.Direct.Must(200, "GET", hindsight.BankPath(played.Bank, "documents", id.Str), nil)
		d.Documents = append(d.Documents, object{
			"document_id": id.Str, "content": document.Get("original_text").Str, "tags": document.Get("tags").Value(),
			"metadata": document.Get("retain_params.metadata").Value(),
		})
	}
	return d
}

// text has a line for each row.
func (d dump) text(t *testing.T) string {
	t.Helper()
	compact, err := json.Marshal(d)
	check(t, err)
	return string(regexp.MustCompile(`(\},|\],|:\[)(\{|"\w+":\[)`).ReplaceAll(compact, []byte("$1\n$2"))) + "\n"
}

// open starts today's guard on the dump. Only the names by which it is known in the shared Hindsight and FalkorDB
// are new, so that runs do not meet there.
func (d dump) open(t *testing.T) (*guardtest.Guard, story) {
	t.Helper()
	settings := guardtest.Configure(t)
	settings.Key, settings.MasterKey = d.Story.Keys["admin"], d.MasterKey
	address, err := pgx.ParseConfig(settings.Postgres.URL)
	check(t, err)
	db := stdlib.OpenDB(*address)
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations(t))
	check(t, err)
	_, err = provider.UpTo(t.Context(), d.Schema)
	check(t, err)

	played := d.Story
	played.Bank = "test-" + address.Database
	batch := d.rows(t, time.Since(d.TakenAt))
	batch.Queue(`UPDATE banks SET name = $1 WHERE name = $2`, played.Bank, d.Story.Bank)
	batch.Queue(`UPDATE installation SET id = gen_random_uuid()`)
	conn, err := pgx.ConnectConfig(t.Context(), address)
	check(t, err)
	defer conn.Close(t.Context())
	check(t, conn.SendBatch(t.Context(), batch).Close())

	g := guardtest.StartOn(t, settings)
	t.Cleanup(func() { g.Direct.Try("DELETE", hindsight.BankPath(played.Bank), nil) })
	g.Direct.RetainItems(played.Bank, d.Documents...)
	return g, played
}

var timestamp = regexp.MustCompile(`"2\d{3}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)"`)

func (d dump) rows(t *testing.T, age time.Duration) *pgx.Batch {
	t.Helper()
	batch := &pgx.Batch{}
	// Foreign keys are not checked, so the tables may come in any order.
	batch.Queue(`SET LOCAL session_replication_role = replica`)
	for table, rows := range d.Tables {
		text, err := json.Marshal(rows)
		check(t, err)
		// An entry's MAC covers its time.
		if table != "events" {
			text = timestamp.ReplaceAllFunc(text, func(quoted []byte) []byte {
				var at time.Time
				check(t, at.UnmarshalJSON(quoted))
				return []byte(at.Add(age.Truncate(time.Second)).Format(`"` + time.RFC3339Nano + `"`))
			})
		}
		batch.Queue(`DELETE FROM ` + table)
		batch.Queue(fmt.Sprintf(`INSERT INTO %[1]s OVERRIDING SYSTEM VALUE
			SELECT * FROM json_populate_recordset(NULL::%[1]s, $1)`, table), text)
	}
	for sequence, value := range d.Sequences {
		batch.Queue(`SELECT setval($1::text::regclass, $2)`, sequence, value)
	}
	return batch
}
