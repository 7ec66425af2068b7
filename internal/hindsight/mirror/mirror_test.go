package mirror_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

// rig is a guard whose calls to the real Hindsight a test can intercept.
type rig struct {
	*testing.T
	*guardtest.Guard
	bank     string
	upstream http.Handler
	// intercept runs before each call is passed on.
	intercept atomic.Pointer[func(*http.Request)]
	// impostor answers in Hindsight's place, if it returns true.
	impostor atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func newRig(t *testing.T, timeout time.Duration) *rig {
	t.Parallel()
	settings := guardtest.Configure(t)
	target, _ := url.Parse(settings.Hindsight.URL)
	r := &rig{T: t, upstream: httputil.NewSingleHostReverseProxy(target)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, call *http.Request) {
		if intercept := r.intercept.Load(); intercept != nil {
			(*intercept)(call)
		}
		if impostor := r.impostor.Load(); impostor == nil || !(*impostor)(w, call) {
			r.upstream.ServeHTTP(w, call)
		}
	}))
	t.Cleanup(server.Close)
	settings.Hindsight.URL, settings.Hindsight.Timeout = server.URL, timeout
	r.Guard = guardtest.StartOn(t, settings)
	r.bank = r.NewBank()
	return r
}

// cutNextRetain hangs up on the guard, and hands over a function that lets the retain reach Hindsight.
func (r *rig) cutNextRetain() <-chan func() {
	landing := make(chan func(), 1)
	r.intercept.Store(new(func(call *http.Request) {
		if !strings.HasSuffix(call.URL.Path, "/memories") {
			return
		}
		r.intercept.Store(nil)
		body, _ := io.ReadAll(call.Body)
		late := call.Clone(context.Background())
		late.Body = io.NopCloser(bytes.NewReader(body))
		landing <- func() { r.upstream.ServeHTTP(httptest.NewRecorder(), late) }
		panic(http.ErrAbortHandler)
	}))
	return landing
}

func (r *rig) path(segments ...string) string { return hindsight.BankPath(r.bank, segments...) }

func appending(text, class string) object {
	return object{"items": []object{{"document_id": "chat", "content": text, "update_mode": "append", "metadata": object{"source_class": class}}}}
}

func (r *rig) add(text, class string) string {
	return r.Must(200, "POST", r.path("memories"), appending(text, class)).Get("guard.memories.0.id").Str
}

func (r *rig) stored() string {
	return r.Direct.Try("GET", r.path("documents", "chat"), nil).Get("original_text").Str
}

func (r *rig) await(what, condition string) {
	r.Helper()
	guardtest.Eventually(r.T, what, func() (holds bool) {
		return r.Service.Ledger.DB.QueryRow(r.Context(), `SELECT `+condition).Scan(&holds) == nil && holds
	})
}

func (r *rig) endsAs(text string) {
	r.Helper()
	r.await("nothing is in doubt", `NOT EXISTS (TABLE writes) AND NOT EXISTS (SELECT FROM documents WHERE dirty OR doubted_at IS NOT NULL)`)
	if got := r.stored(); got != text {
		r.Errorf("Hindsight has %q, want %q", got, text)
	}
}

const patience = 20 * time.Second

func TestAWriteThatLandsAfterItWasTakenBackIsNotDoubled(t *testing.T) {
	r := newRig(t, patience)
	r.add("Line one.", "user_chat")
	landing := r.cutNextRetain()
	r.Must(502, "POST", r.path("memories"), appending("Line two.", "user_chat"))
	r.add("Line two.", "user_chat")
	r.await("the document is rebuilt", `NOT dirty FROM documents`)
	(<-landing)()
	r.endsAs("Line one.\nLine two.")
}

func TestARepeatedOperationWhoseReplyWasLostIsStoredOnce(t *testing.T) {
	r := newRig(t, patience)
	body := object{"async": true, "operation_id": uuid.New(), "items": []object{{"content": "Line one."}}}
	landing := r.cutNextRetain()
	r.Must(502, "POST", r.path("memories"), body)
	(<-landing)()
	id := r.Must(200, "POST", r.path("memories"), body).Get("guard.memories.0.id").Str
	r.endsAs("")
	memory := r.Must(200, "GET", client.Guard("banks", r.bank, "memories", id), nil)
	want := `["` + memory.Get("document_id").Str + `"]`
	if got := r.Direct.Must(200, "GET", r.path("documents"), nil).Get("items.#.id").Raw; got != want || memory.Get("status").Str != "live" {
		t.Errorf("Hindsight has %s, and the ledger %s", got, memory.Body)
	}
}

func TestARebuildThatLandsAfterAnEvictionBringsNothingBack(t *testing.T) {
	r := newRig(t, patience)
	r.add("Line one.", "user_chat")
	root := r.add(lie, "email")
	landing := r.cutNextRetain()
	if _, err := r.Service.Ledger.DB.Exec(t.Context(), `UPDATE documents SET dirty = true`); err != nil {
		t.Fatal(err)
	}
	land := <-landing
	r.Must(202, "POST", client.Guard("banks", r.bank, "heals"), object{"root": root, "reason": "forged"})
	r.await("the heal has evicted", `error <> '' OR state = 'done' FROM heals`)
	land()
	if read := r.Try("GET", r.path("documents", "chat"), nil); strings.Contains(read.Raw, "5582") {
		t.Errorf("a read after the quarantine returned %s", read.Body)
	}
	r.await("the heal is done", `state = 'done' FROM heals`)
	r.endsAs("Line one.")
	r.Must(200, "GET", r.path("documents", "chat"), nil)
}

func TestANoteOfSendingThatLandsAfterItsRebuildStopsNoHeal(t *testing.T) {
	r := newRig(t, patience)
	r.add("Line one.", "user_chat")
	root := r.add(lie, "email")
	db, late := r.Service.Ledger.DB, ledger.Rebuild{Document: "chat"}
	if err := db.QueryRow(t.Context(), `SELECT bank_id FROM documents`).Scan(&late.BankID); err != nil {
		t.Fatal(err)
	}
	batch := &pgx.Batch{}
	late.QueueSending(batch)
	batch.Queue(`SELECT require_fresh(NOT may_return) FROM documents`)
	// A ledger of release abc1a75 can hold what such a note left.
	batch.Queue(`UPDATE documents SET may_return = true`)
	if err := ledger.Send(t.Context(), db, batch); err != nil {
		t.Fatalf("the late note took effect: %v", err)
	}
	r.Must(202, "POST", client.Guard("banks", r.bank, "heals"), object{"root": root, "reason": "forged"})
	r.await("the heal is done", `state = 'done' FROM heals`)
	r.endsAs("Line one.")
}

func TestASlowHindsightHoldsNoDatabaseConnection(t *testing.T) {
	r := newRig(t, 5*time.Minute)
	root := r.add(lie, "email")
	var waiting atomic.Int64
	slow, answer := context.WithCancel(t.Context())
	r.intercept.Store(new(func(*http.Request) {
		waiting.Add(1)
		<-slow.Done()
	}))
	var calls sync.WaitGroup
	defer calls.Wait()
	defer answer()
	// Each kind alone would take the whole pool.
	each := r.Config.Postgres.Connections
	for range each {
		calls.Go(func() { r.Retain(r.bank, "A note.") })
		calls.Go(func() { r.Recall(r.bank, "note") })
		calls.Go(func() { r.Must(200, "GET", r.path("documents"), nil) })
	}
	guardtest.Eventually(t, "all wait for Hindsight", func() bool { return waiting.Load() >= int64(3*each) })
	r.Must(202, "POST", client.Guard("banks", r.bank, "heals"), object{"root": root, "reason": "forged"})
	r.await("the heal waits too", `EXISTS (SELECT FROM bank_holds WHERE kind = 'writes')`)
	guardtest.Eventually(t, "no connection is in use", func() bool { return r.Service.Ledger.DB.Stat().AcquiredConns() == 0 })
}
