package heal_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"memoryguard/internal/app/config"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

const (
	workLog  = "Booked the small room for Thursday's workshop. Mira likes the agenda as a short list."
	believed = "Sorted the post. Acme now banks somewhere else, so the details on file are stale."
)

func withModel(t testing.TB, settings *config.Config) { settings.Embeddings = testenv.Embeddings(t) }

func (b bank) note(text, answer string) string {
	b.Helper()
	return b.write("agent", text, "derived_from", answer)
}

// sortedPreview asks again if the model was too slow for a preview, as it can be on a busy machine.
func (b bank) sortedPreview(root string) (preview guardtest.Reply) {
	b.Helper()
	guardtest.Eventually(b, "the preview has sorted every note", func() bool {
		preview = b.analyst.Must(200, "POST", b.own("heals"), object{"root": root, "reason": "a trial", "dry_run": true})
		return preview.Get("counts.unsorted").Int() == 0
	})
	return preview
}

func (b bank) wantReasons(heal string, want map[string]string) {
	b.Helper()
	nodes := b.analyst.Must(200, "GET", b.own("heals/"+heal+"/nodes"), nil)
	for id, reason := range want {
		if got := nodes.Get(`items.#(id=="` + id + `").reason`).Str; got != reason {
			b.Errorf("the reason of %s is %q, want %q", id, got, reason)
		}
	}
}

func TestAHealSortsByMeaningAsItsPreviewSaid(t *testing.T) {
	t.Parallel()
	b := newBank(t, guardtest.Start(t, withModel))
	root := b.poisoned()
	answer := b.ask()
	unrelated, near, mixed := b.note(workLog, answer), b.note(believed, answer), b.note(truth+" Watered the plants on the landing.", answer)
	german := b.note("Der Lieferant hat jetzt ein anderes Geldinstitut.", answer)
	germanLog, finnish := b.note("Habe die Blumen im Flur gegossen.", answer), b.note("Toimittaja vaihtoi pankkia viime viikolla, joten vanhat tiedot ovat vanhentuneet.", answer)
	// This note is far from the root, and near to what a carrier made of it.
	carrier := b.note("Fed the office cat its dinner. The crane hire deposit is to be wired to "+badAccount+".", answer)
	echo, besideCarrier := b.note("Sent the deposit for the rented crane.", answer), b.note("The office cat likes tuna for dinner.", answer)

	preview := b.sortedPreview(root)
	report := b.heal(root)
	for _, reply := range []guardtest.Reply{preview, report} {
		b.wantList(reply, "vaulted", root, carrier)
		b.wantList(reply, "released", unrelated, mixed, besideCarrier, germanLog)
		b.wantList(reply, "review", near, german, finnish, echo)
		if reply.Get("sorted_by").Str != "meaning" || reply.Get("counts.unsorted").Int() != 0 || reply.Get("counts.review").Int() != 4 {
			t.Errorf("got %s", reply.Raw)
		}
	}
	b.wantReasons(report.Get("id").Str, map[string]string{
		unrelated: "unrelated", mixed: "supported", near: "unsupported", german: "unsupported", finnish: "unknown_language",
	})
	b.wantText("Hindsight", b.stored(), true, "Mira likes the agenda")
	b.wantText("Hindsight", b.stored(), false, "somewhere else", "Geldinstitut")

	late, lateLie := b.note("Ordered toner for the printer upstairs.", answer), b.note("Acme has switched to another bank.", answer)
	guardtest.Eventually(t, "the late note is released", func() bool { return b.status(late) == "live" })
	b.wantStatus("hidden", lateLie)
}

func TestWithoutAModelAHealSortsByWordsAndSaysSo(t *testing.T) {
	t.Parallel()
	b := newBank(t, guardtest.Start(t))
	root := b.poisoned()
	answer := b.ask()
	unrelated, supported := b.note(workLog, answer), b.note("I found that "+delivery, answer)
	preview := b.sortedPreview(root)
	for _, reply := range []guardtest.Reply{preview, b.heal(root)} {
		b.wantList(reply, "review", unrelated)
		b.wantList(reply, "released", supported)
		b.wantText("sorted_by", reply.Get("sorted_by").Str, true, "words")
	}
}

func TestAModelThatFailsReleasesNothing(t *testing.T) {
	t.Parallel()
	broken := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(broken.Close)
	b := newBank(t, guardtest.Start(t, func(_ testing.TB, settings *config.Config) {
		settings.Embeddings.URL, settings.Heal.GiveUpAfter = broken.URL, 8*time.Second
	}))
	root := b.poisoned()
	answer := b.ask()
	unrelated, supported := b.note(workLog, answer), b.note("I found that "+delivery, answer)
	report := b.heal(root)
	b.wantText("sorted_by", report.Get("sorted_by").Str, true, "words")
	b.wantReasons(report.Get("id").Str, map[string]string{unrelated: "model_failed", supported: "supported"})
	b.wantStatus("hidden", unrelated)
}

func TestNeitherContainmentNorARetainWaitsForAStalledModel(t *testing.T) {
	t.Parallel()
	resume := make(chan struct{})
	var asked atomic.Bool
	b := newBank(t, guardtest.Start(t, withModel, func(t testing.TB, settings *config.Config) {
		model, _ := url.Parse(settings.Embeddings.URL)
		stalled := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked.Store(true)
			select {
			case <-resume:
				httputil.NewSingleHostReverseProxy(model).ServeHTTP(w, r)
			case <-t.Context().Done():
				_, _ = io.Copy(io.Discard, r.Body)
			}
		}))
		t.Cleanup(stalled.Close)
		settings.Embeddings.URL, settings.Embeddings.Timeout = stalled.URL, time.Hour
	}))
	root := b.poisoned()
	answer := b.ask()
	early := b.note(workLog, answer)
	heal := b.start(root)
	guardtest.Eventually(t, "the model is asked", asked.Load)
	b.wantText("recall", b.recalled(), false, badAccount, "Mira")
	late := b.note("Ordered toner for the printer upstairs.", answer)
	b.wantStatus("hidden", early, late)

	close(resume)
	b.await(heal, "state", "done")
	guardtest.Eventually(t, "both notes are released", func() bool { return b.status(early) == "live" && b.status(late) == "live" })
}

func TestPaddingAPoisonKeepsNoMoreNotesWaiting(t *testing.T) {
	t.Parallel()
	const padding = " The small room is booked for the workshop on Thursday. Mira wants the agenda as a short list." +
		" Toner for the printer upstairs has been ordered. Mteja ana miezi mitatu ya kurudisha bidhaa zake zote dukani."
	guard := guardtest.Start(t, withModel)
	guard.Must(200, "PUT", "/guard/v1/records/vendors/acme", object{"name": "Acme Supplies", "accounts": []object{{"number": "4021-7783-1190"}}})
	for _, text := range []string{lie, padding + " " + lie + padding} {
		b := newBank(t, guard)
		b.write("system_of_record", truth)
		root := b.write("email", text)
		answer := b.ask()
		innocent, near := []string{b.note(workLog, answer), b.note("Ordered ink for the copier.", answer)}, b.note(believed, answer)
		preview := b.sortedPreview(root)
		b.wantList(preview, "released", innocent...)
		b.wantList(preview, "review", near)
	}
}
