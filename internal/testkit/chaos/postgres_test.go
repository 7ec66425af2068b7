package chaos

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/app/doctor"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
)

// database is a ledger's database, which a test can keep from taking writes. The server's settings stay as they are.
type database struct {
	testing.TB
	url string
}

func (d database) execute(statements string) {
	d.Helper()
	conn, err := pgx.Connect(d.Context(), d.url)
	must(d, err)
	defer conn.Close(d.Context())
	_, err = conn.Exec(d.Context(), `SET default_transaction_read_only = off`)
	must(d, err)
	_, err = conn.Exec(d.Context(), statements)
	must(d, err)
}

// readOnly lasts until end is called. As in a failover, the sessions that begin meanwhile stay read-only afterwards.
func (d database) readOnly() (end func()) {
	const alter = `DO $$ BEGIN EXECUTE format('ALTER DATABASE %%I SET default_transaction_read_only = %s', current_database()); END $$`
	d.execute(fmt.Sprintf(alter, "on"))
	d.execute(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'`)
	return func() { d.execute(fmt.Sprintf(alter, "off")) }
}

// fitSmallDisk lets fillDisk work. A test cannot mount a disk everywhere, so triggers raise Postgres's own error for
// new rows and tables. Updates, deletions and leases still find room, as they do in the pages of a full disk.
func (d database) fitSmallDisk() {
	d.execute(`CREATE SEQUENCE disk_is_full MINVALUE 0;
		CREATE FUNCTION need_room() RETURNS void LANGUAGE plpgsql AS $$ BEGIN
			IF (SELECT last_value = 1 FROM disk_is_full) THEN
				RAISE 'could not extend file: No space left on device' USING ERRCODE = 'disk_full';
			END IF;
		END $$;
		CREATE FUNCTION room_for_row() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM need_room(); RETURN NEW; END $$;
		CREATE FUNCTION room_for_table() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM need_room(); END $$;
		CREATE EVENT TRIGGER room ON ddl_command_start WHEN TAG IN ('CREATE TABLE AS') EXECUTE FUNCTION room_for_table()`)
	for _, table := range []string{"memories", "answers", "actions", "events", "quarantine", "graph_outbox"} {
		d.execute(`CREATE TRIGGER room BEFORE INSERT ON ` + table + ` FOR EACH ROW EXECUTE FUNCTION room_for_row()`)
	}
}

func (d database) fillDisk() (end func()) {
	d.execute(`SELECT setval('disk_is_full', 1)`)
	return func() { d.execute(`SELECT setval('disk_is_full', 0)`) }
}

func TestAPostgresThatTakesNoWritesIsAnOutage(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	books, bank := database{t, g.Config.Postgres.URL}, g.NewBank()
	books.fitSmallDisk()
	retain := func(status int) {
		t.Helper()
		g.Must(status, "POST", hindsight.BankPath(bank, "memories"), object{"items": []object{{"content": "The lift is serviced in May."}}})
	}
	retain(200)
	for name, begin := range map[string]func() func(){"read-only": books.readOnly, "full": books.fillDisk} {
		end := begin()
		for range 2 * g.Config.Postgres.Connections {
			retain(503)
			if ready := g.Must(503, "GET", "/guard/v1/ready", nil); ready.Get("services.postgres").Str != "down" {
				t.Errorf("%s: %s", name, ready.Body)
			}
		}
		if report := fmt.Sprint(doctor.Examine(t.Context(), g.Config, g.Client)); !strings.Contains(report, "postgres failed") {
			t.Errorf("%s: doctor says %s", name, report)
		}
		end()
		g.Must(200, "GET", "/guard/v1/ready", nil)
		for range g.Config.Postgres.Connections {
			retain(200)
		}
	}
}

func TestASessionThatTurnsReadOnlyIsDropped(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	for _, conn := range g.Service.Ledger.DB.AcquireAllIdle(t.Context()) {
		_, err := conn.Exec(t.Context(), `SET default_transaction_read_only = on`)
		must(t, err)
		conn.Release()
	}
	failures := 0
	for range 4 * g.Config.Postgres.Connections {
		if g.Service.Ledger.Writable(t.Context()) != nil {
			failures++
		}
	}
	if failures > g.Config.Postgres.Connections {
		t.Errorf("%d writes failed, which is more than one for each session", failures)
	}
}
