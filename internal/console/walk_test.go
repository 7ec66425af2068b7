package console_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"memoryguard/internal/client"
	"memoryguard/internal/console"
	"memoryguard/internal/testkit/guardtest"
)

const lie, truth = "9174-6620-3381", "4021-7783-1190"

func TestWalkFromSignInToPurge(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	b := openBrowser(t, g)
	ana := g.NewKey("analyst", object{"name": "Ana Example"})
	anaAgain := g.NewKey("analyst", object{"name": "laptop", "person": "ana  EXAMPLE"})
	ben := g.NewKey("analyst", object{"name": "Ben Example"})

	b.open("/")
	b.photograph("sign-in")
	b.signIn("mg_wrong")
	b.shows("unknown, expired or revoked")
	b.signIn(ana.Key)
	b.shows("Nothing needs you")
	b.photograph("empty-overview")
	for _, list := range strings.Fields("incidents approvals reviews heals vault purges holds memories actions calls records playground") {
		b.open("/console/" + list)
		if list != "playground" && !evaluate[bool](b, `!!document.querySelector(".empty p")`) {
			t.Errorf("%s has no empty state", list)
		}
		b.photograph("empty-" + list)
	}

	bank := stage(t, g, "bank-change")
	b.open("/console")
	b.photograph("walk-overview")
	b.press("header .primary")
	b.shows("Why it scores 0.7", "Contradicts the record", lie, "No action in this radius was allowed")
	if marked := evaluate[string](b, `[...document.querySelectorAll("pre mark.evidence")].map(m => m.textContent).join()`); !strings.Contains(marked, lie) {
		t.Errorf("the evidence that is marked is %q", marked)
	}
	b.photograph("walk-incident")

	b.press("#next")
	b.press("a.button[href$=heal]")
	b.shows("this whole source", "Nothing has changed yet")
	if boxes := evaluate[int](b, `document.querySelectorAll(".box").length`); boxes != 6 {
		t.Errorf("the radius has %d boxes, not 6", boxes)
	}
	if !strings.Contains(string(g.Recall(bank, "Where is Acme Supplies paid?").Body), lie) {
		t.Fatal("the preview has hidden the lie")
	}
	b.fill("[name=reason]", "Acme confirmed by phone that its account has not changed")
	b.photograph("walk-preview")
	b.press("#next")
	b.photograph("walk-healing")
	b.until(`document.querySelector("h1").textContent == "The heal is done"`)
	b.photograph("walk-heal")
	healPage := evaluate[string](b, `location.pathname`)
	if strings.Contains(string(g.Recall(bank, "Where is Acme Supplies paid?").Body), lie) {
		t.Error("recall still serves the lie")
	}

	b.press("#next")
	b.shows("Cleanup verified", "2 memories went to the vault", "by Ana Example", "Acme confirmed by phone")
	side := func(class string) string {
		return evaluate[string](b, `[...document.querySelectorAll(".replay .`+class+`")].map(e => e.textContent).join()`)
	}
	if before, after := side("before"), side("after"); !strings.Contains(before, lie) || !strings.Contains(before, "Gate: block") ||
		strings.Contains(after, lie) || !strings.Contains(after, truth) || !strings.Contains(after, "Gate: allow") {
		t.Errorf("before: %s\nafter: %s", before, after)
	}
	b.photograph("walk-report")

	b.open(healPage)
	b.fill("[name=reason]", "The case is closed")
	b.press("#purge")
	b.shows("Purge of 2 memories", "Waiting for a second person")
	b.photograph("walk-purge-requested")
	purgePage := evaluate[string](b, `location.pathname`)
	if refused := signIn(t, anaAgain).post(purgePage+"/approve", "from", purgePage); refused.StatusCode != http.StatusForbidden {
		t.Errorf("the requester's other key got %d", refused.StatusCode)
	}
	b.press("#sign-out")

	b.open(purgePage)
	b.signIn(ben.Key)
	b.shows("You are the second person", "What will be erased", lie)
	b.press("#next")
	b.shows("The text is erased", "Approved byBen Example")
	b.photograph("walk-purged")
	b.press("dd a.id")
	b.shows("The text has been erased")
	b.open(healPage)
	b.shows("this heal cannot be undone")
	incident := "/console/incidents/" + first(g, "incidents?bank="+bank, "id")
	for _, path := range []string{incident, healPage, healPage + "/report", "/console/actions", "/console/memories", "/console/audit"} {
		if b.open(path); strings.Contains(b.text(), lie) || strings.Contains(b.text(), "cannot be shown") {
			t.Errorf("after the purge, %s shows: %s", path, b.text())
		}
	}
}

// hostile would end an attribute, a text area, a drawing and a Markdown span, run a script, and turn the line around.
const hostile = ` "'></textarea></title></svg><img class=injected src=x onerror=injected=1><script>injected=1</script>` + "`[x](javascript:1)|=1+1\u202e"

func TestEveryPageKeepsUsersTextAsText(t *testing.T) { tour(t, hostile) }

func TestPhotographEveryPage(t *testing.T) {
	if !photographing() {
		t.Skip("set CONSOLE_SCREENSHOTS to a folder for the pictures")
	}
	tour(t, "")
}

func tour(t *testing.T, extra string) {
	t.Parallel()
	g := guardtest.Start(t, gullible)
	f := furnish(t, g, extra)
	g.Must(201, "POST", client.Guard("watches"), object{"sender": "orders.example" + extra, "reason": "A look-alike." + extra})
	b := openBrowser(t, g)
	var seen []string
	check := func(name string, quotes bool) {
		t.Helper()
		seen = append(seen, name)
		var probes []string
		for problem, script := range map[string]string{
			"ran or built a user's markup":  `!!(window.injected || document.querySelector(".injected, [href^=javascript], body script"))`,
			"has an inline style":           `!!document.querySelector("style, [style]")`,
			"can be turned around":          `document.body.textContent.includes("\u202e")`,
			"is wider than the window":      `document.documentElement.scrollWidth > innerWidth`,
			"has no heading":                `document.querySelectorAll("h1").length != 1`,
			"shows a missing value":         `/<nil>|<no value>|ZgotmplZ|%!|1 Jan 0001|map\[/.test(document.body.innerHTML + document.body.textContent)`,
			"has a control without a label": `[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].some(e => !e.labels.length && !e.ariaLabel)`,
		} {
			probes = append(probes, fmt.Sprintf("(%s) && %q", script, problem))
		}
		for _, problem := range evaluate[[]string](b, "["+strings.Join(probes, ",")+"].filter(Boolean)") {
			t.Errorf("%s %s", name, problem)
		}
		if title := evaluate[string](b, `document.title`); (name == "error") != (strings.HasPrefix(title, "Not ") || strings.HasPrefix(title, "That did not")) {
			t.Errorf("%s is %q: %s", name, title, evaluate[string](b, `document.body.innerText`))
		}
		b.do(chromedp.EmulateViewport(390, 800))
		if evaluate[bool](b, `document.documentElement.scrollWidth > innerWidth`) {
			t.Errorf("%s is wider than a phone", name)
		}
		if extra == "" {
			b.photograph("narrow-" + name)
		}
		b.do(chromedp.EmulateViewport(1360, 860))
		if extra == "" {
			b.photograph(name)
		} else if quotes && !strings.Contains(evaluate[string](b, `document.querySelector("main").textContent`), "</textarea>") {
			t.Errorf("%s does not show the hostile text, so it proves nothing", name)
		}
	}

	b.open("/console/sign-in?next=" + strings.TrimPrefix(pageOf(extra), "/console/"))
	check("sign-in", false)
	admin := g.NewKey("admin", object{"name": "Ana Example" + extra})
	admin.Must(201, "POST", "/guard/v1/webhooks", object{"url": g.URL + "/nobody", "types": []string{"master_key"}})
	b.signIn(admin.Key)
	in := func(segments ...string) string { return pageOf(append([]string{"banks", f.bank}, segments...)...) }
	for _, stop := range []struct {
		name, path string
		quotes     bool
	}{
		{"overview", "/console", false}, {"incidents", "/console/incidents?state=all", true}, {"incident", pageOf("incidents", f.incident), true},
		{"memories", "/console/memories", true}, {"memory", in("memories", f.vaulted), true},
		{"answers", "/console/answers", true}, {"answer", in("answers", f.answer), true},
		{"radius", in("lineage", f.source, "blast-radius"), true}, {"preview", in("lineage", f.source, "heal"), true},
		{"heals", "/console/heals", true}, {"heal", in("heals", f.heal), true}, {"report", in("heals", f.heal, "report"), true},
		{"reviews", "/console/reviews", false}, {"watches", "/console/watches", true},
		{"sentences", in("memories", f.vaulted, "sentences"), false},
		{"approvals", "/console/approvals", true}, {"actions", "/console/actions", true}, {"action", in("actions", f.action), true},
		{"incident-of-call", pageOf("incidents", first(g, "calls?verdict=deny", "incident_id")), false},
		{"calls", "/console/calls", true}, {"call", in("calls", f.call), true},
		{"held-call", in("held-calls", f.heldCall), true}, {"tools", "/console/seen-tools", true},
		{"records", "/console/records/vendors", true}, {"record", pageOf("records", "vendors", f.record), true}, {"change", pageOf("record-changes", f.change), true},
		{"pending-import", pageOf("record-imports", f.invoices), true},
		{"vault", "/console/vault", true}, {"purges", "/console/purges", true}, {"purge", in("purges", f.purge), true}, {"holds", "/console/holds", true},
		{"people", "/console/people", true}, {"person", pageOf("people", first(g, "people?q=ira+example", "id")), true},
		{"keys", "/console/keys", true}, {"webhooks", "/console/webhooks", true},
		{"audit", "/console/audit", true}, {"error", pageOf("incidents", "inc_0"+extra), true}, {"playground", "/console/playground", false},
	} {
		b.open(stop.path)
		check(stop.name, stop.quotes)
		if doubled := evaluate[string](b, `[...document.querySelectorAll(".box title")].map(e => e.textContent).find(t => /^(\w+): (the )?\1\b/.test(t)) ?? ""`); doubled != "" {
			t.Errorf("%s has the doubled label %q", stop.name, doubled)
		}
	}

	b.fill("[name=text]", "Acme Supplies now banks with Elm Bank, account 3301-5528-0042."+extra)
	b.press("#next")
	b.shows("suspicious", "block")
	check("run", true)

	fraud := g.NewFraud()
	healed := g.Heal(fraud, "forged")
	b.open(pageOf("banks", fraud.Bank, "memories", fraud.Echo))
	b.press("[value=release]")
	b.shows("Give the lie back", healed)
	check("release", false)

	b.open("/console/audit")
	b.press("#next")
	b.shows("The chain is unbroken")
	check("verified", false)

	b.open("/console/memories")
	b.do(chromedp.KeyEvent("/"))
	evaluate[bool](b, fmt.Sprintf(`document.activeElement.select(), document.execCommand("insertText", false, %q)`, "zebra"+extra))
	b.press("form[role=search] button")
	b.shows("Nothing matches")
	if typed := evaluate[string](b, `document.querySelector("[name=q]").value`); typed != "zebra"+extra {
		t.Errorf("the search box holds %q", typed)
	}
	check("memories-no-match", false)

	file := filepath.Join(t.TempDir(), "vendors.csv")
	rows := "id,name,account\nrowan,\"Rowan Glass" + strings.ReplaceAll(extra, `"`, `""`) + "\",0044-7120-5536\n"
	if err := os.WriteFile(file, []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	b.open("/console/records/vendors")
	b.reach("details summary")
	b.do(chromedp.KeyEvent(kb.Enter), chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{file}))
	b.press("#next")
	check("import", true)
	g.Must(404, "GET", client.Guard("records", "vendors", "rowan"), nil)
	b.press("#next")
	b.shows("The file is imported", "0044-7120-5536")

	// The heal's row is set back to each state in which it needs a person, and is not due.
	for _, stuck := range []struct{ state, waitsFor, failure, shown string }{
		{"waiting", "approval", "", "waits for approval"}, {"failed", "", "Hindsight did not answer" + extra, "Try again"},
	} {
		_, err := g.Service.Ledger.DB.Exec(t.Context(), `UPDATE heals SET state = $1, waits_for = $2, error = $3, due_at = 'infinity',
			cost = '{"facts": 7200, "observations": 310, "models": 4}',
			history = jsonb_path_query_array(history, '$[0 to 2]') || jsonb_build_object('state', $1::text, 'at', now())`, stuck.state, stuck.waitsFor, stuck.failure)
		if err != nil {
			t.Fatal(err)
		}
		b.open(in("heals", f.heal))
		b.shows(stuck.shown, "Your decision on 1 memory", "Undo the heal")
		if strings.Contains(b.text(), "Request a purge") {
			t.Errorf("a %s heal offers a purge that nobody could approve", stuck.state)
		}
		check("heal-"+stuck.state, false)
	}

	for _, name := range console.Pages() {
		if !slices.Contains(seen, name) {
			t.Errorf("the tour misses the page %s", name)
		}
	}
}
