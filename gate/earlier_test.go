package gate

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"memoryguard/internal/action/record"
)

func bill(vendor, account, amount, currency, invoice string) map[string]any {
	return map[string]any{"payees": []any{map[string]any{
		"vendor": vendor, "account": account, "amount": amount, "currency": currency, "invoice": invoice,
	}}}
}

// reservedBy is what a decision sets aside, as the facts of a later one.
func reservedBy(d Decision, action string, at time.Time) map[string][]Reservation {
	r := d.Reserve[0]
	r.Action, r.At = action, at
	return map[string][]Reservation{r.Scope: {r}}
}

func names(d Decision, action string) bool {
	return slices.ContainsFunc(d.Reasons, func(r Reason) bool { return r.ActionID == action && strings.Contains(r.Message, action) })
}

func withSetting(t *testing.T, setting string) (*Policy, Facts) {
	source, _ := os.ReadFile("testdata/builtin-cases.yaml")
	_, facts := sample(t)
	return parse(t, setting+"\n"+string(source)), facts
}

func TestARepeatIsHeldWithinTheWindow(t *testing.T) {
	for _, c := range []struct {
		setting string
		age     time.Duration
		want    Verdict
	}{
		{"", 23 * time.Hour, Hold}, {"", 24 * time.Hour, Allow},
		{"repeat_window: 168h", 100 * time.Hour, Hold}, {"repeat_window: 0s", 0, Allow},
	} {
		p, facts := withSetting(t, c.setting)
		fields := bill("acme", "402177831190", "10", "EUR", "")
		facts.Now = time.Now()
		facts.Reserved = reservedBy(decide(p, facts, "payment", fields), "act_7", facts.Now.Add(-c.age))
		if d := decide(p, facts, "payment", fields); d.Verdict != c.want || names(d, "act_7") != (c.want == Hold) {
			t.Errorf("%+v: %+v", c, d.Reasons)
		}
	}
}

func TestARejectionIsNamedAndStopsNothing(t *testing.T) {
	p, facts := sample(t)
	unknown, wrong := bill("birch", "553012008841", "10", "EUR", "INV-9001"), bill("birch", "99990001", "10", "EUR", "INV-0042")
	facts.Rejected = reservedBy(decide(p, facts, "payment", unknown), "act_7", time.Time{})
	if d := decide(p, facts, "payment", unknown); d.Verdict != Hold || !names(d, "act_7") {
		t.Errorf("asked again: %+v", d.Reasons)
	}
	facts.Rejected = reservedBy(decide(p, facts, "payment", wrong), "act_8", time.Time{})
	if d := decide(p, facts, "payment", bill("birch", "553012008841", "10", "EUR", "INV-0042")); d.Verdict != Allow {
		t.Errorf("at the right account: %+v", d.Reasons)
	}
}

func TestAPendingInvoiceStillBoundsThePayment(t *testing.T) {
	p, facts := sample(t)
	facts.Records.Add(p.Set("invoices"), record.Record{Set: "invoices", ID: "P-1", Pending: &record.Pending{
		ChangeID: "chg_1", Data: record.Data{"vendor": "birch", "amount": "102", "currency": "GBP"},
	}})
	for _, c := range [][3]string{
		{"102", "GBP", codeChangePending}, {"10200", "USD", codeCurrencyMismatch}, {"10200", "GBP", codeOverBalance},
	} {
		d := decide(p, facts, "payment", bill("birch", "553012008841", c[0], c[1], "P-1"))
		if !slices.Equal(Codes(d.Reasons), c[2:]) || d.Lines[0].Invoice.ID != "P-1" {
			t.Errorf("%v: %+v", c, d.Reasons)
		}
	}
}

func TestANearNameNamesTheVendorAndBlamesNoMemory(t *testing.T) {
	p, facts := sample(t)
	d := decide(p, facts, "payment", payment("Müller Metallbau", "DE89370400440532013000", ""))
	if !strings.Contains(d.Reasons[0].Message, "Müller Metallbau GmbH") || d.Claims() != nil || len(d.Matched) != 1 {
		t.Fatalf("%+v", d)
	}
}

func TestAPolicyMayAddACurrency(t *testing.T) {
	p, facts := withSetting(t, "currencies: {CNH: 2}")
	for amount, want := range map[string]Verdict{"1.25": Allow, "1.255": Block} {
		if d := decide(p, facts, "payment", bill("acme", "402177831190", amount, "CNH", "")); d.Verdict != want {
			t.Errorf("%s: %+v", amount, d.Reasons)
		}
	}
}
