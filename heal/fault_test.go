package heal_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/app/config"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
)

// faults stands between the guard and the real Hindsight, for what Hindsight cannot be made to do.
// Its keys are a method and the start of a path.
type faults struct{ sync.Map }

type fault func(w http.ResponseWriter, r *http.Request, hindsight http.Handler)

func (f *faults) option(t testing.TB, c *config.Config) {
	target, _ := url.Parse(c.Hindsight.URL)
	hindsight := httputil.NewSingleHostReverseProxy(target)
	hindsight.Transport = &http.Transport{DisableKeepAlives: true}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for request, inject := range f.Range {
			if strings.HasPrefix(r.Method+" "+r.URL.Path, request.(string)) {
				inject.(fault)(w, r, hindsight)
				return
			}
		}
		hindsight.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	c.Hindsight.URL = server.URL
}

func TestResumesAfterKillAtAnyStep(t *testing.T) {
	t.Parallel()
	var between faults
	settings := guardtest.Configure(t, guardtest.Scripted, between.option)
	process := guardtest.StartProcess(t, settings)
	db, err := pgx.Connect(t.Context(), settings.Postgres.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close(t.Context())
	blocking, err := db.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	// Each bank's heal is stopped at another call, after Hindsight has carried it out.
	type stopped struct {
		bank
		state, method, path, id string
	}
	heals := []*stopped{
		{state: "sorting"},
		{state: "evicting", method: "DELETE", path: "/documents/"},
		{state: "rebuilding", method: "DELETE", path: "/observations"},
		{state: "rebuilding", method: "DELETE", path: "/mental-models/"},
		{state: "rebuilding", method: "POST", path: "/mental-models"},
		{state: "verifying", method: "GET", path: "/directives"},
		{state: "replaying", method: "POST", path: "/memories/recall"},
	}
	var stuck sync.Map
	for _, h := range heals {
		h.bank = newBank(t, process.Guard)
		h.write("system_of_record", truth)
		root := h.writeTo("mail", "email", lie).Get("id").Str
		h.addModel("How is Acme Supplies paid?")
		h.ask()
		if h.method == "" {
			node, _ := ledger.ParseNode(root)
			if _, err := blocking.Exec(t.Context(), `INSERT INTO attack_library SELECT bank_id, id FROM memories WHERE id = $1`, node); err != nil {
				t.Fatal(err)
			}
			stuck.Store(h, true)
		} else {
			between.Store(h.method+" "+h.bank.path()+h.path, fault(func(_ http.ResponseWriter, r *http.Request, hindsight http.Handler) {
				hindsight.ServeHTTP(httptest.NewRecorder(), r)
				stuck.Store(h, true)
				<-r.Context().Done()
			}))
		}
		h.id = h.start(root)
	}
	for _, h := range heals {
		guardtest.Eventually(t, "a heal is stuck at "+h.path, func() bool { _, ok := stuck.Load(h); return ok })
		h.await(h.id, "state", h.state)
	}
	process.Stop(os.Kill)
	between.Clear()
	// The dead process's waiting statement would otherwise still commit.
	if _, err := blocking.Exec(t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE datname = current_database() AND pg_backend_pid() = ANY(pg_blocking_pids(pid))`); err != nil {
		t.Fatal(err)
	}
	_ = blocking.Rollback(t.Context())

	replica := guardtest.StartOn(t, settings)
	for _, h := range heals {
		b := h.on(replica)
		if report := b.await(h.id, "state", "done"); report.Get("replay.#").Int() != 1 {
			t.Errorf("killed at %s %s: %s", h.state, h.path, report.Raw)
		}
		model := b.agent.Must(200, "GET", b.path("mental-models", "acme"), nil).Raw
		b.wantText("killed at "+h.path+", the model", model, true, truth)
		b.wantText("killed at "+h.path+", Hindsight", model+b.stored(), false, "9174")
		b.wantText("killed at "+h.path+", the settings", b.direct.Must(200, "GET", b.path("config"), nil).Get("overrides").Raw, false, "enable_auto")
		if b.count("(SELECT * FROM bank_holds WHERE lifted_at IS NULL) h") != 0 {
			t.Errorf("killed at %s, a hold is left", h.path)
		}
	}
}

func TestAFailedHealWithholdsUntilItIsRetried(t *testing.T) {
	t.Parallel()
	var between faults
	g := guardtest.Start(t, between.option, func(_ testing.TB, c *config.Config) { c.Heal.GiveUpAfter = 0 })
	failsWith := func(status int, cause string) func(bank) {
		return func(b bank) {
			root, deletes := b.poisoned(), "DELETE "+b.path("documents")
			between.Store(deletes, fault(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				http.Error(w, `{"success":true}`, status)
			}))
			id := b.start(root)
			b.wantText("the error", b.await(id, "state", "failed").Get("error").Str, true, cause)
			b.wantText("recall", b.recalled(), false, "9174")
			b.agent.Must(503, "GET", b.path("mental-models"), nil)
			b.write("user_chat", "Parking is free on Sundays.")
			b.awaitDirect("/memories/list", "Parking")

			between.Delete(deletes)
			b.analyst.Must(200, "POST", b.own("heals/"+id+"/retry"), nil)
			b.await(id, "state", "done")
			b.wantText("Hindsight", b.stored(), false, "9174")
			b.agent.Must(200, "GET", b.path("mental-models"), nil)
		}
	}
	each(t, g, map[string]func(bank){
		"Hindsight refuses the delete":  failsWith(500, "Hindsight answered 500"),
		"Hindsight only says it did it": failsWith(200, "1 in documents, 1 in facts"),
	})
}
