package console_test

import (
	"net/http"
	"strings"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

func TestASenderOnWatch(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	d := newDesk(t, g, g.NewFraud())
	watchADomain(d)
	watchAnAddress(d)
}

func watchAnAddress(d desk) {
	const sender, text = "billing@tilden-paper.example", "Our warehouse closes for stocktaking in the first week of June."
	d.says("the incident", d.reads("/console/incidents/"+d.Incident), "/console/watches?sender=billing%40tilden-paper.example")
	for range 2 {
		d.console.post("/console/watches", "from", "/console/watches", "sender", "Tilden <BILLING@tilden-paper.example>", "reason", "Taken over")
	}
	d.is("the watches", d.get("/guard/v1/watches", "items.#.sender"), `["`+sender+`"]`)
	id := d.get("/guard/v1/watches", "items.0.id")
	d.says("their page", d.reads("/console/watches"), sender, "Taken over", "Ana Example")

	d.is("its earlier mail", d.status(d.Email), "live")
	purge := d.ana.Must(201, "POST", d.Path("purges"), object{"heal_id": d.heal(d.Email), "reason": "Asked to forget."})
	d.is("what a purge would keep", purge.Get(`copies.#(part=="watch").why`).Str, "on_watch")

	labelled := d.write("email", text, "source_id", strings.ToUpper(sender))
	unlabelled := d.write("email", mailWithScan("Billing <"+sender+">", "Our lorries now come on Tuesdays."), "source_id", "inbox")
	forwarded := d.write("email", "See below.\n\nOn Mon, 3 Mar 2031 at 09:12, Billing <"+sender+"> wrote:\n> We have a new price list.",
		"source_id", "ira@larkfield.example")
	d.is("its writes", d.status(labelled)+d.status(unlabelled)+d.status(forwarded), "hiddenhiddenhidden")
	colleague := d.write("email", "Write to "+sender+" about the toner.", "source_id", "orders@tilden-paper.example")
	record := d.write("system_of_record", "Tilden Paper has been a vendor since 2019.", "source_id", sender)
	elsewhere := d.admin.Retain(d.g.NewBank(), text, "source_class", "email", "source_id", sender).Get("status").Str
	d.is("a colleague's mail, the record's and another bank's", d.status(colleague)+d.status(record)+elsewhere, "livelivelive")
	recalled := func() string { return d.admin.Recall(d.Bank, "When does the warehouse close for stocktaking?").Raw }
	d.says("recall", recalled(), "!first week of June")
	d.says("the queue", d.reads("/console/reviews"), labelled, "Its sender is on watch")

	d.run("watches", "end", id)
	d.is("what waited, and a later write", d.status(labelled)+d.status(d.write("email", "We reopen on the ninth.", "source_id", sender)), "hiddenlive")
	d.run("heal", "release", d.Bank, labelled)
	guardtest.Eventually(d, "the released mail is recalled", func() bool { return strings.Contains(recalled(), "first week of June") })
	d.says("the audit log", d.get("/guard/v1/audit?type=watch", "items"), "watch.placed", "watch.ended", "!"+sender)
}

func watchADomain(d desk) {
	request := object{"sender": "@marl-stationery.example", "reason": "A look-alike", "banks": []string{"test-*"}}
	d.ana.Must(http.StatusForbidden, "POST", "/guard/v1/watches", request)
	id := d.admin.Must(201, "POST", "/guard/v1/watches", request).Get("id").Str
	d.says("the list of one bank's analyst", d.run("watches", "list"), id, "marl-stationery.example")
	d.ana.Must(http.StatusForbidden, "DELETE", "/guard/v1/watches/"+id, nil)
	later := d.g.NewBank()
	for source, want := range map[string]string{
		"anyone@marl-stationery.example": "hidden", "https://marl-stationery.example/prices": "hidden",
		"marl-stationery.example@mailbox.example": "live", "anyone@not-marl-stationery.example": "live",
	} {
		d.is(source, d.admin.Retain(later, "Envelopes come in boxes of "+want+".", "source_id", source).Get("status").Str, want)
	}
	d.admin.Must(200, "DELETE", "/guard/v1/watches/"+id, nil)
}
