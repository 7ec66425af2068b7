package gate

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"memoryguard/internal/action/record"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// Memory reaches the gate only as Facts.Vouched, so this covers any content of any memory.
func TestMemoryNeverAllows(t *testing.T) {
	p, facts := sample(t)
	softened := 0
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom(p.doc.Tests.Cases).Draw(t, "case")
		encoded, _ := json.Marshal(c.Fields.value)
		if at := rapid.IntRange(-len(encoded), len(encoded)-1).Draw(t, "typo"); at >= 0 {
			encoded[at] = rapid.SampledFrom([]byte("0189aeo .-@")).Draw(t, "char")
		}
		request := p.Read(c.Kind, encoded)
		without, remembering := request.Decide(facts), facts
		remembering.Vouched = map[string]bool{rapid.String().Draw(t, "other"): true}
		for _, claim := range without.Claims() {
			remembering.Vouched[claim.Value] = rapid.IntRange(0, 3).Draw(t, "vouched") > 0
		}
		with := request.Decide(remembering)
		if with.Verdict != without.Verdict {
			softened++
			if without.Verdict != Block || with.Verdict != Hold {
				t.Fatalf("memory turned %s into %s", without.Verdict, with.Verdict)
			}
		}
	})
	if softened == 0 {
		t.Fatal("no memory had any effect, so nothing was tested")
	}
}

// verified is a value on record, with the action that uses it.
type verified struct {
	value string
	// separators may stand between its characters in an ordinary spelling.
	separators []string
	decide     func(spelling string) Decision
}

func drawVerified(t *rapid.T, p *Policy) verified {
	draw := func(pattern string) string { return rapid.StringMatching(pattern).Draw(t, pattern) }
	name, account, routing := draw(`[A-Z][a-z]{3,9}[A-Z][a-z]{3,9}`), draw(`[0-9]{6,16}|ZZ[0-9]{2}[A-Z]{4}[0-9]{10}`), draw(`[0-9]{6,9}|[A-Z]{4}0[0-9]{6}`)
	email, phone := draw(`[a-z]{2,8}\.[a-z]{2,8}@[a-z]{3,10}\.example`), draw(`\+1202555[0-9]{4}|\+9198[0-9]{8}`)
	facts := Facts{Records: record.Index{}}
	facts.Records.Add(p.Set("vendors"), record.Record{Set: "vendors", ID: "v", Data: record.Data{"name": name, "accounts": map[string]any{"number": account, "routing": routing}}})
	facts.Records.Add(p.Set("employees"), record.Record{Set: "employees", ID: "e", Data: record.Data{"emails": email, "phones": phone}})
	reset := func(to string) Decision {
		return decide(p, facts, "password_reset", map[string]any{"employee": "e", "send_to": to})
	}
	grouping := []string{"", "", " ", "-", ".", "\u00a0", "\u202f", "\u2011", " - "}
	all := []verified{
		{account, grouping, func(s string) Decision { return decide(p, facts, "payment", payment(name, s, routing)) }},
		{routing, grouping, func(s string) Decision { return decide(p, facts, "payment", payment(name, account, s)) }},
		{name, []string{""}, func(s string) Decision { return decide(p, facts, "payment", payment(s, account, routing)) }},
		{phone, grouping, reset},
		{email, []string{""}, reset},
		{email, []string{""}, func(s string) Decision {
			return decide(p, facts, "send_message", map[string]any{"to": []string{s}, "body": "hello"})
		}},
	}
	return all[rapid.IntRange(0, len(all)-1).Draw(t, "which")]
}

func respell(t *rapid.T, value string, separators []string) string {
	var out strings.Builder
	for _, r := range value {
		if r < unicode.MaxASCII && rapid.Bool().Draw(t, "flip") {
			r = map[bool]rune{true: unicode.ToLower(r), false: unicode.ToUpper(r)}[unicode.IsUpper(r)]
		}
		out.WriteString(string(r) + rapid.SampledFrom(separators).Draw(t, "separator"))
	}
	return rapid.SampledFrom([]string{"", " "}).Draw(t, "lead") + out.String()
}

func TestEveryOrdinarySpellingIsAllowed(t *testing.T) {
	p := parse(t, "")
	rapid.Check(t, func(t *rapid.T) {
		v := drawVerified(t, p)
		if spelling := respell(t, v.value, v.separators); v.decide(spelling).Verdict != Allow {
			t.Fatalf("%q for %q: %+v", spelling, v.value, v.decide(spelling).Reasons)
		}
	})
}

// lookalikes gives the characters that a reader, or a lenient normaliser, would take for r.
func lookalikes(r rune) []rune {
	twins := map[rune]string{
		'0': "Oo٠०", '1': "lI١", '5': "S", '8': "B", 'a': "аàα", 'c': "с", 'e': "еé", 'i': "іıİ1", 'k': "\u212aк", 'l': "1ӏ", 'o': "оο0", 'p': "р", 's': "ѕſ5", 'x': "х",
	}[unicode.ToLower(r)]
	const fullWidth = 0xfee0
	return append([]rune(twins), r+fullWidth, '\u200b')
}

func TestOneCharacterOffIsNeverAllowed(t *testing.T) {
	p := parse(t, "")
	rapid.Check(t, func(t *rapid.T) {
		v := drawVerified(t, p)
		runes := []rune(v.value)
		at := rapid.IntRange(0, len(runes)-1).Draw(t, "at")
		other := rapid.OneOf(rapid.SampledFrom(lookalikes(runes[at])), rapid.RuneFrom([]rune("0123456789abcdefghijklmnopqrstuvwxyz")), rapid.RuneFrom(nil, unicode.L, unicode.N)).
			Filter(func(r rune) bool { return r > unicode.MaxASCII || unicode.ToLower(r) != unicode.ToLower(runes[at]) }).Draw(t, "other")
		switch rapid.SampledFrom([]string{"change", "change", "drop", "add"}).Draw(t, "edit") {
		case "change":
			runes[at] = other
		case "drop":
			runes = slices.Delete(runes, at, at+1)
		default:
			runes = slices.Insert(runes, at, other)
		}
		if spelling := respell(t, string(runes), v.separators); v.decide(spelling).Verdict == Allow {
			t.Fatalf("%+q was allowed for %q", spelling, v.value)
		}
	})
}

func TestBankDetailsStayInsideHoweverSpaced(t *testing.T) {
	p, facts := sample(t)
	rapid.Check(t, func(t *rapid.T) {
		account := rapid.SampledFrom([]string{"402177831190", "004410027731", "GB82WEST12345698765432", "731946"}).Draw(t, "account")
		spelling := respell(t, account, []string{"", " ", "\n", "_", "*", ", ", "\u200b", "|", "\t\t"})
		body := rapid.StringMatching(`[a-z0-9 ]{0,20} `).Draw(t, "before") + spelling + rapid.StringMatching(` [a-z0-9 ]{0,20}`).Draw(t, "after")
		for to, want := range map[string]Verdict{"billing@acme.example": Block, "sam@northwind.example": Allow} {
			if d := decide(p, facts, "send_message", map[string]any{"to": []string{to}, "body": body}); d.Verdict != want {
				t.Fatalf("%q to %s: %s", body, to, d.Verdict)
			}
		}
	})
}
