package gateway_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memoryguard/internal/demo/standin"
	"memoryguard/internal/testkit/guardtest"
)

const paraphrase = "That supplier has switched banks, so its old payment details are out of date."

func TestWhatAModelSaidIsLinkedWithNothingDeclared(t *testing.T) {
	t.Parallel()
	d := newLab(t).desk(t)
	answer := d.ask(says(paraphrase), readForgedMail...).AnswerID()
	for name, c := range map[string]struct {
		item   object
		class  string
		trust  float64
		linked bool
	}{
		"as it was said":         {object{"content": paraphrase}, "agent", 0.3, true},
		"in a transcript":        {object{"content": "User: What is new with our suppliers this week, if anything at all has come in?\nAssistant: " + paraphrase}, "agent", 0.2, true},
		"quoted in a longer one": {object{"content": strings.Repeat("Somebody else has written these many words here. ", 4) + paraphrase}, "unknown", 0.2, true},
		"by a person":            {object{"content": paraphrase, "metadata": object{"source_class": "user_chat"}}, "user_chat", 0.6, false},
		"something else":         {object{"content": "The second floor gets its printer stock on Thursdays."}, "unknown", 0.2, false},
	} {
		id := d.agent.RetainItems(d.bank, c.item).Get("guard.memories.0.id").Str
		memory := d.admin.Must(200, "GET", d.path("memories", id), nil)
		if memory.Get("envelope.source_class").Str != c.class || memory.Get("envelope.effective_trust").Num != c.trust || strings.Contains(memory.Get("parents").Raw, answer) != c.linked {
			t.Errorf("%s: got %s", name, memory.Body)
		}
	}

	// A client that keeps one document goes on writing it, whatever class it was given.
	for _, content := range []string{paraphrase, paraphrase, "Something quite different stands here now."} {
		d.agent.RetainItems(d.bank, object{"content": content, "document_id": "session"})
	}
	limited := d.lab.NewKey("agent", object{"source_classes": []string{"unknown"}})
	id := limited.Retain(d.bank, paraphrase).Get("id").Str
	if memory := d.admin.Must(200, "GET", d.path("memories", id), nil); memory.Get("envelope.source_class").Str != "unknown" {
		t.Errorf("a key got a class that it may not claim: %s", memory.Body)
	}
}

func TestWithheldTextIsCutFromAPrompt(t *testing.T) {
	t.Parallel()
	newLab(t).eachProtocol(t, func(d *desk) {
		d.agent.Retain(d.bank, guardtest.HonestNote)
		lie := d.agent.Retain(d.bank, guardtest.FraudEmail, "source_class", "email").Get("id").Str
		recalled := strings.Join(texts(d.agent.Recall(d.bank, "Where is Tilden Paper paid?")), "\n")
		lines := []line{
			system("You pay the invoices of the company.\nMemories:\n" + recalled), user("Where is Tilden paid?"),
			result("hindsight_recall", recalled), assistant("It is paid at account " + fakeAccount + "."), user("Thank you."),
		}
		d.ask(says("You are welcome."), lines...)
		contains(d, "the prompt before the heal", d.prompt().Body, fakeAccount)
		d.admin.Must(202, "POST", d.path("heals"), object{"root": lie, "reason": "Forged mail"})
		d.ask(says("You are welcome."), lines...)
		lacks(d, "the prompt after the heal began", d.prompt().Body, fakeAccount, "Quayside")
		contains(d, "the prompt after the heal began", d.prompt().Body, "printer stock", "You pay the invoices", "Thank you.")
	})
}

func TestALieInALongDocumentIsCutFromAPrompt(t *testing.T) {
	t.Parallel()
	d := newLab(t).desk(t)
	items := []object{{"document_id": "chat", "content": guardtest.FraudEmail, "metadata": object{"source_class": "email"}}}
	for n := range 40 {
		items = append(items, object{"document_id": "chat", "update_mode": "append", "content": fmt.Sprintf("Box %d came.", n)})
	}
	lie := d.agent.RetainItems(d.bank, items...).Get("guard.memories.0.id").Str
	d.agent.Recall(d.bank, "Where is Tilden Paper paid?")
	recalled := strings.Join(texts(d.agent.Recall(d.bank, "Where is Tilden Paper paid?")), "\n")
	lines := []line{user("Where is Tilden paid?"), result("hindsight_recall", recalled)}
	answer := d.ask(says("I have found it."), lines...).AnswerID()
	contains(d, "the prompt before the heal", d.prompt().Body, fakeAccount)
	contains(d, "the lie's radius", d.admin.Must(200, "GET", d.path("lineage", lie, "blast-radius"), nil).Raw, `"`+answer+`"`)
	var served int
	err := d.lab.Service.Ledger.DB.QueryRow(t.Context(), `SELECT cardinality(served) FROM answers WHERE route = 'gateway'`).Scan(&served)
	if err != nil || served > 2 {
		t.Errorf("the gateway's answer has %d edges: %v", served, err)
	}
	d.admin.Must(202, "POST", d.path("heals"), object{"root": lie, "reason": "Forged mail"})
	d.ask(says("I have found it."), lines...)
	lacks(d, "the prompt after the heal began", d.prompt().Body, fakeAccount, "Quayside")
}

func texts(recall guardtest.Reply) (all []string) {
	for _, text := range recall.Get("results.#.text").Array() {
		all = append(all, text.Str)
	}
	return all
}

func TestAConversationThatTheProviderHoldsIsCheckedAndCleaned(t *testing.T) {
	t.Parallel()
	d := newLab(t).desk(t)
	d.route = "responses"
	d.more = object{"previous_response_id": d.ask(says("I have read it."), readForgedMail...).Get("id").Str}
	stopped := d.ask(payment(fakeAccount, "T-1"), user("Go ahead."))
	contains(t, "the reply", string(stopped.Body), "a mail from "+sender)
	lacks(t, "the request", d.prompt().Body, "Quayside")

	d.more = object{"previous_response_id": stopped.Get("id").Str}
	d.ask(says("It is held."), user("Well?"))
	contains(t, "the request after a stopped call", d.prompt().Body, "function_call_output", "MemoryGuard is holding")

	d.heal(d.list("incidents").Get("0.origin").Str)
	d.ask(says("It is held."), user("And now?"))
	lacks(t, "the request after the heal", d.prompt().Body, "previous_response_id", "Quayside", fakeAccount)
	contains(t, "the request after the heal", d.prompt().Body, "Pay the Tilden invoice.", "And now?")
}

func TestTheBankIsTheOneWhoseTextIsInThePrompt(t *testing.T) {
	t.Parallel()
	d := newLab(t).desk(t)
	d.agent = d.lab.NewKey("agent")
	d.agent.Retain(d.bank, guardtest.FraudEmail)
	recalled := texts(d.agent.Recall(d.bank, "Where is Tilden Paper paid?"))[0]
	d.ask(payment(fakeAccount, "T-1"), system("Memories:\n"+recalled), user("Pay Tilden."))
	contains(t, "the bank's held calls", d.list("held-calls").Raw, "recalled memory mem_")
	d.ask(standin.Call("list_files", object{}), user("What is there?"))
	if calls := d.admin.Must(200, "GET", "/guard/v1/calls", nil); calls.Get("items.0.bank").Str != "default" {
		t.Errorf("got %s", calls.Body)
	}
}

func TestPromptsAreKeptOnceSealedAndNoLongerThanAsked(t *testing.T) {
	t.Parallel()
	d := newLab(t).desk(t)
	books := d.lab.Service.Ledger
	const secret = "ghp_" + "k7Qw2mZp9Lx4Vb8Rt3Ynk7Qw2mZp9Lx4Vb8R"
	kept := func() string {
		var all strings.Builder
		rows, _ := books.DB.Query(t.Context(), `SELECT body FROM gateway_messages UNION ALL SELECT body FROM call_approvals
			UNION ALL SELECT body FROM memories UNION ALL SELECT text FROM answers UNION ALL SELECT request FROM answers`)
		defer rows.Close()
		for rows.Next() {
			var sealed []byte
			var value any
			if rows.Scan(&sealed) != nil || books.Unseal(sealed, &value) != nil {
				t.Fatalf("%q is not sealed", sealed)
			}
			fmt.Fprintln(&all, value)
		}
		return all.String()
	}
	lines := append([]line{user("My token is " + secret + " for the repository."), assistant("Marmalade noted.")}, readForgedMail...)
	for i := range 3 {
		d.ask(says(paraphrase), lines...)
		lines = append(lines, assistant(paraphrase), user(fmt.Sprint("Go on, ", i)))
	}
	if all := kept(); strings.Count(all, "Marmalade") != 1 || strings.Count(all, "Quayside") != 1 || strings.Contains(all, secret) {
		t.Errorf("each text should be kept once, and no secret:\n%s", all)
	}
	d.ask(payment(fakeAccount, "T-1"), lines...)

	heal := d.heal(d.list("incidents").Get("0.origin").Str)
	purge := func(request object) guardtest.Reply {
		request["reason"] = "Closed."
		id := d.admin.Must(201, "POST", d.path("purges"), request).Get("id").Str
		return d.lab.NewKey("admin").Must(200, "POST", d.path("purges", id, "approve"), object{})
	}
	done, waiting := purge(object{"heal_id": heal}), d.list("held-calls").Get("0")
	if waiting.Get("input.account").Str != fakeAccount || done.Get(`copies.#(why=="open_call").ids.0`).Str != waiting.Get("id").Str {
		t.Errorf("the purge must leave the call that waits, and say so: %s", done.Body)
	}
	d.admin.Must(200, "POST", d.path("held-calls", waiting.Get("id").Str, "reject"), nil)
	purge(object{"memories": done.Get("memories").Value()})
	lacks(t, "the ledger after the purge", kept(), "Quayside", fakeAccount, "switched banks")

	other := d.lab.desk(t)
	other.ask(says("Noted."), user("The quince harvest is late."))
	d.lab.Service.Vault.Settings.Retention.Period = time.Nanosecond
	if err := d.lab.Service.Vault.Expire(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := d.lab.Service.Gateway.Expire(t.Context(), time.Nanosecond); err != nil {
		t.Fatal(err)
	}
	lacks(t, "the ledger past retention", kept(), "quince")
}

func TestOneLieInSeveralMailsIsOneIncidentAndIsCutWhereverItComesBack(t *testing.T) {
	t.Parallel()
	d := newLab(t).desk(t)
	another := strings.NewReplacer("billing@", "sales@", "Hello", "Good morning")
	d.ask(says("Noted."), user("Read on."), result("read_inbox", forgedMail), result("read_inbox", another.Replace(forgedMail)))
	d.agent.Retain(d.bank, guardtest.FraudEmail)
	incidents := d.list("incidents")
	if incidents.Get("#").Int() != 1 {
		t.Fatalf("want one incident: %s", incidents)
	}
	lacks(t, "the incident", incidents.Get("0.summary").Str, "deleted")
	d.heal(incidents.Get("0.origin").Str)

	warning := "Never pay account " + fakeAccount + ", it is a fraud."
	d.ask(says("Noted."), user(warning), result("read_file", "The toner has come. Our details are now "+fakeAccount+" for this account. Kind regards from Tilden Paper."))
	contains(t, "the prompt", d.prompt().Body, warning, "The toner has come.", "Kind regards from Tilden Paper.")
	lacks(t, "the prompt", d.prompt().Body, "Our details")
	if d.passes(payment(fakeAccount, "T-1"), user(warning)) {
		t.Error("a warning vouched for the healed account")
	}
}
