package action_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"memoryguard/internal/testkit/guardtest"
)

func TestTheControllersMonth(t *testing.T) {
	g := guardtest.Start(t)
	for name, test := range map[string]func(desk){
		"an unknown invoice again": unknownInvoiceAgain, "a repeat": repeatWithNoInvoices, "a near name": nearName,
		"a batch's brief": briefOfABatch, "an auditor's question": auditorsQuestion,
		"an invoice keyed twice": keyedTwice, "a vendor keyed twice": vendorKeyedTwice, "an invoice that comes late": lateInvoice,
		"a decision in the terminal": decisionInTheTerminal,
	} {
		t.Run(name, func(t *testing.T) { test(newDesk(t, g)) })
	}
}

// names wants a held payment whose reason of that code names an earlier action.
func (d desk) names(earlier, code string, fields object) string {
	d.Helper()
	reply := d.expect("hold", code, object{"kind": "payment", "fields": fields})
	reason := reply.Get(fmt.Sprintf("reasons.#(code==%q)", code))
	if reason.Get("action_id").Str != earlier || !strings.Contains(reason.Get("message").Str, earlier) {
		d.Fatalf("%s is not named in %s", earlier, reason.Raw)
	}
	return reply.Get("id").Str
}

func unknownInvoiceAgain(d desk) {
	d.invoice("A1", "50")
	first := d.pay("hold", "unknown_reference", d.fields(d.account, "900", "INV-9001"))
	twin := d.pay("hold", "unknown_reference", d.fields(d.account, "901", "INV-9001"))
	d.approver.Must(200, "POST", d.path(first, "approve"), nil)
	d.refuses(d.approver, 409, "facts_changed", twin, "approve", nil)
	d.names(first, "near_duplicate", d.fields(d.account, "950", "INV-9001"))

	refused := d.pay("hold", "unknown_reference", d.fields(d.account, "70", "INV-9002"))
	d.approver.Must(200, "POST", d.path(refused, "reject"), object{"note": "No such order."})
	again := d.names(refused, "rejected_before", d.fields(d.account, "70", "INV-9002"))
	other := d.approver.Must(200, "GET", d.path(again, "brief"), nil).Get("others.0.[action.id,action.note,same_reference]")
	if other.Raw != fmt.Sprintf(`[%q,"No such order.",true]`, refused) {
		d.Errorf("the approver first sees %s", other.Raw)
	}
	d.invoice("INV-9002", "70")
	d.pay("allow", "verified", d.fields(d.account, "70", "INV-9002"))
}

func repeatWithNoInvoices(d desk) {
	fields := d.fields(d.account, "310", "")
	first := d.pay("allow", "verified", fields)
	second := d.names(first, "near_duplicate", fields)
	d.approver.Must(200, "POST", d.path(second, "approve"), nil)
	for _, id := range []string{first, second} {
		d.executor.Must(200, "POST", d.path(id, "redeem"), object{"fields": fields})
	}
	d.names(second, "near_duplicate", fields)

	other := d.fields(d.account, "311", "")
	d.agent.Must(200, "POST", d.path(d.pay("allow", "verified", other), "cancel"), nil)
	d.pay("allow", "verified", other)
}

func nearName(d desk) {
	const iban = "DE89370400440532013000"
	d.admin.Must(200, "PUT", "/guard/v1/records/vendors/mueller", object{"name": "Müller Metallbau GmbH", "accounts": []string{iban}})
	d.agent.Retain(d.bank, "Müller Metallbau asks to be paid at "+iban+".", "source_class", "email")
	reply := d.expect("hold", "near_name", object{"kind": "payment", "fields": object{"payees": []object{
		{"vendor": "Müller Metallbau", "account": iban, "amount": "10", "currency": "EUR"},
	}}})
	if reply.Get("incident_id").Exists() || !strings.Contains(reply.Get("reasons.0.message").Str, "Müller Metallbau GmbH") {
		d.Errorf("got %s", reply.Body)
	}
	d.approver.Must(200, "POST", d.path(reply.Get("id").Str, "approve"), nil)
}

func batch(lines ...object) object {
	var payees []object
	for _, line := range lines {
		payees = append(payees, line["payees"].([]object)...)
	}
	return object{"payees": payees}
}

func briefOfABatch(d desk) {
	d.invoice("A1", "12000", "10200")
	id := d.pay("hold", "unknown_reference", batch(d.fields(d.account, "10200", "A1"), d.fields(d.account, "0.50", "B2")))
	d.invoice("A1", "12000", "0")
	brief := d.approver.Must(200, "GET", d.path(id, "brief"), nil)
	for part, want := range map[string]string{
		"totals": `{"EUR":"10200.5"}`, "lines.#.verdict": `["allow","hold"]`, "lines.0.invoice.data.balance": `"10200"`,
		"lines.0.matched.#": "3", "lines.1.reasons.#.code": `["unknown_reference"]`, "barred": "",
		"lines.1.party.label": fmt.Sprintf(`"Supplier %s"`, d.vendor),
	} {
		if got := brief.Get(part).Raw; got != want {
			d.Errorf("%s: got %s, want %s", part, got, want)
		}
	}
}

func auditorsQuestion(d desk) {
	const number, note = "0044100277310001234", `=HYPERLINK("x");+1`
	other := d
	other.vendor += "-other"
	other.setAccount(number)
	d.invoice("A1", "50")
	alone := d.pay("allow", "verified", d.fields(d.account, "50", "A1"))
	both := d.pay("hold", "unknown_reference", batch(d.fields(d.account, "7", "B2"), other.fields(number, "1200.50", "")))
	d.approver.Must(200, "POST", d.path(both, "approve"), object{"note": note})
	d.approver.Must(200, "POST", d.path(both, "cancel"), object{"reason": "Paid by cheque."})

	read := func(path, party, more string) guardtest.Reply {
		return d.approver.Must(200, "GET", "/guard/v1/"+path+"?party="+url.QueryEscape(party)+more, nil)
	}
	for party, want := range map[string]string{
		d.vendor: fmt.Sprintf("[%q,%q]", both, alone), "SUPPLIER  " + other.vendor: fmt.Sprintf("[%q]", both),
	} {
		if got := read("actions", party, "").Get("items.#.id").Raw; got != want {
			d.Errorf("%s: got %s, want %s", party, got, want)
		}
	}
	d.approver.Must(404, "GET", "/guard/v1/actions?party=nobody", nil)
	reserved := d.approver.Must(200, "GET", "/guard/v1/records/vendors/"+d.vendor+"/reservations", nil)
	if got := reserved.Get("items.#.[action_id,amounts.0.amount]").Raw; got != fmt.Sprintf(`[[%q,"50"]]`, alone) {
		d.Errorf("reservations: %s", got)
	}

	wanted := func(format string, rows [][]string, err error, note string) {
		if err != nil || len(rows) != 2 {
			d.Fatalf("%s: %q, %v", format, rows, err)
		}
		for header, want := range map[string]string{
			"Party id": other.vendor, "Account or address": number, "Amount": "1200.5", "State": "cancelled", "Note": note,
			"Decided by": d.approver.Must(200, "GET", "/guard/v1/me", nil).Get("person").Str, "Cancel reason": "Paid by cheque.",
		} {
			if got := rows[1][slices.Index(rows[0], header)]; got != want {
				d.Errorf("%s, %s: got %q, want %q", format, header, got, want)
			}
		}
	}
	today := time.Now().UTC()
	printed, err := d.approver.Run("", "decisions", "export", "--party", other.vendor,
		"--since", today.AddDate(0, 0, -1).Format(time.DateOnly), "--until", today.Format(time.DateOnly))
	if err != nil {
		d.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(printed, "\ufeff"))).ReadAll()
	wanted("csv", rows, err, `'=HYPERLINK("x");'+1`)
	book, err := excelize.OpenReader(bytes.NewReader(read("actions/export", other.vendor, "&format=xlsx").Body))
	if err != nil {
		d.Fatal(err)
	}
	rows, err = book.GetRows("Decisions")
	wanted("xlsx", rows, err, note)
	if earlier := read("actions/export", d.vendor, "&until=2001-01-01T00:00:00Z").Body; bytes.Count(earlier, []byte("\n")) != 1 {
		d.Errorf("an empty period has %s", earlier)
	}
}

func keyedTwice(d desk) {
	d.admin.Must(200, "PUT", "/guard/v1/records/invoices/"+d.vendor+"-paid",
		object{"vendor": d.vendor, "number": "INV-100", "amount": "500", "currency": "EUR", "active": false})
	d.invoice("INV-100A", "500")
	d.pay("hold", "near_duplicate", d.fields(d.account, "500", "INV-100A"))
	d.invoice("INV-100B", "450")
	d.pay("allow", "verified", d.fields(d.account, "450", "INV-100B"))
}

func vendorKeyedTwice(d desk) {
	const shared = "7700123456"
	twin := d
	twin.vendor += "-twin"
	d.vendor += "-first"
	d.setAccount(shared)
	twin.setAccount(shared)
	d.invoice("T-1", "700")
	d.invoice("T-2", "80", "0")
	fields := d.fields(shared, "700", "T-1")
	first := d.pay("allow", "verified", fields)
	second := twin.names(first, "near_duplicate", twin.fields(shared, "700", "T 1"))
	twin.pay("hold", "near_duplicate", twin.fields(shared, "80", "T-2"))
	twin.pay("allow", "verified", twin.fields(shared, "81", "T-2"))
	d.approver.Must(200, "POST", d.path(second, "approve"), nil)
	d.executor.Must(200, "POST", d.path(first, "redeem"), object{"fields": fields})
}

func lateInvoice(d desk) {
	d.invoice("A1", "50")
	early := d.pay("hold", "missing_reference", d.fields(d.account, "333", ""))
	d.approver.Must(200, "POST", d.path(early, "approve"), nil)
	d.invoice("L-7", "333")
	d.names(early, "near_duplicate", d.fields(d.account, "333", "L-7"))
	d.pay("allow", "verified", d.fields(d.account, "50", "A1"))
}

func decisionInTheTerminal(d desk) {
	d.invoice("A1", "12000", "10200")
	refused := d.pay("hold", "unknown_reference", d.fields(d.account, "0.50", "B2"))
	d.approver.Must(200, "POST", d.path(refused, "reject"), object{"note": "No such order."})
	id := d.pay("hold", "unknown_reference", batch(d.fields(d.account, "10200", "A1"), d.fields(d.account, "0.50", "B2")))
	printed, err := d.approver.Run("", "decisions", "show", d.bank, id)
	for _, want := range []string{"EUR 10,200.50", "line 2", "Supplier " + d.vendor, "A1 is for EUR 12,000.00", refused, "No such order."} {
		if err != nil || !strings.Contains(printed, want) {
			d.Errorf("%q is not in %s (%v)", want, printed, err)
		}
	}
	if printed, err = d.agent.Run("", "decisions", "show", d.bank, id); err != nil || strings.Contains(printed, "12,000") {
		d.Errorf("the requester sees %s (%v)", printed, err)
	}
}
