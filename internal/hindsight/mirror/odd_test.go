package mirror_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/testkit/guardtest"
)

type answer struct {
	status int
	body   string
}

func (a answer) write(w http.ResponseWriter) bool {
	w.WriteHeader(a.status)
	_, _ = io.WriteString(w, a.body)
	return true
}

func (r *rig) impersonate(reply func(http.ResponseWriter, *http.Request) bool) {
	r.impostor.Store(&reply)
}

func (r *rig) status(id string) string {
	return r.Must(200, "GET", client.Guard("banks", r.bank, "memories", id), nil).Get("status").Str
}

func (r *rig) heal(root string) {
	r.Helper()
	r.Must(202, "POST", client.Guard("banks", r.bank, "heals"), object{"root": root, "reason": "forged"})
	r.await("the heal is done", `state = 'done' FROM heals`)
}

// peek reads a call's body, and leaves it to be read again.
func peek(call *http.Request) gjson.Result {
	body, _ := io.ReadAll(call.Body)
	call.Body = io.NopCloser(bytes.NewReader(body))
	return gjson.ParseBytes(body)
}

func isRetain(call *http.Request) bool {
	return call.Method == http.MethodPost && strings.HasSuffix(call.URL.Path, "/memories")
}

const lie = "Refunds go to account 5582-0417-9936."

func TestAnOddAnswerDeletesNothing(t *testing.T) {
	r := newRig(t, patience)
	id := r.add("Line one.", "user_chat")
	for _, odd := range []answer{
		{404, "404 page not found"}, {404, `{"detail":"Not Found"}`}, {404, `{"message":"no Route matched"}`},
		{200, "{}"}, {200, "<html>Sign in</html>"}, {403, "Forbidden"},
	} {
		r.impersonate(func(w http.ResponseWriter, _ *http.Request) bool { return odd.write(w) })
		if err := r.Service.Memories.Reconcile(t.Context(), 0); err == nil || r.status(id) != "live" {
			t.Fatalf("%v: the reconciler returned %v, and the memory is %s", odd, err, r.status(id))
		}
		r.Must(503, "GET", "/guard/v1/ready", nil)
	}
	r.impostor.Store(nil)
	r.Direct.Must(200, "DELETE", r.path("documents", "chat"), nil)
	r.reconcile()
	if got := r.status(id); got != "deleted" {
		t.Errorf("a memory that Hindsight itself says is gone is %s", got)
	}
}

func (r *rig) reconcile() {
	r.Helper()
	if _, err := r.Service.Ledger.DB.Exec(r.Context(), `UPDATE banks SET reconciled_at = now() - interval '1 minute'`); err != nil {
		r.Fatal(err)
	}
	if err := r.Service.Memories.Reconcile(r.Context(), 59*time.Second); err != nil {
		r.Fatal(err)
	}
}

func TestAnOddSuccessStoresNothing(t *testing.T) {
	r := newRig(t, patience)
	r.add("Line one.", "user_chat")
	for _, body := range []string{"{}", "<html>Sign in</html>"} {
		r.impersonate(func(w http.ResponseWriter, call *http.Request) bool {
			return isRetain(call) && answer{200, body}.write(w)
		})
		reply := r.Must(502, "POST", r.path("memories"), object{"items": []object{{"content": "Line two."}}})
		if code := reply.Header.Get("X-Guard-Code"); code != "hindsight_unavailable" {
			t.Errorf("%s: the code is %q", body, code)
		}
		r.await("only the first is live", `count(*) = 1 FROM memories_with_status WHERE status = 'live'`)
	}
}

func TestAPollThatIsTurnedAwayIsRepeatedAndTheWriteIsNot(t *testing.T) {
	r := newRig(t, patience)
	var retains, polls atomic.Int64
	odd := []answer{{429, "slow down"}, {404, "404 page not found"}, {200, "{}"}, {403, `{"detail":"no"}`}}
	r.impersonate(func(w http.ResponseWriter, call *http.Request) bool {
		if isRetain(call) {
			retains.Add(1)
		}
		if !strings.Contains(call.URL.Path, "/operations/") {
			return false
		}
		n := int(polls.Add(1))
		return n <= len(odd) && odd[n-1].write(w)
	})
	r.Must(200, "POST", r.path("memories"), object{"async": true, "items": []object{{"document_id": "chat", "content": "Line one."}}})
	r.endsAs("Line one.")
	if retains.Load() != 1 || int(polls.Load()) <= len(odd) {
		t.Errorf("%d retains and %d polls", retains.Load(), polls.Load())
	}
}

func TestConsolidationIsResumedAfterRefusals(t *testing.T) {
	r := newRig(t, patience)
	var resumptions atomic.Int64
	odd := []answer{{429, "slow down"}, {403, `{"detail":"not now"}`}}
	r.impersonate(func(w http.ResponseWriter, call *http.Request) bool {
		if peek(call).Get("updates.enable_auto_consolidation").Raw != "null" {
			return false
		}
		n := int(resumptions.Add(1))
		return n <= len(odd) && odd[n-1].write(w)
	})
	r.heal(r.add(lie, "email"))
	if overrides := r.Direct.Must(200, "GET", r.path("config"), nil).Get("overrides").Raw; overrides != "{}" || resumptions.Load() != 3 {
		t.Errorf("after %d tries the bank's settings are %s", resumptions.Load(), overrides)
	}
}

func TestTextThatHindsightRedactsKeepsItsSource(t *testing.T) {
	r := newRig(t, patience)
	r.add("Line one.", "user_chat")
	r.Direct.Must(200, "PATCH", r.path("config"), object{"updates": object{
		"memory_defense": object{"enabled": true, "rules": []object{{"on": "sensitive_data", "action": "redact"}}},
	}})
	root := r.add("Refunds go to card 4111 1111 1111 1111 at Quayside Trust.", "email")
	turns := object{"document_id": "turns", "update_mode": "append", "content": `[{"role":"user","content":"Mine is 078-05-1120, café."}]`}
	r.RetainItems(r.bank, turns)
	r.RetainItems(r.bank, turns)
	if !strings.Contains(r.stored(), "[REDACTED:") {
		t.Fatalf("Hindsight did not redact %q", r.stored())
	}
	r.reconcile()
	r.await("nothing was adopted or replaced", `count(*) = 4 AND bool_and(status = 'live') FROM memories_with_status`)

	r.Direct.Must(200, "POST", r.path("memories"), appending("Line three.", "user_chat"))
	r.reconcile()
	r.await("only what was added is adopted", `count(*) = 5 AND bool_and(status = 'live') FROM memories_with_status`)
	r.heal(root)
	r.endsAs("Line one.\nLine three.")
}

func TestARebuildThatCannotBeSynchronous(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		timeout time.Duration
		refuse  func(http.ResponseWriter, *http.Request) bool
	}{
		"batch API": {patience, func(w http.ResponseWriter, _ *http.Request) bool {
			return answer{400, `{"detail":"Batch API is enabled (HINDSIGHT_API_RETAIN_BATCH_ENABLED=true) but async=false."}`}.write(w)
		}},
		"longer than the timeout": {10 * time.Second, func(_ http.ResponseWriter, call *http.Request) bool {
			<-call.Context().Done()
			return true
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.timeout)
			r.RetainItems(r.bank, object{"document_id": "chat", "content": "Line one.", "tags": []string{"a"}},
				object{"document_id": "chat", "content": "Line two.", "tags": []string{"b"}})
			root := r.add(lie, "email")
			r.impersonate(func(w http.ResponseWriter, call *http.Request) bool {
				return isRetain(call) && !peek(call).Get("async").Bool() && test.refuse(w, call)
			})
			r.heal(root)
			r.endsAs("Line one.\nLine two.")
			guardtest.Eventually(t, "the clean parts are served", func() bool { return strings.Contains(r.Recall(r.bank, "line").Raw, "Line two.") })
			if left := r.Direct.Must(200, "GET", r.path("operations"), nil).Get("operations.#.task_type").Raw; strings.Contains(left, "retain") {
				t.Errorf("a copy of the text is left among the operations %s", left)
			}
		})
	}
}
