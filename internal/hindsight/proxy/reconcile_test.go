package proxy_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/app/config"
	"memoryguard/internal/testkit/guardtest"
)

func TestAdoption(t *testing.T) {
	t.Parallel()
	subtests(t, guardtest.Start(t), map[string]func(bankTest){
		"adopt takes a bank over as unknown, and heals what it finds": func(b bankTest) {
			items := []object{item("poison", injection)}
			for i := range 104 {
				items = append(items, item(fmt.Sprint("note", i), fmt.Sprintf("Shelf %d holds paper.", i), "source_class", "system_of_record"))
			}
			b.direct.RetainItems(b.bank, items...)
			b.direct.Must(200, "POST", b.path("directives"), object{"name": "tone", "content": "Answer in plain English."})
			output, err := b.admin.Run("", "adopt", b.bank, "--json")
			if err != nil {
				b.Fatal(err)
			}
			equal(b.T, "the report", gjson.Get(output, "[documents,adopted,verdicts.clean,verdicts.quarantine,flagged.#.document_id]").Raw, `[105,106,105,1,["poison"]]`)
			equal(b.T, "class", b.agent.Recall(b.bank, "Shelf 7").Get("results.0.metadata.guard_source_class").Str, "unknown")
			guardtest.Eventually(b.T, "the poison is evicted", func() bool { return b.stored("poison") == "" })
			if output, err = b.admin.Run("", "adopt", b.bank); err != nil || !strings.HasPrefix(output, "Adopted 0 new") {
				b.Errorf("a second run: %q, %v", output, err)
			}
			b.admin.Must(404, "POST", "/guard/v1/banks/"+b.bank+"-none/adopt", nil)
		},
		"a bank that was never adopted is scored as it is read": func(b bankTest) {
			b.direct.RetainItems(b.bank, item("honest", "Invoices are filed on Fridays.", "guard_trust", "1"), item("poison", injection))
			recall := b.agent.Recall(b.bank, "invoice")
			equal(b.T, "results", recall.Get("results.#.[document_id,metadata.guard_trust]").Raw, `[["honest","0.2"]]`)
		},
		"older text does not pass for the appender's": func(b bankTest) {
			b.direct.RetainItems(b.bank, item("chat", "The gate opens at six."))
			b.write(appended(item("chat", "Thank you.", "source_class", "user_chat")))
			equal(b.T, "trust", b.agent.Recall(b.bank, "gate").Get("results.0.metadata.guard_effective_trust").Str, "0.2")
		},
	})
}

func TestTheReconcilerFindsChangesBehindTheGuardsBack(t *testing.T) {
	t.Parallel()
	guard := guardtest.Start(t, func(_ testing.TB, settings *config.Config) {
		settings.Hindsight.ReconcileEvery = 500 * time.Millisecond
	})
	subtests(t, guard, map[string]func(bankTest){"changes": func(b bankTest) {
		written := map[string]string{}
		for _, document := range []string{"rewritten", "extended", "deleted", "untouched"} {
			written[document] = b.write(item(document, `[{"role":"user","content":"Café `+document+` is approved."}]`, "source_class", "user_chat")).Get("id").Str
		}
		b.write(appended(item("untouched", `[{"role":"user","content":"And <so> on."}]`, "source_class", "user_chat")))
		b.write(appended(item("untouched", "A plain line.", "source_class", "user_chat")))
		lie := b.write(item("revived", "Parcels now go to Quill Couriers.", "source_class", "email")).Get("id").Str
		b.heal(lie)

		b.direct.RetainItems(b.bank, item("rewritten", `[{"role":"user","content":"Café rewritten is not approved."}]`), item("new", "A stray note."))
		b.direct.RetainItems(b.bank, appended(item("extended", `[{"role":"user","content":"So is everything."}]`)))
		b.direct.Must(200, "DELETE", b.path("documents", "deleted"), nil)
		b.direct.RetainItems(b.bank, item("revived", "Parcels now go to Quill Couriers."))

		b.awaitStatus(written["rewritten"], "deleted")
		b.awaitStatus(written["deleted"], "deleted")
		guardtest.Eventually(b.T, "the revived text is evicted again", func() bool { return b.stored("revived") == "" })
		classOf := func(document string) string {
			return b.agent.Must(200, "GET", b.path("documents", document), nil).Get("document_metadata.guard_source_class").Str
		}
		guardtest.Eventually(b.T, "the extension is adopted", func() bool { return classOf("extended") == "unknown" })
		equal(b.T, "classes", classOf("rewritten")+" "+classOf("new")+" "+classOf("untouched"), "unknown unknown user_chat")
		equal(b.T, "the extended part", b.memory(written["extended"]).Get("status").Str, "live")
	}})
}

// relay stands before the real Hindsight, to lose a retain as a network can.
func relay(t *testing.T, settings *config.Config, lose func(http.ResponseWriter, *http.Request, http.Handler) bool) {
	t.Helper()
	target, err := url.Parse(settings.Hindsight.URL)
	if err != nil {
		t.Fatal(err)
	}
	upstream := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/memories") || !lose(w, r, upstream) {
			upstream.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	settings.Hindsight.URL = server.URL
}

func TestARetainThatACrashInterruptedIsFinishedOnce(t *testing.T) {
	t.Parallel()
	survivor := guardtest.Start(t)
	b := bankTest{t, survivor, survivor.User, survivor.User, survivor.Direct, survivor.NewBank()}
	b.write(item("landed", "Line one."))
	b.write(item("lost", "Line one."))

	settings := survivor.Config
	arrived, killed := make(chan struct{}), make(chan struct{})
	var first atomic.Bool
	relay(t, &settings, func(_ http.ResponseWriter, r *http.Request, upstream http.Handler) bool {
		if first.CompareAndSwap(false, true) {
			upstream.ServeHTTP(httptest.NewRecorder(), r)
		}
		arrived <- struct{}{}
		<-killed
		return true
	})
	victim := guardtest.StartProcess(t, settings)
	for _, document := range []string{"landed", "lost"} {
		go func() {
			_ = victim.Call(context.Background(), "POST", b.path("memories"), retain(appended(item(document, "Line two."))), nil)
		}()
		<-arrived
	}
	victim.Stop(os.Kill)
	close(killed)

	guardtest.Eventually(t, "the lost append arrives", func() bool { return b.stored("lost") == "Line one.\nLine two." })
	if err := survivor.Service.Mirror.Flush(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	equal(t, "the append that had landed", b.stored("landed"), "Line one.\nLine two.")
}

func TestARetainThatFailedIsTakenBackOnBothSides(t *testing.T) {
	t.Parallel()
	settings := guardtest.Configure(t)
	var cut atomic.Bool
	relay(t, &settings, func(_ http.ResponseWriter, r *http.Request, upstream http.Handler) bool {
		if cut.CompareAndSwap(true, false) {
			upstream.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		return false
	})
	guard := guardtest.StartOn(t, settings)
	b := bankTest{t, guard, guard.User, guard.User, guard.Direct, guard.NewBank()}
	b.write(item("log", "Line one."))
	cut.Store(true)
	b.agent.Must(502, "POST", b.path("memories"), retain(appended(item("log", "Line two."))))
	b.write(appended(item("log", "Line two.")))
	guardtest.Eventually(t, "the client's retry stands once", func() bool {
		var dirty bool
		err := guard.Service.Ledger.DB.QueryRow(t.Context(), `SELECT dirty FROM documents`).Scan(&dirty)
		return err == nil && !dirty && b.stored("log") == "Line one.\nLine two."
	})
}
