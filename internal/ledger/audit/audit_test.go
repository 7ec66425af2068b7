package audit_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

func record(t *testing.T, db ledger.Querier, bank, subject string, count int) {
	t.Helper()
	batch := &pgx.Batch{}
	for i := range count {
		ledger.QueueEvent(batch, ledger.Caller{Bank: ledger.Bank{Name: bank}}, "vault.read", subject, map[string]any{"n": i, "share": 0.1, "who": "<é>\n"})
	}
	if err := ledger.Send(t.Context(), db, batch); err != nil {
		t.Error(err)
	}
}

func TestVerifyNamesTheFirstDamage(t *testing.T) {
	books, err := ledger.Open(t.Context(), testenv.PostgresURL(t), strings.Repeat("k", 32), 4)
	if err != nil {
		t.Fatal(err)
	}
	defer books.Close()
	chain := audit.New(books)
	execute := func(statements string) {
		t.Helper()
		if _, err := books.DB.Exec(t.Context(), statements); err != nil {
			t.Fatal(err)
		}
	}
	verify := func(anchor string) (string, audit.Verification) {
		t.Helper()
		result, err := chain.Verify(t.Context(), anchor)
		if err != nil || result.OK != (result.Problem == nil) {
			t.Fatalf("%+v: %v", result, err)
		}
		if result.OK {
			return fmt.Sprint("sound ", result.Entries), result
		}
		return fmt.Sprint(result.Problem.Kind, " ", result.Problem.Seq), result
	}
	record(t, books.DB, "a", "early", 7)
	verify("")
	execute(`CREATE TABLE old_head AS TABLE audit_head`)
	record(t, books.DB, "a", "late", 3)
	_, whole := verify("")
	execute(`CREATE TABLE saved_events AS TABLE events; CREATE TABLE saved_head AS TABLE audit_head`)

	const cut, rollBack = `DELETE FROM events WHERE seq > 7;`, `DELETE FROM audit_head; INSERT INTO audit_head TABLE old_head`
	for _, c := range []struct {
		damage, anchor string
		grow           int
		want           string
	}{
		{``, whole.Anchor, 2100, "sound 2110"},
		{`UPDATE events SET actor = 'x' WHERE seq IN (4, 8)`, "", 0, "altered 4"},
		{`UPDATE events SET at = at + '1 microsecond' WHERE seq = 1`, "", 0, "altered 1"},
		{`UPDATE events SET type = 'x' WHERE seq = 10`, "", 0, "altered 10"},
		{`UPDATE events SET key_id = 9 WHERE seq = 2`, "", 0, "altered 2"},
		{`UPDATE events SET bank = 'ae', subject = 'arly' WHERE seq = 3`, "", 0, "altered 3"},
		{`UPDATE events SET detail = detail || '{"n": 99}' WHERE seq = 5`, "", 0, "altered 5"},
		{`UPDATE events SET mac = NULL WHERE seq = 5`, "", 0, "altered 5"},
		{`UPDATE events SET seq = seq + 100 WHERE seq IN (5, 6); UPDATE events SET seq = 111 - seq WHERE seq > 100`, "", 0, "altered 5"},
		{`UPDATE events SET actor = 'x', seq = NULL WHERE seq = 6`, "", 0, "missing 6"},
		{`DELETE FROM events WHERE seq = 1`, "", 0, "missing 1"},
		{cut, "", 0, "missing 8"},
		{cut, "", 1, "missing 8"},
		{cut + `UPDATE audit_head SET seq = 7, link = (SELECT mac FROM events WHERE seq = 7)`, "", 0, "missing 8"},
		{cut + `UPDATE audit_head SET seq = 7, link = (SELECT mac FROM events WHERE seq = 7)`, "", 1, "altered 8"},
		{cut + `DELETE FROM audit_head`, "", 1, "missing 8"},
		{cut + rollBack, "", 0, "sound 7"},
		{cut + rollBack, whole.Anchor, 0, "missing 8"},
		{cut + rollBack, whole.Anchor, 5, "altered 10"},
	} {
		execute(`DELETE FROM events; DELETE FROM audit_head; INSERT INTO events OVERRIDING SYSTEM VALUE TABLE saved_events;
			INSERT INTO audit_head TABLE saved_head;` + c.damage)
		record(t, books.DB, "a", "more", c.grow)
		if got, _ := verify(c.anchor); got != c.want {
			t.Errorf("%s, then %d more: got %s, want %s", c.damage, c.grow, got, c.want)
		}
	}
}

func TestExportMissesNothing(t *testing.T) {
	g := guardtest.Start(t)
	// A misspelt type must not look like an empty history.
	g.Must(422, "GET", "/guard/v1/audit?type=vaults", nil)
	g.Must(422, "GET", "/guard/v1/audit/export?type=vault.reads", nil)
	db := g.Service.Ledger.DB
	cursor, seen := "", map[string]int{}
	drain := func() {
		for more := true; more; {
			reply := g.Must(200, "GET", "/guard/v1/audit/export?type=vault&limit=37&cursor="+cursor, nil)
			cursor, more = reply.Header.Get("X-Next-Cursor"), len(reply.Body) > 0
			for line := range strings.Lines(string(reply.Body)) {
				seen[gjson.Get(line, "subject").Str]++
			}
		}
	}
	slow, err := db.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer slow.Rollback(t.Context())
	record(t, slow, "a", "slow", 1)
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 10 {
				record(t, db, "b", "busy", 5)
				if err := audit.New(g.Service.Ledger).Seal(t.Context()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	drain()
	writers.Wait()
	drain()
	if err := slow.Commit(t.Context()); err != nil {
		t.Fatal(err)
	}
	if drain(); seen["slow"] != 1 || seen["busy"] != 200 {
		t.Errorf("exported %v", seen)
	}

	narrow := g.NewKey("analyst", guardtest.Object{"banks": []string{"a"}})
	if lines, err := narrow.Run("", "audit", "export"); err != nil || strings.Count(lines, "\n") != 1 || gjson.Get(lines, "subject").Str != "slow" {
		t.Errorf("a key of one bank exports %q: %v", lines, err)
	}
	if output, err := g.Run("", "audit", "verify"); err != nil || !strings.Contains(output, "sound") {
		t.Errorf("%s: %v", output, err)
	}
	if _, err := db.Exec(t.Context(), `UPDATE events SET actor = 'x' WHERE seq = 17`); err != nil {
		t.Fatal(err)
	}
	if output, err := g.Run("", "audit", "verify"); err == nil || !strings.Contains(output, "entry 17 is altered") {
		t.Errorf("%s: %v", output, err)
	}
}
