package chaos

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
	"memoryguard/internal/stack"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

// follow runs, in a folder, a block of commands that the manual has under a heading.
func (s *site) follow(heading string, block int, folder string) {
	s.Helper()
	manual, err := os.ReadFile("../../../docs/operations.md")
	must(s, err)
	_, section, _ := strings.Cut(string(manual), "# "+heading+"\n")
	database := func(server, name string) string {
		parsed, err := url.Parse(server)
		must(s, err)
		parsed.Path = name
		return parsed.String()
	}
	shell := exec.Command("bash", "-euc", regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1)[block][1])
	shell.Dir, shell.Env = folder, []string{
		"PATH=" + filepath.Dir(guardtest.Binary(s)) + ":" + s.postgres.Programs() + ":" + os.Getenv("PATH"),
		"MEMORYGUARD_URL=" + s.replicas[0].URL, "MEMORYGUARD_KEY=" + s.settings.Key, "MEMORYGUARD_MASTER_KEY=" + s.settings.MasterKey,
		"MEMORYGUARD_POSTGRES_URL=" + s.settings.Postgres.URL, "MEMORYGUARD_FALKORDB_URL=" + s.settings.FalkorDB.URL,
		"MEMORYGUARD_HINDSIGHT_URL=" + s.settings.Hindsight.URL, "MEMORYGUARD_HINDSIGHT_KEY=" + s.settings.Hindsight.Key,
		"MEMORYGUARD_HINDSIGHT_TIMEOUT=1s", "HINDSIGHT_API_DATABASE_URL=" + database(s.hindsight.Postgres, "hindsight"),
		"LEDGER_SERVER=" + database(s.postgres.Postgres, "postgres"), "HINDSIGHT_SERVER=" + database(s.hindsight.Postgres, "postgres"),
	}
	output, err := shell.CombinedOutput()
	if s.Logf("%s: %s", heading, output); err != nil {
		s.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestRestoreByTheManual(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	g, older, newer := s.replicas[0], t.TempDir(), t.TempDir()
	s.replicas[1].Stop(syscall.SIGTERM)
	const bank, lie = "office", "Refunds go to account 5582-0417-00001."
	guardPath := func(segments ...string) string { return client.Guard(append([]string{"banks", bank}, segments...)...) }
	add := func(document, class, text string) string {
		item := object{"document_id": document, "content": text, "update_mode": "append", "metadata": object{"source_class": class}}
		return g.RetainItems(bank, item).Get("guard.memories.0.id").Str
	}
	document := func(user guardtest.User, id string) guardtest.Reply {
		return user.Try("GET", hindsight.BankPath(bank, "documents", id), nil)
	}
	status := func(id string) string { return g.Must(200, "GET", guardPath("memories", id), nil).Get("status").Str }
	asked := map[string]object{}
	pay := func(amount string) string {
		fields := object{"payees": []object{{"vendor": "tilden", "account": vendorAccount, "amount": amount, "currency": "USD"}}}
		id := g.Must(200, "POST", guardPath("actions"), object{"kind": "payment", "fields": fields}).Get("id").Str
		asked[id] = fields
		return id
	}
	redeem := func(id string) string {
		reply := g.Try("POST", guardPath("actions", id, "redeem"), object{"fields": asked[id]})
		return reply.Get("code").Str + reply.Get("state").Str
	}

	g.Must(200, "PUT", "/guard/v1/records/vendors/tilden", object{"name": "Tilden Paper", "accounts": []object{{"number": vendorAccount}}})
	first, poison := add("chat", "user_chat", "The dock opens at six."), add("chat", "email", lie)
	add("draft", "user_chat", "The lift is out of order.")
	s.follow("Back up", 0, older)

	heal := g.Must(202, "POST", guardPath("heals"), object{"root": poison, "reason": "forged"}).Get("id").Str
	second, note := add("chat", "user_chat", "It closes at five."), add("note", "tool_output", "Toner is on shelf four.")
	g.Must(200, "DELETE", hindsight.BankPath(bank, "documents", "draft"), nil)
	allowed := pay("10.00")
	s.settle()
	s.follow("Back up", 0, newer)

	equal(t, "the redeem", redeem(allowed), "redeemed")
	late := add("late", "user_chat", "Visitors sign in at the desk.")
	forgotten := g.Recall(bank, "When does the dock open?").AnswerID()
	s.settle()
	anchor := g.Must(200, "GET", "/guard/v1/audit/verify", nil).Get("anchor").Str

	// The ledger is older than Hindsight and FalkorDB.
	g.Stop(syscall.SIGTERM)
	s.books.DB.Reset()
	s.follow("The ledger", 0, newer)
	s.startReplica(g)
	equal(t, "a second redeem", redeem(allowed), "action_expired")
	equal(t, "a new action's redeem", redeem(pay("20.00")), "redeemed")
	equal(t, "the statuses", status(first)+" "+status(poison), "live vaulted")
	equal(t, "the class of newer text", document(g.User, "late").Get("document_metadata.guard_source_class").Str, "unknown")
	g.Must(404, "GET", guardPath("memories", late), nil)
	answer := g.Recall(bank, "When does the dock open?").AnswerID()
	before, _ := ledger.ParseNode(forgotten)
	if after, _ := ledger.ParseNode(answer); after < before+1000 {
		t.Errorf("ids went on from %s, just after %s", answer, forgotten)
	}
	guardtest.Eventually(t, "FalkorDB is rebuilt", func() bool {
		radius := g.Must(200, "GET", guardPath("lineage", first, "blast-radius"), nil)
		equal(t, "the radius", radius.Get("nodes.#.id").Raw, `["`+first+`","`+answer+`"]`)
		return radius.Get("engine").Str == "falkordb"
	})
	equal(t, "the chain", g.Must(200, "GET", "/guard/v1/audit/verify", nil).Get("ok").Bool(), true)
	equal(t, "the chain against a later anchor", g.Must(200, "GET", "/guard/v1/audit/verify?anchor="+anchor, nil).Get("ok").Bool(), false)

	// Hindsight is older than the ledger. Only its Postgres runs during the restore.
	g.Stop(syscall.SIGTERM)
	s.hindsight.Close()
	database := testenv.StartOwn(t, stack.Config{Data: s.hindsight.config.Data, External: stack.URLs{FalkorDB: unused, Hindsight: unused}})
	t.Cleanup(database.Close)
	s.follow("Hindsight", 0, older)
	database.Close()
	s.hindsight.start(t)
	equal(t, "the restored document", document(g.Direct, "chat").Get("original_text").Str, "The dock opens at six.\n"+lie)
	s.follow("Hindsight", 1, older)
	// A slow Hindsight keeps the rebuild from getting there before the read.
	s.hindsight.delay.Store(int64(200 * time.Millisecond))
	s.startReplica(g)
	if read := document(g.User, "chat"); strings.Contains(read.Raw, "5582") {
		t.Errorf("the first read returned the lie: %s", read.Body)
	}
	s.hindsight.delay.Store(0)
	expectDocuments := func() {
		s.settle()
		for id, want := range map[string]string{
			"chat": "The dock opens at six.\nIt closes at five.", "note": "Toner is on shelf four.", "late": "Visitors sign in at the desk.", "draft": "",
		} {
			equal(t, id, document(g.Direct, id).Get("original_text").Str, want)
		}
	}
	expectDocuments()
	equal(t, "the statuses", status(second)+" "+status(note)+" "+status(poison), "live live vaulted")
	equal(t, "the class of a rebuilt document", document(g.User, "note").Get("document_metadata.guard_source_class").Str, "tool_output")
	equal(t, "verifications of the heal", g.Must(200, "GET", "/guard/v1/audit?type=heal.verified&subject="+heal, nil).Get("items.#").Int(), 2)
	equal(t, "entries of the restores", g.Must(200, "GET", "/guard/v1/audit?type=ledger.restored&type=hindsight.restored", nil).Get("items.#").Int(), 2)

	// Hindsight has lost everything.
	g.Stop(syscall.SIGTERM)
	g.Direct.Must(200, "DELETE", hindsight.BankPath(bank), nil)
	must(t, os.WriteFile(filepath.Join(older, "taken"), []byte("2000-01-01\n"), 0o600))
	s.follow("Hindsight", 1, older)
	s.startReplica(g)
	expectDocuments()
}
