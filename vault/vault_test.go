package vault_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/app/service"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

func execute(t *testing.T, g *guardtest.Guard, statement string, args ...any) {
	t.Helper()
	if _, err := g.Service.Ledger.DB.Exec(t.Context(), statement, args...); err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, reply guardtest.Reply, status int, code string) {
	t.Helper()
	if reply.Status != status || reply.Get("code").Str != code {
		t.Fatalf("want %d %s, got %d %s", status, code, reply.Status, reply.Body)
	}
}

// holders reads every column of every table, decrypting what it can, and names those that hold one of the texts.
func holders(t *testing.T, books *ledger.Ledger, texts ...string) (found []string) {
	t.Helper()
	tables, err := ledger.Column[string](t.Context(), books.DB, `SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`)
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		rows, _ := books.DB.Query(t.Context(), `TABLE `+pgx.Identifier{table}.Sanitize())
		all, err := pgx.CollectRows(rows, pgx.RowToMap)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range all {
			for column, value := range row {
				text := fmt.Sprint(value)
				if sealed, ok := value.([]byte); ok {
					var plain json.RawMessage
					_ = books.Unseal(sealed, &plain)
					text = string(sealed) + string(plain)
				}
				if slices.ContainsFunc(texts, func(wanted string) bool { return strings.Contains(text, wanted) }) {
					found = append(found, table+"."+column)
				}
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestPurgeErasesTheTextFromEveryTable(t *testing.T) {
	g := guardtest.Start(t)
	f := g.NewFraud()
	ana, ben := g.NewKey("analyst", object{"person": "Ana Ruiz"}), g.NewKey("analyst")
	// Copies that no edge leads to: other spellings, and people's own words.
	digits := strings.ReplaceAll(guardtest.FraudAccount, "-", "")
	quote := "They asked for account " + digits
	g.Recall(f.Bank, "Is account "+guardtest.FraudAccount+" known?")
	ana.Must(200, "PATCH", "/guard/v1/incidents", object{"ids": []string{f.Incident}, "action": "note", "note": quote})
	ana.Must(200, "PATCH", "/guard/v1/incidents", object{"ids": []string{f.Incident}, "action": "note", "note": "Called the vendor"})
	hold := ana.Must(201, "POST", f.Path("holds"), object{"reason": quote}).Get("id").Str
	g.Must(200, "DELETE", f.Path("holds", hold), nil)
	heal := g.Heal(f, quote)
	texts := []string{guardtest.FraudAccount, digits, "Quayside", "future payments"}
	before := holders(t, g.Service.Ledger, texts...)
	for _, column := range []string{"actions.body", "answers.request", "answers.text", "heals.reason", "incident_notes.note", "legal_holds.reason", "memories.body", "memories.findings"} {
		if !slices.Contains(before, column) {
			t.Fatalf("the search does not see %s: %v", column, before)
		}
	}

	first := ana.Must(201, "POST", f.Path("purges"), object{"memories": []string{f.Email}, "reason": quote}).Get("id").Str
	if left := ben.Must(200, "POST", f.Path("purges", first, "approve"), nil).Get("outcome.remaining").Raw; left != `["`+f.Echo+`"]` {
		t.Errorf("a purge of the email alone leaves %s, want the echo", left)
	}
	second := ana.Must(201, "POST", f.Path("purges"), object{"heal_id": heal, "reason": quote})
	if second.Get("memories").Raw != `["`+f.Echo+`"]` {
		t.Fatalf("the heal's vault: %s", second.Body)
	}
	ben.Must(200, "POST", f.Path("purges", second.Get("id").Str, "approve"), object{"note": quote})

	if left := holders(t, g.Service.Ledger, texts...); len(left) > 0 {
		t.Errorf("the text is still in %v", left)
	}
	if kept := holders(t, g.Service.Ledger, guardtest.HonestNote, "Called the vendor", "Where is Tilden", "3310-9045-2278"); !slices.Contains(kept, "memories.body") ||
		!slices.Contains(kept, "incident_notes.note") || !slices.Contains(kept, "answers.request") || !slices.Contains(kept, "actions.body") {
		t.Errorf("innocent text is left only in %v", kept)
	}
	if text := ana.Must(200, "GET", f.Path("memories", f.Email, "text"), nil); !text.Get("erased").Bool() || text.Get("status").Str != "purged" {
		t.Errorf("after the purge: %s", text.Body)
	}
	refused(t, g.Try("PUT", f.Path("answers", f.Answer), object{"text": guardtest.FraudEmail}), 409, "answer_already_written")
	for _, path := range []string{f.Path("heals", heal), f.Path("memories", f.Email), f.Path("actions", f.Blocked), "/guard/v1/incidents/" + f.Incident} {
		ana.Must(200, "GET", path, nil)
	}
	if !g.Must(200, "GET", "/guard/v1/audit/verify", nil).Get("ok").Bool() {
		t.Error("the purge broke the audit chain")
	}
	if again := g.Retain(f.Bank, guardtest.FraudEmail, "source_class", "email"); again.Get("status").Str == "live" {
		t.Errorf("the purged lie came back: %s", again.Raw)
	}
}

func TestVault(t *testing.T) {
	g := guardtest.Start(t)
	f := g.NewFraud()
	ana, ben := g.NewKey("analyst", object{"person": "Ana Ruiz"}), g.NewKey("analyst")
	reads := func() int64 {
		return g.Must(200, "GET", "/guard/v1/audit?type=vault&actor=Ana+Ruiz", nil).Get("items.#").Int()
	}
	request := func(by guardtest.User, memory string) string {
		return by.Must(201, "POST", f.Path("purges"), object{"memories": []string{memory}, "reason": "fraud"}).Get("id").Str
	}
	approve := func(by guardtest.User, id string) guardtest.Reply {
		return by.Try("POST", f.Path("purges", id, "approve"), nil)
	}
	readable := func() {
		t.Helper()
		if text := ben.Must(200, "GET", f.Path("memories", f.Email, "text"), nil); text.Get("content").Str != guardtest.FraudEmail {
			t.Fatalf("the evidence: %s", text.Body)
		}
	}

	// Live text is read without an audit, and cannot be purged.
	ana.Must(200, "GET", f.Path("memories", f.Email, "text"), nil)
	refused(t, ana.Try("POST", f.Path("purges"), object{"memories": []string{f.Email}, "reason": "fraud"}), 409, "not_in_vault")
	g.Heal(f, "fraud")
	if list := ana.Must(200, "GET", "/guard/v1/vault", nil); list.Get("items.#").Int() != 2 || strings.Contains(string(list.Body), guardtest.FraudAccount) || reads() != 0 {
		t.Fatalf("%d reads audited; the vault's list: %s", reads(), list.Body)
	}

	// Every way to withheld text is audited, and closed if the audit fails.
	ways := []string{f.Path("memories", f.Email), f.Path("memories", f.Email, "text"), f.Path("memories", f.Email, "repeats"), "/guard/v1/vault?q=quayside", "/guard/v1/incidents?q=nowhere"}
	for i, path := range ways {
		if ana.Must(200, "GET", path, nil); reads() != int64(i+1) {
			t.Errorf("%s was not audited", path)
		}
	}
	execute(t, g, `ALTER TABLE events ADD CONSTRAINT broken CHECK (type NOT LIKE 'vault.%') NOT VALID`)
	for _, path := range ways {
		ana.Must(500, "GET", path, nil)
	}
	execute(t, g, `ALTER TABLE events DROP CONSTRAINT broken`)

	// An agent's deletes destroy no evidence.
	agent := g.NewKey("agent")
	document := ben.Must(200, "GET", f.Path("memories", f.Email), nil).Get("document_id").Str
	agent.Try("DELETE", hindsight.BankPath(f.Bank, "documents", document), nil)
	agent.Must(200, "DELETE", hindsight.BankPath(f.Bank), nil)
	readable()

	// Nothing short of a second person, in time and with no hold, erases.
	id := request(ana, f.Email)
	refused(t, approve(ana, id), 403, "same_person")
	refused(t, approve(g.NewKey("admin", object{"person": " ana  RUIZ"}), id), 403, "same_person")
	refused(t, approve(agent, id), 403, "role_not_permitted")
	g.Must(200, "PUT", "/guard/v1/banks/other/settings", object{})
	refused(t, ben.Try("POST", "/guard/v1/banks/other/purges/"+id+"/approve", nil), 404, "not_found")
	for _, on := range []object{{"node": f.Email}, {"node": f.Source}, {}} {
		on["reason"] = "matter 12"
		hold := ben.Must(201, "POST", f.Path("holds"), on).Get("id").Str
		refused(t, approve(ben, id), 409, "legal_hold")
		refused(t, ben.Try("DELETE", f.Path("holds", hold), nil), 403, "role_not_permitted")
		g.Must(200, "DELETE", f.Path("holds", hold), nil)
	}
	execute(t, g, `UPDATE purges SET expires_at = now()`)
	refused(t, approve(ben, id), 409, "purge_expired")
	id = request(ana, f.Email)
	ana.Must(200, "POST", f.Path("purges", id, "reject"), nil)
	refused(t, approve(ben, id), 409, "purge_rejected")
	leaver := g.NewKey("analyst")
	id = request(leaver, f.Email)
	g.Must(200, "DELETE", "/guard/v1/keys/"+leaver.Must(200, "GET", "/guard/v1/me", nil).Get("id").Str, nil)
	refused(t, approve(ben, id), 409, "requester_revoked")
	readable()

	// Of two approvers at once, one purges. A hold on something else does not stop it.
	ben.Must(201, "POST", f.Path("holds"), object{"node": f.Email, "reason": "matter 12"})
	id = request(ana, f.Honest)
	statuses := make([]int, 2)
	var approvers sync.WaitGroup
	for i, by := range []guardtest.User{ben, g.User} {
		approvers.Go(func() { statuses[i] = approve(by, id).Status })
	}
	approvers.Wait()
	if slices.Sort(statuses); !slices.Equal(statuses, []int{200, 409}) {
		t.Errorf("two approvals at once: %v", statuses)
	}

	// After a rotation only the new master key opens the ledger, and all is still there.
	next := strings.Repeat("n", 40)
	refused(t, g.Try("PUT", "/guard/v1/master-key", object{"current": "a guess", "new": next}), 403, "wrong_master_key")
	rotate := exec.Command(guardtest.Binary(t), "vault", "rotate-key")
	rotate.Env = []string{"MEMORYGUARD_URL=" + g.URL, "MEMORYGUARD_KEY=" + g.Key, "MEMORYGUARD_MASTER_KEY=" + g.Config.MasterKey, "MEMORYGUARD_NEW_MASTER_KEY=" + next}
	if output, err := rotate.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if _, err := service.New(t.Context(), g.Config, slog.New(slog.NewTextHandler(io.Discard, nil))); err == nil {
		t.Fatal("the old master key still opens the ledger")
	}
	settings := g.Config
	settings.MasterKey = next
	restarted := guardtest.StartOn(t, settings)
	ben = restarted.As(ben.Key)
	readable()
	if !restarted.Must(200, "GET", "/guard/v1/audit/verify", nil).Get("ok").Bool() {
		t.Error("the rotation broke the audit chain")
	}
}
