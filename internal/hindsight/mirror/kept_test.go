package mirror_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

func TestAReplaceThatFailsDoesNotUndoADelete(t *testing.T) {
	r := newRig(t, patience)
	replace := object{"items": []object{{"document_id": "chat", "content": "Line two."}}}
	refuse := func(meanwhile func()) {
		r.impersonate(func(w http.ResponseWriter, call *http.Request) bool {
			if !isRetain(call) || !strings.Contains(peek(call).Raw, "Line two.") {
				return false
			}
			meanwhile()
			return answer{422, `{"detail":"refused"}`}.write(w)
		})
		r.Must(422, "POST", r.path("memories"), replace)
	}
	first := r.add("Line one.", "unknown")
	refuse(func() {})
	r.endsAs("Line one.")

	refuse(func() { r.Must(200, "DELETE", r.path("documents", "chat"), nil) })
	r.endsAs("")
	if status := r.status(first); status != "deleted" {
		t.Errorf("the old text is %s", status)
	}
}

func TestARebuildKeepsInvalidationsAndTrust(t *testing.T) {
	t.Parallel()
	r := &rig{T: t, Guard: guardtest.Start(t, guardtest.Scripted)}
	r.bank = r.NewBank()
	r.add("Acme Supplies offers 90 days of credit. Acme Supplies delivers on Fridays.", "user_chat")
	fact := r.Must(200, "GET", r.path("memories", "list"), nil).Get(`items.#(text%"*credit*").id`).Str
	r.Must(200, "PATCH", r.path("memories", fact), object{"state": "invalidated"})
	r.heal(r.add(lie, "email"))
	recalled := r.Recall(r.bank, "What credit does Acme Supplies offer, and when does it deliver?")
	if strings.Contains(recalled.Raw, "90 days") || recalled.Get(`results.#(text%"*Fridays*").metadata.guard_effective_trust`).Str != "0.6" {
		t.Errorf("recall gives %s", recalled.Raw)
	}
}

func TestARebuildThatIsFirstRefusedKeepsTags(t *testing.T) {
	r := newRig(t, patience)
	r.RetainItems(r.bank, object{"document_id": "chat", "content": "The locker code is on the fridge.", "tags": []string{"user:alice"}})
	root := r.RetainItems(r.bank, object{
		"document_id": "chat", "content": lie, "update_mode": "append", "tags": []string{"user:alice"},
	}).Get("guard.memories.0.id").Str
	var retains atomic.Int64
	r.impersonate(func(w http.ResponseWriter, call *http.Request) bool {
		return isRetain(call) && retains.Add(1) == 1 && answer{422, `{"detail":"refused"}`}.write(w)
	})
	r.heal(root)
	for user, want := range map[string]bool{"user:alice": true, "user:bob": false} {
		recalled := r.Must(200, "POST", r.path("memories", "recall"), object{"query": "Where is the locker code?", "tags": []string{user}})
		if got := strings.Contains(recalled.Get("results.#.text").Raw, "fridge"); got != want || retains.Load() < 2 {
			t.Errorf("after %d retains %s recalls it: %v", retains.Load(), user, got)
		}
	}
}

func TestAnAppendThatHindsightRepeatsIsTakenOutAndReplacesNothing(t *testing.T) {
	r := newRig(t, patience)
	r.add("Line one.", "user_chat")
	r.add("Line two.", "email")
	r.Direct.Must(200, "POST", r.path("memories"), appending("Line two.", "email"))
	r.add("Line three.", "user_chat")
	r.reconcile()
	r.endsAs("Line one.\nLine two.\nLine three.")
	r.await("nothing was adopted or replaced", `count(*) = 3 AND bool_and(status = 'live') FROM memories_with_status`)
}
