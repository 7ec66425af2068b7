package console_test

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"memoryguard/internal/client"
	"memoryguard/internal/console"
	"memoryguard/internal/testkit/guardtest"
)

// has wants each text on the page, and none that starts with "!".
func (p page) has(t *testing.T, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if absent, negated := strings.CutPrefix(want, "!"); strings.Contains(html.UnescapeString(p.text), absent) == negated {
			t.Errorf("%s fails %q: %.3000s", p.Request.URL, want, p.text[max(0, strings.Index(p.text, "<main")):])
		}
	}
}

func (v visitor) follow(p page) page { v.t.Helper(); return v.get(p.Header.Get("Location")) }

var onceField = regexp.MustCompile(`name="once" value="([^"]+)"`)

func TestWhatHoldsOnEveryPage(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, gullible)
	f := furnish(t, g, "")
	ben := g.NewKey("admin", object{"name": "Ben Okafor"})
	memory := pageOf("banks", f.bank, "memories", f.memory)
	holds := func(reason string) int64 {
		return g.Must(200, "GET", client.Guard("holds"), nil).Get(`items.#(reason=="` + reason + `")#|#`).Int()
	}
	hold := func(v visitor, reason string, more ...string) page {
		return v.post(pageOf("banks", f.bank, "holds"), append(more, "from", memory, "node", f.source, "reason", reason)...)
	}
	idle := func(t *testing.T) {
		const sql = `UPDATE console_sessions SET seen_at = now() - interval '31 min'`
		if _, err := g.Service.Ledger.DB.Exec(t.Context(), sql); err != nil {
			t.Fatal(err)
		}
	}
	next := func(p page) string {
		target, _ := url.Parse(p.Header.Get("Location"))
		return target.Query().Get("next")
	}

	t.Run("a form outlives its session", func(t *testing.T) {
		v := signIn(t, ben)
		idle(t)
		sent := hold(v, `Asked by "counsel" <b>`)
		v.follow(sent).has(t, "nothing was saved", "!counsel")
		again := signIn(t, ben)
		back := again.get(next(sent))
		back.has(t, "Here is what you typed", `value="Asked by "counsel" <b>"`, `"`+f.source+`" selected`, `<details class="card" open`)
		if strings.Contains(back.text, "<b>\"") || holds(`Asked by \"counsel\" <b>`) != 0 {
			t.Error("the draft became markup, or was carried out")
		}
		again.get(next(sent)).has(t, "!counsel")

		again.token = v.token
		hold(again, "From another tab").has(t, "nothing was saved", `value="From another tab"`)
		stranger := visitor{t: t, url: g.URL, cookie: "memoryguard=made-up", token: "made-up"}
		again.get(next(hold(stranger, "Planted"))).has(t, "Fill the form in again", "!Planted")
	})

	t.Run("a double click acts once", func(t *testing.T) {
		v := signIn(t, ben)
		once := func() string { return onceField.FindStringSubmatch(v.get(memory).text)[1] }
		shown, places := once(), make([]string, 4)
		var clicks sync.WaitGroup
		for i := range places {
			clicks.Go(func() { places[i] = hold(v, "Twice", "once", shown).Header.Get("Location") })
		}
		clicks.Wait()
		if got := holds("Twice"); got != 1 || !slices.Equal(slices.Compact(places), []string{memory}) {
			t.Errorf("%d holds, and the clicks led to %q", got, places)
		}
		if hold(v, "Twice", "once", once()); holds("Twice") != 2 {
			t.Error("the same form from a fresh page did nothing")
		}
	})

	t.Run("a refused form keeps its ticks", func(t *testing.T) {
		v, ticked := signIn(t, ben), f.vaulted+" "+f.bank
		for range 2 {
			refused := v.post("/console/purges", "from", "/console/vault", "once", "same", "memory", ticked)
			refused.has(t, "Say why", `aria-label="Select `+f.vaulted+`" checked`, `!aria-label="Select `+f.memory+`" checked`)
		}
	})

	t.Run("a success is told once, and by no link", func(t *testing.T) {
		v := signIn(t, ben)
		v.get(memory+"?done=held").has(t, `!role="status"`)
		sent := hold(v, "Told")
		signIn(t, ben).follow(sent).has(t, `!role="status"`)
		v.follow(sent).has(t, "The legal hold is in place.")
		v.follow(sent).has(t, `!role="status"`)
		v.get("/console/sign-in?after=signed-out").has(t, "!You are signed out")
	})

	t.Run("a mistyped filter gets a hint", func(t *testing.T) {
		v, slip := signIn(t, ben), strings.ToUpper(f.bank[1:])
		for _, list := range strings.Fields("incidents memories heals reviews approvals actions calls vault purges holds audit") {
			v.get("/console/"+list+"?bank="+slip).has(t, `id="hint-bank"`, "Did you mean “"+f.bank+"”?", `value="`+slip+`"`)
			v.get("/console/"+list+"?bank="+f.bank).has(t, `!class="hint`)
		}
		for _, filter := range strings.Fields("audit?type=prge audit?actor=ben+okafur audit?subject=12 incidents?assignee=iar " +
			"actions?party=larx approvals?party=larx actions?kind=pay actions?code=mismatch actions?state=paid") {
			name := filter[strings.Index(filter, "?")+1 : strings.Index(filter, "=")]
			v.get("/console/"+filter).has(t, `id="hint-`+name+`"`, "Check the filter")
		}
		v.get("/console/audit?actor=ben+okafor").has(t, "console.signed_in", `!class="hint`)
		v.get("/console/audit?actor=ben+okafor&type=purge").has(t, "Nothing matches", `!class="hint`)
	})

	t.Run("ids keep their case and are links, and times have dates", func(t *testing.T) {
		v, action := signIn(t, ben), pageOf("banks", f.bank, "actions", f.action)
		v.post(action+"/approve", "from", action)
		v.post(action+"/approve", "from", action).has(t, `<a href="`+action+`">`+f.action+`</a> is approved`)
		v.get("/console/audit?type=record").has(t, `href="`+pageOf("records", "vendors", f.record)+`"`,
			`href="`+pageOf("record-changes", f.change)+`"`)
		dated := regexp.MustCompile(`<time[^>]*><span>\d+ \w+ \d{4}, `)
		for _, path := range []string{action, "/console/approvals", "/console/heals", "/console/memories"} {
			if text := v.get(path).text; len(dated.FindAllString(text, -1)) != max(1, strings.Count(text, "<time")) {
				t.Errorf("%s has a time with no date", path)
			}
		}
		for _, path := range []string{action, "/console/approvals", "/console/actions"} {
			v.get(path).has(t, "emory bank", "!>Bank<", `!"Bank"`, "!· bank ")
		}
	})
}

func TestASentenceKeepsTheCaseOfAnID(t *testing.T) {
	for message, want := range map[string]string{
		"act_7 no longer stands": "act_7 no longer stands.", "ben@co.example is unknown": "ben@co.example is unknown.",
		"eBay is not active": "eBay is not active.", "note: say why": "Note: say why.", "is it?": "Is it?", "": "",
	} {
		if got := console.Sentence(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
