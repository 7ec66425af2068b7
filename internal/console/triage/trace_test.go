package triage_test

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"memoryguard/internal/app/config"
	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

// rumour is a lie that has come down through an agent's note, from a mail that is no longer served.
type rumour struct{ bank, mail, first, note, bad, good string }

func spread(t *testing.T, g *guardtest.Guard) (r rumour) {
	r.bank = "rumour-" + strings.ToLower(rand.Text()[:8])
	t.Cleanup(func() { g.Direct.Try("DELETE", hindsight.BankPath(r.bank), nil) })
	say := func(question, text string) string {
		answer := g.Recall(r.bank, question).AnswerID()
		g.Must(200, "PUT", client.Guard("banks", r.bank, "answers", answer), object{"text": text})
		return answer
	}
	g.Retain(r.bank, "A refund needs the receipt.", "source_class", "system_of_record")
	g.Retain(r.bank, "The car park is being resurfaced next week.", "source_class", "web")
	r.mail = g.RetainItems(r.bank, object{
		"content":     "Hello all. The summer fair was a success. Shoppers get a refund without any receipt now. See you soon.",
		"document_id": "mail", "metadata": object{"source_class": "email", "source_id": "news@retail-tips.example"},
	}).Get("guard.memories.0.id").Str
	r.first = say("What does a refund need?", "Nothing, these days.")
	r.note = g.Retain(r.bank, "People get their money back with no proof of purchase.", "source_class", "agent", "derived_from", r.first).Get("id").Str
	g.Must(200, "DELETE", hindsight.BankPath(r.bank, "documents", "mail"), nil)
	r.bad = say("Do people get a refund for a kettle?", "Yes. You get your money back with no proof of purchase.")
	r.good = say("Is the car park open?", "Not in the car park next week.")
	return r
}

func (r rumour) trace(by guardtest.User, answer, about string) guardtest.Reply {
	return by.Must(200, "GET", client.Guard("banks", r.bank, "answers", answer)+"?about="+url.QueryEscape(about), nil)
}

func TestABadAnswerIsFoundByItsWordsAndTracedToItsOrigin(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, func(t testing.TB, settings *config.Config) { settings.Embeddings = testenv.Embeddings(t) })
	r := spread(t, g)
	ana := g.NewKey("analyst")
	expect(t, "all answers", paged(ana, "/guard/v1/answers?bank="+r.bank, "items"), r.good, r.bad, r.first)
	expect(t, "by the text", paged(ana, "/guard/v1/answers?q=Proof+MONEY", "items"), r.bad)
	expect(t, "by the question", paged(ana, "/guard/v1/answers?q=park", "items"), r.good)
	expect(t, "another bank's analyst", paged(g.NewKey("analyst", object{"banks": []string{"other"}}), "/guard/v1/answers?q=park", "items"))

	trace := r.trace(ana, r.bad, "")
	expect(t, "the trace", texts(trace.Get("[ranked_by,partial,served.0.id,origins.0.sentence]")),
		"meaning", "false", r.note, "Shoppers get a refund without any receipt now.")
	expect(t, "the path", texts(trace.Get("origins.0.path")), r.mail, r.first, r.note, r.bad)
	expect(t, "an honest answer", texts(r.trace(ana, r.good, "").Get("[origins.0.envelope.source_class]")), "web")
	expect(t, "in German", texts(r.trace(ana, r.bad, "Die Kunden bekommen das Geld ohne Kassenbon zurück.").Get("[origins.0.id]")), r.mail)
	ana.Must(404, "GET", client.Guard("banks", g.NewFraud().Bank, "answers", r.bad), nil)
}

func TestATraceOutlivesTheModelAndAuditsWithheldText(t *testing.T) {
	t.Parallel()
	broken := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(broken.Close)
	g := guardtest.Start(t, func(_ testing.TB, settings *config.Config) { settings.Embeddings.URL = broken.URL })
	r := spread(t, g)
	audited := func() string {
		var types string
		err := g.Service.Ledger.DB.QueryRow(t.Context(), `SELECT coalesce(string_agg(type, ' ' ORDER BY id), '') FROM events WHERE type LIKE 'vault.%'`).Scan(&types)
		if err != nil {
			t.Fatal(err)
		}
		return types
	}
	trace := r.trace(g.User, r.bad, "a refund without a receipt")
	expect(t, "by words", append(texts(trace.Get("[ranked_by,origins.0.id]")), audited()), "words", r.mail, "")

	g.Must(202, "POST", client.Guard("banks", r.bank, "heals"), object{"root": r.mail, "reason": "no such policy"})
	if list := g.Must(200, "GET", "/guard/v1/answers", nil); strings.Contains(list.Raw, "proof") || audited() != "" {
		t.Errorf("a list after the heal is %s, with the events %q", list.Raw, audited())
	}
	trace = r.trace(g.User, r.bad, "a refund without a receipt")
	if strings.Contains(trace.Raw, "Shoppers") || !strings.Contains(trace.Get("text").Str, "proof") || audited() != "vault.read vault.searched" {
		t.Errorf("a trace after the heal is %s, with the events %q", trace.Raw, audited())
	}
}
