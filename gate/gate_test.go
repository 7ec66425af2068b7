package gate

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"memoryguard/internal/action/record"
)

func load(t testing.TB, path string) *Policy {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(source))
}

func parse(t testing.TB, source string) *Policy {
	t.Helper()
	p, err := Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func sample(t testing.TB) (*Policy, Facts) {
	t.Helper()
	p := load(t, "testdata/builtin-cases.yaml")
	facts, err := p.testFacts()
	if err != nil {
		t.Fatal(err)
	}
	return p, facts
}

func decide(p *Policy, facts Facts, kind string, fields any) Decision {
	encoded, _ := json.Marshal(fields)
	return p.Read(kind, encoded).Decide(facts)
}

func payment(vendor, account, routing string) map[string]any {
	return map[string]any{"payees": []any{map[string]any{"vendor": vendor, "account": account, "routing": routing, "amount": "10", "currency": "EUR"}}}
}

func TestCases(t *testing.T) {
	for _, path := range []string{"testdata/builtin-cases.yaml", "../docs/examples/refund.yaml"} {
		results, err := load(t, path).RunCases()
		if err != nil || len(results) == 0 {
			t.Fatalf("%s: %d cases, %v", path, len(results), err)
		}
		for _, r := range results {
			if !r.Passed || len(r.Reasons) == 0 {
				t.Errorf("%s: want %s, got %s %+v", r.Name, r.Want, r.Verdict, r.Reasons)
			}
		}
	}
}

func TestAWrongCaseFails(t *testing.T) {
	results, err := parse(t, `tests: {cases: [{kind: grant_admin, fields: {employee: x}, verdict: allow},
		{kind: nothing, fields: {}, verdict: block, reasons: [duplicate]}]}`).RunCases()
	if err != nil || results[0].Passed || results[1].Passed {
		t.Fatalf("%+v, %v", results, err)
	}
}

func TestFieldsThatParsersReadDifferently(t *testing.T) {
	p, facts := sample(t)
	const rest = `"vendor":"acme","amount":"10","currency":"INR"`
	honest := `{"payees":[{"account":"402177831190",` + rest + `}]}`
	if d := p.Read("payment", []byte(honest)).Decide(facts); d.Verdict != Allow {
		t.Fatalf("honest: %+v", d)
	}
	for _, fields := range []string{
		`{"payees":[{"account":"917466203381","account":"402177831190",` + rest + `}]}`,
		`{"payees":[{"account":"402177831190","\u0061ccount":"917466203381",` + rest + `}]}`,
		`{"payees":[{"account":"402177831190","ACCOUNT":"x",` + rest + `}]}`,
		`{"payeeſ":[],` + honest[1:],
		`{"payees":[{"account":402177831190,` + rest + `}]}`,
		"{\"memo\":\"\xff\"," + honest[1:],
		honest + honest, honest[:len(honest)-1], "[" + honest + "]", "null", "",
		`{"x":` + strings.Repeat("[", 100) + strings.Repeat("]", 100) + "," + honest[1:],
	} {
		if d := p.Read("payment", []byte(fields)).Decide(facts); d.Verdict != Block || d.Reasons[0].Code != codeInvalidField {
			t.Errorf("%s: %+v", fields, d)
		}
	}
}

func TestUncheckedFieldsAreListed(t *testing.T) {
	p, facts := sample(t)
	fields := payment("acme", "402177831190", "")
	fields["memo"] = "thanks"
	want := []string{"memo", "payees[0].amount", "payees[0].currency"}
	if d := decide(p, facts, "payment", fields); d.Verdict != Allow || !slices.Equal(d.Unchecked, want) {
		t.Fatalf("%+v", d)
	}
}

func TestStaleRecordHolds(t *testing.T) {
	p := parse(t, "max_age: 24h\nsets: {employees: {max_age: 1h}}")
	now := time.Now()
	for age, want := range map[time.Duration][2]Verdict{time.Hour: {Allow, Allow}, 2 * time.Hour: {Allow, Hold}, 25 * time.Hour: {Hold, Hold}} {
		facts := Facts{Now: now, Records: record.Index{}}
		facts.Records.Add(p.Set("vendors"), record.Record{Set: "vendors", ID: "v", Data: record.Data{"accounts": "12345678"}, ConfirmedAt: now.Add(-age)})
		facts.Records.Add(p.Set("employees"), record.Record{Set: "employees", ID: "e", Data: record.Data{"admin": true}, ConfirmedAt: now.Add(-age)})
		got := [2]Verdict{decide(p, facts, "payment", payment("v", "12345678", "")).Verdict, decide(p, facts, "grant_admin", map[string]string{"employee": "e"}).Verdict}
		if got != want {
			t.Errorf("at %s: %v, want %v", age, got, want)
		}
	}
}

func TestCompanyDomainsAndRegion(t *testing.T) {
	source, _ := os.ReadFile("testdata/builtin-cases.yaml")
	p := parse(t, "region: us\ncompany_domains: [Mail.example]\n"+string(source))
	facts, _ := p.testFacts()
	for to, want := range map[string]Verdict{"ada.f@mail.example": Allow, "ada@northwind.example": Block} {
		if d := decide(p, facts, "send_message", map[string]any{"to": to, "body": "402177831190"}); d.Verdict != want {
			t.Errorf("%s: %+v", to, d)
		}
	}
	if d := decide(p, facts, "password_reset", map[string]any{"employee": "e1", "send_to": "(202) 555-0143"}); d.Verdict != Allow {
		t.Errorf("%+v", d)
	}
}

func TestBadPolicies(t *testing.T) {
	const kind = "kinds: {k: {fields: {who: name, acct: account, maybe: 'name?'}, checks: ["
	const first = kind + "{check: record, field: who, set: vendors}, "
	for source, want := range map[string]string{
		"kindz: {}":                                                     "kindz",
		"kinds: {k: {fields: {a: name}}}":                               "no checks",
		"kinds: {payment: }":                                            "no checks",
		"kinds: {k: {fields: {a: money}}}":                              "not a field type",
		"region: Narnia":                                                "country code",
		"company_domains: [not a domain]":                               "not a domain",
		"region: us\n---\nregion: in":                                   "one YAML document",
		"sets: {s: {fields: {a: {type: link}}}}":                        "needs `to`",
		kind + "{check: eval}]}}":                                       "no such check",
		kind + "{check: record, field: who}]}}":                         "needs `set`",
		kind + "{check: record, field: whom, set: vendors}]}}":          `no field "whom"`,
		kind + "{check: record, field: who, set: suppliers}]}}":         "no set is called",
		kind + "{check: record, field: maybe, set: vendors}]}}":         "one required value",
		kind + "{check: review, is: admin}]}}":                          "does not take `is`",
		kind + "{check: flag, of: who, is: admin}]}}":                   "must come first",
		first + "{check: match, field: acct, of: who, in: [emails]}]}}": "of type [account]",
		"sets: {vendors: {fields: {accounts: {type: account, list: true, unprotected: true}}}}": "protected field",
	} {
		if _, err := Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestVersionFollowsMeaning(t *testing.T) {
	plain := parse(t, "").Version()
	if parse(t, "# a comment\ntests: {cases: []}").Version() != plain || parse(t, "max_age: 1h").Version() == plain {
		t.Fatal("the version must change with the meaning, and only with it")
	}
}
