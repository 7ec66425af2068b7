package console_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
)

// asLeft is the preview's form as a browser would send it, with the claims that hold a text unticked.
func asLeft(page, untick string) (pairs []string) {
	for _, found := range regexp.MustCompile(`name="offered" value="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		value := html.UnescapeString(found[1])
		pairs = append(pairs, "offered", value)
		if untick == "" || !strings.Contains(value, untick) {
			pairs = append(pairs, "claim", value)
		}
	}
	banks := regexp.MustCompile(`(?s)<textarea name="banks"[^>]*>(.*?)</textarea>`).FindStringSubmatch(page)
	return append(pairs, "banks", html.UnescapeString(banks[1]))
}

func TestAnAnalystChoosesTheClaims(t *testing.T) {
	t.Parallel()
	const lie, truth = "Our refund window is ninety days for every order.", "The showroom stays closed during the whole of August."
	choose := func(start func(d desk, root string) (heal string)) func(desk) {
		return func(d desk) {
			id := start(d, d.write("email", lie+" "+truth))
			d.says("its claims", d.run("heal", "claims", d.Bank, id), lie, "Zephyr Couriers (name, analyst)", "!showroom")
			for text, want := range map[string]string{lie: "hidden", truth: "live", "Book Zephyr Couriers for Friday.": "hidden"} {
				d.is(text, d.status(d.write("web", text)), want)
			}
		}
	}
	atDesks(t, guardtest.Start(t), map[string]func(desk){
		"in the console": choose(func(d desk, root string) string {
			path := d.page("lineage", root, "heal")
			first := d.console.get(path).text
			d.says("the preview", first, lie, truth, "No other source said it first")
			changed := append(asLeft(first, "showroom"), "from", path, "root", root, "added", "Zephyr Couriers\r\n", "reason", "No such policy")
			d.says("the preview again", d.console.post(path, changed...).text, `ninety days for every order." checked`, `whole of August.">`,
				"Added as a name: Zephyr Couriers")
			d.says("a value of the record", d.console.post(d.page("heals"), append(asLeft(first, ""), "from", path, "root", root,
				"added", "3310-9045-2278", "reason", "A slip")...).text, "system of record holds", "3310-9045-2278</textarea>")
			page := d.console.post(d.page("heals"), changed...).Header.Get("Location")
			guardtest.Eventually(d, "the heal's page has its claims", func() bool { return strings.Contains(d.reads(page), "What it keeps out: 2 claims") })
			return page[strings.LastIndex(page, "/")+1:]
		}),
		"on the command line": choose(func(d desk, root string) string {
			if _, err := d.ana.Run("", "heal", "preview", d.Bank, root, "--drop", "warehouse"); err == nil {
				d.Error("a claim that was not proposed was dropped")
			}
			d.says("the preview", d.run("heal", "preview", d.Bank, root), lie+" (sentence, first_said_here)", truth)
			out := d.run("heal", "start", d.Bank, root, "--reason", "No such policy", "--drop", "SHOWROOM", "--claim", "Zephyr Couriers", "--wait")
			return strings.Fields(out)[1]
		}),
	})
}

func TestOneClaimInManyBanks(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	d := newDesk(t, g, g.NewFraud())
	confined, family := d.ana, d.Bank+"-user-"
	d.ana = g.NewKey("analyst")
	d.console = signIn(t, d.ana)
	write := func(user, text, sender string) string {
		t.Cleanup(func() { g.Direct.Try("DELETE", hindsight.BankPath(family+user), nil) })
		return g.Retain(family+user, text, "source_class", "email", "source_id", sender).Get("status").Str
	}
	write("1", guardtest.FraudEmail, "billing@tilden-paper.example")
	write("2", guardtest.FraudEmail, "urgent@mailbox.example")
	write("2", "Tilden Paper is now paid at account 6604-1938-2750.", "billing@tilden-paper.example")

	d.is("the queue", d.queue("state=open", "[total,items.#.bank_count]"), "[2,[1,3]]")
	d.is("the row, found by one bank's sender", d.queue("q=urgent", "[total,items.0.id,items.0.severity]"), `[1,"`+d.Incident+`","high"]`)
	d.is("its second page", d.queue("limit=1&cursor="+d.queue("limit=1", "next_cursor"), "items.#.id"), `["`+d.Incident+`"]`)
	d.is("the overview", d.get("/guard/v1/overview", "open_incidents"), "2")
	d.says("the console", d.reads("/console/incidents"), "3 memory banks")
	d.says("its page", d.reads("/console/incidents/"+d.Incident), family+"1", family+"2")
	if seen := confined.Must(200, "GET", "/guard/v1/incidents", nil).Raw + confined.Must(200, "GET", "/guard/v1/incidents/"+d.Incident, nil).Raw; strings.Contains(seen, family) {
		t.Errorf("an analyst of one bank sees %s", seen)
	}
	confined.Must(200, "PATCH", "/guard/v1/incidents", object{"ids": []string{d.Incident}, "action": "assign", "assignee": "Ana Example"})
	d.is("beyond the key's reach", d.queue("bank="+family+"1", "items.0.assignee"), "")
	d.run("incidents", "assign", d.Incident, "--to", "Ben Example")
	d.is("the same claim, and another", d.queue("bank="+family+"2", "items.#.assignee"), `["","Ben Example"]`)

	d.says("the command", d.run("heal", "preview", d.Bank, d.Incident), family+"1: 1 memories, not covered", "--banks "+family+"*")
	path := d.page("lineage", d.Email, "heal")
	form := append(asLeft(d.console.get(path).text, ""), "from", path, "root", d.Email, "reason", "A campaign")
	page := d.console.post(d.page("heals"), form...).Header.Get("Location")
	guardtest.Eventually(t, "every bank is healed", func() bool { return strings.Contains(d.reads(page), "The heal is done") })
	d.says("the heal's page", d.reads(page), family+"*", family+"1", family+"2")
	d.says("its report", d.reads(page+"/report"), "Cleanup verified", "2 other banks")
	d.is("what is left", d.queue("state=open", "[total,items.#.bank_count]"), "[1,[1]]")
	d.is("a bank made later", write("3", guardtest.FraudEmail, "billing@tilden-paper.example"), "vaulted")
	for _, user := range []string{"1", "3"} {
		part := d.get("/guard/v1/heals?bank="+family+user, "items.0.id")
		d.says("a part's page", d.reads(pageOf("banks", family+user, "heals", part)), "a part of heal_")
	}

	// The later bank's incident is open, and closing it leaves the others healed.
	d.run("incidents", "close", d.queue("bank="+family+"3", "items.0.id"))
	d.is("the first bank's", d.get(client.Guard("incidents", d.Incident), "state"), "healed")
}
