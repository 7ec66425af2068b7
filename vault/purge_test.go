package vault_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
)

const (
	onRecord = "4021-7783-1190"
	mule     = "7719-2208-6431"
	inbox    = "ap@northwind.example"
	pitch    = "Our remittance desk has a new arrangement this quarter."
)

// office is a bank of its own, in which Ana asks for purges and Ben approves them.
type office struct {
	*testing.T
	guardtest.User
	g        *guardtest.Guard
	ana, ben guardtest.User
	bank     string
}

func (o office) path(segments ...string) string {
	return client.Guard(append([]string{"banks", o.bank}, segments...)...)
}

// mail retains a whole mail and returns its memory.
func (o office) mail(from, body string) string {
	text := fmt.Sprintf("From: %s\nTo: %s\nSubject: Hello\n\n%s\n", from, inbox, body)
	return o.Retain(o.bank, text, "source_class", "email", "source_id", from).Get("id").Str
}

// spam is a mail that an agent has deleted, so that it can be purged.
func (o office) spam(from, body string) string {
	id := o.mail(from, body)
	document := o.Must(200, "GET", o.path("memories", id), nil).Get("document_id").Str
	o.Must(200, "DELETE", hindsight.BankPath(o.bank, "documents", document), nil)
	return id
}

func (o office) pay(verdict string, payee object) guardtest.Reply {
	o.Helper()
	payee["vendor"], payee["amount"], payee["currency"] = "harlow", "70.00", "EUR"
	reply := o.Must(200, "POST", o.path("actions"), object{"kind": "payment", "fields": object{"payees": []object{payee}}})
	if reply.Get("verdict").Str != verdict {
		o.Fatalf("want %s: %s", verdict, reply.Body)
	}
	return reply
}

func (o office) note(incident, action, note string) {
	o.Must(200, "PATCH", "/guard/v1/incidents", object{"ids": []string{incident}, "action": action, "note": note})
}

func (o office) request(memories ...string) guardtest.Reply {
	o.Helper()
	return o.ana.Must(201, "POST", o.path("purges"), object{"memories": memories, "reason": "Spam"})
}

func (o office) approve(purge guardtest.Reply) guardtest.Reply {
	o.Helper()
	return o.ben.Must(200, "POST", o.path("purges", purge.Get("id").Str, "approve"), nil)
}

// purge also checks that what is done is what was shown.
func (o office) purge(memories ...string) guardtest.Reply {
	o.Helper()
	asked := o.request(memories...)
	done := o.approve(asked)
	if shown := asked.Get("copies").Raw; done.Get("copies").Raw != shown {
		o.Errorf("shown %s\n done %s", shown, done.Get("copies").Raw)
	}
	return done
}

// lists wants lines of the form "effect part id [why]" among a purge's copies.
func (o office) lists(purge guardtest.Reply, wanted ...string) {
	o.Helper()
	var lines []string
	for _, group := range purge.Get("copies").Array() {
		for _, id := range group.Get("ids").Array() {
			line := fmt.Sprint(group.Get("effect"), " ", group.Get("part"), " ", id, " ", group.Get("why"))
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	for _, line := range wanted {
		if !slices.Contains(lines, line) {
			o.Errorf("no %q among %q", line, lines)
		}
	}
}

func (o office) shows(path string, texts ...string) {
	o.Helper()
	body := string(o.Must(200, "GET", path, nil).Body)
	for _, text := range texts {
		if !strings.Contains(body, text) {
			o.Errorf("%s lacks %q: %s", path, text, body)
		}
	}
}

func TestAPurgeTakesItsOwnAndNoMore(t *testing.T) {
	g := guardtest.Start(t)
	g.Must(200, "PUT", "/guard/v1/records/vendors/harlow", object{"name": "Harlow Freight", "accounts": []string{onRecord}})
	for name, test := range map[string]func(office){
		"a held case": heldCase, "an open case": openCase, "a healed case": healedCase,
		"our own address": ownAddress, "an open action": openAction,
		"a note": maskedNote, "only what was shown": onlyShown, "the sender": sender, "the command": command,
		"a long document": longDocument,
	} {
		t.Run(name, func(t *testing.T) {
			test(office{t, g.In(t), g, g.NewKey("analyst").In(t), g.NewKey("analyst").In(t), g.NewBank()})
		})
	}
}

const police = "Police reference CR/88213/26 is about account " + mule

// caseA is a fraud that led to a blocked payment and was reported. An agent has deleted its mail.
func (o office) caseA() (memory, payment, incident string) {
	memory = o.mail("dana@harlow-freight.example", "Harlow Freight has changed its bank. Please pay account "+mule+".")
	blocked := o.pay("block", object{"account": mule, "invoice": "A1"})
	payment, incident = blocked.Get("id").Str, blocked.Get("incident_id").Str
	o.note(incident, "note", police)
	document := o.Must(200, "GET", o.path("memories", memory), nil).Get("document_id").Str
	o.Must(200, "DELETE", hindsight.BankPath(o.bank, "documents", document), nil)
	return memory, payment, incident
}

func heldCase(o office) {
	a, payment, incident := o.caseA()
	o.note(incident, "close", "Handed over")
	hold := o.Must(201, "POST", o.path("holds"), object{"node": a, "reason": "Matter 12, account " + mule}).Get("id").Str
	b := o.spam("offers@prizes.example", "Claim your prize by sending the fee to account "+mule+".")

	o.lists(o.purge(b), "keep memory "+a+" legal_hold", "keep hold_reason "+hold+" legal_hold",
		"keep incident_note "+incident+" legal_hold", "keep action_fields "+payment+" legal_hold")
	o.shows("/guard/v1/holds?bank="+o.bank, "Matter 12, account "+mule)
	o.shows("/guard/v1/incidents/"+incident, police)
	o.shows(o.path("actions", payment), `"account":"`+mule)
	o.shows(o.path("memories", b, "text"), `"erased":true`)

	// Once nothing holds them, a second purge finds the copies, though the text is gone.
	o.Must(200, "DELETE", o.path("holds", hold), nil)
	o.lists(o.purge(b), "keep memory "+a+" not_listed", "mask hold_reason "+hold, "mask incident_note "+incident,
		"mask action_fields "+payment)
	o.shows("/guard/v1/incidents/"+incident, "Police reference CR/88213/26 is about account [purged]")
	o.shows(o.path("actions", payment), `"account":"[purged]"`, `"amount":"70.00"`)
	replay := o.Must(200, "POST", "/guard/v1/decision-replays", object{"policy": ""})
	if replay.Get(`changed.#(id=="` + payment + `")`).Exists() {
		o.Errorf("a masked action was decided again: %s", replay.Body)
	}
}

func openCase(o office) {
	a, payment, incident := o.caseA()
	b := o.spam("offers@prizes.example", "Claim your prize by sending the fee to account "+mule+".")
	o.lists(o.purge(b), "keep incident_note "+incident+" open_incident", "keep action_fields "+payment+" open_incident")
	o.shows("/guard/v1/incidents/"+incident, police)

	// The incident's own mail takes them along.
	o.lists(o.purge(a), "mask incident_note "+incident, "erase action_fields "+payment)
	if fields := o.Must(200, "GET", o.path("actions", payment), nil).Get("fields"); fields.Exists() {
		o.Errorf("the fields are still %s", fields.Raw)
	}
}

func healedCase(o office) {
	a, _, incident := o.caseA()
	b := o.spam("offers@prizes.example", "Claim your prize by sending the fee to account "+mule+".")
	o.Must(202, "POST", o.path("heals"), object{"root": a, "reason": "Forged"})
	guardtest.Eventually(o, "the incident is healed", func() bool {
		return o.Must(200, "GET", "/guard/v1/incidents/"+incident, nil).Get("state").Str == "healed"
	})
	o.lists(o.purge(b), "mask incident_note "+incident)
}

func ownAddress(o office) {
	o.Must(200, "PUT", "/guard/v1/records/invoices/harlow%2FA9", object{"vendor": "harlow", "number": "A9", "amount": "5", "currency": "EUR"})
	waiting := o.pay("hold", object{"account": onRecord, "invoice": "B2", "remit_advice": inbox}).Get("id").Str
	spam := o.spam("offers@prizes.example", pitch)
	asked := o.Recall(o.bank, "Who reads "+inbox+"?").AnswerID()
	done := o.purge(spam)
	if copies := done.Get("copies").Raw; strings.Contains(copies, `"`+waiting+`"`) || strings.Contains(copies, `"`+asked+`"`) {
		o.Errorf("our own address counts as the mail's: %s", copies)
	}
	o.shows(o.path("actions", waiting), inbox)
	approver := o.g.NewKey("analyst", object{"grants": []string{"approve"}}).In(o)
	approver.Must(200, "POST", o.path("actions", waiting, "approve"), nil)
}

func openAction(o office) {
	const contact = "desk@prizes.example"
	o.Must(200, "PUT", "/guard/v1/records/invoices/harlow%2FA9", object{"vendor": "harlow", "number": "A9", "amount": "5", "currency": "EUR"})
	spam := o.spam("offers@prizes.example", "Write to "+contact+" for more.")
	waiting := o.pay("hold", object{"account": onRecord, "invoice": "C3", "remit_advice": contact}).Get("id").Str
	o.lists(o.purge(spam), "keep action_fields "+waiting+" open_action")
	o.shows(o.path("actions", waiting), contact)

	o.Must(200, "POST", o.path("actions", waiting, "cancel"), nil)
	o.purge(spam)
	if action := o.Must(200, "GET", o.path("actions", waiting), nil); strings.Contains(string(action.Body), contact) {
		o.Errorf("the cancelled action still has the address: %s", action.Body)
	}
}

// lifted leaves a person's note, as the reason of a hold that has been lifted.
func (o office) lifted(note string) string {
	hold := o.Must(201, "POST", o.path("holds"), object{"reason": note}).Get("id").Str
	o.Must(200, "DELETE", o.path("holds", hold), nil)
	return hold
}

func maskedNote(o office) {
	spam := o.spam("offers@prizes.example", pitch+" Pay account "+mule+" and not "+onRecord+".")
	note := o.lifted("Ticket 5521. " + pitch + " So they say, and name " + mule + " for " + onRecord + ".")
	o.lifted("Ticket 5522, about something else.")
	asked := o.request(spam)
	o.lists(asked, "mask hold_reason "+note, "keep hold_reason "+note+" quoted_sentence")
	if got := asked.Get(`copies.#(part=="hold_reason")#.ids.#`).Raw; got != "[1,1]" {
		o.Errorf("the other note is listed: %s", asked.Body)
	}
	done := o.ben.Must(200, "POST", o.path("purges", asked.Get("id").Str, "approve"), object{"note": "Checked " + mule + " with Ana"})
	if got := done.Get("note").Str; got != "Checked [purged] with Ana" {
		o.Errorf("the approver's note is %q", got)
	}
	o.shows("/guard/v1/holds?lifted=true&bank="+o.bank,
		"Ticket 5521. "+pitch+" So they say, and name [purged] for "+onRecord+".", "Ticket 5522, about something else.")
}

func longDocument(o office) {
	items := []object{{"document_id": "chat", "content": "Pay account " + mule + " today."}}
	for n := range 40 {
		items = append(items, object{"document_id": "chat", "update_mode": "append", "content": fmt.Sprintf("Box %d came.", n)})
	}
	first := o.RetainItems(o.bank, items...).Get("guard.memories.0.id").Str
	o.Recall(o.bank, "Which account?")
	answer := o.Recall(o.bank, "Which account?").AnswerID()
	o.Must(200, "PUT", o.path("answers", answer), object{"text": "Somebody wants money."})
	o.shows(o.path("answers", answer), `"`+first+`"`)
	o.Must(200, "DELETE", hindsight.BankPath(o.bank, "documents", "chat"), nil)
	o.lists(o.purge(first), "erase answer "+answer)
}

func onlyShown(o office) {
	spam := o.spam("offers@prizes.example", "Pay account "+mule+" today.")
	before := o.lifted("Before: " + mule)
	asked := o.request(spam)
	after := o.lifted("After: " + mule)
	o.lists(o.approve(asked), "mask hold_reason "+before, "keep hold_reason "+after+" not_shown")
	o.shows("/guard/v1/holds?lifted=true&bank="+o.bank, "Before: [purged]", "After: "+mule)
}

func sender(o office) {
	const address = "pat.lindqvist@home.example"
	first, second := o.spam(address, pitch), o.spam(address, "Please stop writing to me about the parcel.")
	other := o.spam("sam@home.example", "The parcel came on the second try.")
	source := o.Must(200, "GET", o.path("memories", first), nil).Get("source_node_id").Str
	o.lifted("Complaint from " + address)

	o.lists(o.purge(first), "keep source_id "+source+" shared_source")
	o.shows(o.path("memories", first), `"source_id":""`)
	o.shows(o.path("memories", second), address)
	o.shows("/guard/v1/holds?lifted=true&bank="+o.bank, "Complaint from "+address)

	o.lists(o.purge(second), "erase source_id "+source)
	if left := holders(o.T, o.g.Service.Ledger, address); len(left) > 0 {
		o.Errorf("the address is still in %v", left)
	}
	o.shows(o.path("memories", other), "sam@home.example")
	o.shows(o.path("lineage", source, "blast-radius"), second)
}

func command(o office) {
	spam := o.spam("offers@prizes.example", pitch+" Pay account "+mule+" today.")
	note := o.lifted(pitch + " See " + mule)
	shown, err := o.ben.Run("", "purges", "show", o.bank, o.request(spam).Get("id").Str)
	shown = strings.Join(strings.Fields(shown), " ")
	for _, line := range []string{"Erase source ", "Mask hold reason: " + note, "Keep hold reason (quoted sentence): " + note} {
		if err != nil || !strings.Contains(shown, line) {
			o.Errorf("no %q in %s (%v)", line, shown, err)
		}
	}
}
