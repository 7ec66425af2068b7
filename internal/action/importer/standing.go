package importer

import (
	"fmt"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
)

// meaning is what a cell says about whether its record stands.
type meaning int

const (
	unknown meaning = iota
	blank
	yes
	no
	// A status means the same under any header; a yes or a no depends on the question.
	standing
	stopped
)

// forbiddingStatuses are plain enough to be heeded in a column of any name.
const forbiddingStatuses = "inactive, disabled, archived, blocked, hold, on hold, held, payment hold, frozen, " +
	"suspended, deprovisioned, terminated, paid, paid in full, fully paid, in payment, settled, void, voided, " +
	"cancelled, canceled, deleted, draft, disputed, in dispute, do not pay, do not use, stop payment, rejected, " +
	"reversed, written off, awaiting approval, pending approval, unapproved, not approved, debit note issued, " +
	"credit note, bill credit note, vendor credit, in refund, temporarily on hold, sales invoice, customer invoice, " +
	"out invoice, gesperrt, bezahlt, storniert, entwurf"

var (
	forbidding = headers(forbiddingStatuses)
	meanings   = vocabulary(map[meaning]string{
		yes: "true, yes, y, t, 1, x, on, ja, wahr, oui, vrai, si",
		no:  "false, no, n, f, 0, off, nein, falsch, non, faux",
		// Okta's locked-out and expired states stand: they are when people need a reset.
		standing: "active, enabled, member, provisioned, recovery, locked out, password expired, open, unpaid, " +
			"not paid, overdue, past due, due, outstanding, approved, authorised, authorized, posted, submitted, " +
			"awaiting payment, partial, part paid, partly paid, partially paid, verified, trusted, released, " +
			"bill, vendor bill, in invoice, " +
			"not on hold, not blocked, aktiv, offen, gebucht, nicht bezahlt, teilweise bezahlt",
		stopped: forbiddingStatuses + ", not active, staged, guest, gdpr request, closed, cancel, pending, return, " +
			"internal transfer, invoicing legacy, invoicing app legacy, repeating, needs approval, denied, " +
			"exception, unverified, untrusted, inaktiv, abgebrochen, in zahlung",
	})
)

func vocabulary(lists map[meaning]string) map[string]meaning {
	words := map[string]meaning{}
	for meant, list := range lists {
		for _, word := range headers(list) {
			words[word] = meant
		}
	}
	return words
}

func meaningOf(text string) meaning {
	if text == "" || isPlaceholder(text) {
		return blank
	}
	return meanings[normalise(text)[0]]
}

// parseFlag gives true, false, or nil for an empty cell.
func parseFlag(text string) (any, error) {
	switch meaningOf(text) {
	case blank:
		return nil, nil
	case yes, standing:
		return true, nil
	case no, stopped:
		return false, nil
	}
	return nil, fmt.Errorf("%.80q is neither yes nor no, nor a known status", text)
}

// question is what a column asks about its record.
type question int

const (
	isActive question = iota
	// isCleared is isActive where an empty cell is a no.
	isCleared
	isStopped
	// isSubmitted is ERPNext's docstatus: 0 is a draft, 1 is submitted and 2 is cancelled.
	isSubmitted
)

// switchColumn is a column that can switch its record off.
type switchColumn struct {
	column
	asks question
}

var (
	activeHeaders = headers("active, is active, aktiv, enabled, account enabled, user type, status, contact status, " +
		"vendor status, supplier status, employee status, employment status, user status, account status, " +
		"approval status")
	clearedHeaders = headers("approved, is approved, approved for payment, ok to pay, release to pay, " +
		"should be paid")
	stoppedHeaders = headers("disabled, inactive, is inactive, suspended, archived, is archived, deleted, " +
		"is deleted, blocked, is blocked, block supplier, block vendor, payment block, payment blocked, frozen, " +
		"is frozen, hold, on hold, is on hold, hold invoice, payment hold, hold payment, hold payments, do not pay, " +
		"do not use, stop payment, gesperrt, zahlsperre, zahlungssperre, posting block, " +
		"marked for deletion, deletion flag, delf, pbk, zlspr, zahls, sperr, sperz, loevm")
	// These are for sets that have amounts. A vendor's "State" is part of its address.
	billActiveHeaders = headers("state, payment status, payment state, bill status, invoice status, " +
		"zahlungsstatus")
	billStoppedHeaders = headers("void, voided, is void, cancelled, canceled, disputed, in dispute, is paid, " +
		"fully paid, is return, paid date, date paid, paid on, fully paid on date, clearing document, " +
		"clearing date, clrng doc, augbl, augdt, reversed with, stblg")
	paidHeaders = headers("amount paid, paid amount, invoice amount paid, total paid, paid to date, payment made, " +
		"payments made, paid")
)

// bindStanding finds the columns that say whether a record stands, and how much of it is paid.
func (b *binding) bindStanding(set *record.Set) {
	_, hasAmount := set.Fields["amount"]
	_, hasBalance := set.Fields["balance"]
	if hasBalance && !b.ignores("balance") {
		b.paid = b.find(paidPart, b.bestAmount, paidHeaders)
	}
	if len(b.fields["balance"]) > 0 {
		b.ledgerCurrency, b.ledgerTotal = b.best(ledgerCurrencyHeaders), b.best(ledgerTotalHeaders)
	}
	if b.ignores(record.ActiveField) {
		return
	}
	add := func(asks question, columns []column) {
		for _, c := range columns {
			if !slices.Contains(b.trusted, c) {
				b.switches = append(b.switches, switchColumn{c, asks})
			}
		}
	}
	for _, c := range b.chosen[record.ActiveField] {
		if b.inverted[c.index] {
			add(isStopped, []column{c})
		} else {
			add(isActive, []column{c})
		}
	}
	active := isActive
	if b.has(odooHeaders) {
		active = isCleared // Odoo writes False as an empty cell
	}
	add(active, b.all(append(normalise(set.Fields[record.ActiveField].Columns...), activeHeaders...)))
	add(isCleared, b.all(clearedHeaders))
	add(isStopped, b.all(stoppedHeaders))
	if hasAmount {
		add(isActive, b.all(billActiveHeaders))
		add(isStopped, b.all(billStoppedHeaders))
		add(isSubmitted, b.all(headers("docstatus")))
	}
}

// ignores reports whether the options leave a field out.
func (b *binding) ignores(field string) bool {
	columns, mapped := b.chosen[field]
	return mapped && columns == nil
}

// stands gives false if any column switches the row off, true if one says that it stands, and otherwise nil.
func (r *reader) stands(b *binding, row row) (stands any) {
	for _, s := range b.switches {
		text := row.text(s.column)
		var answer any
		switch meant := meaningOf(text); {
		case s.asks == isSubmitted:
			answer = text == "1" || meant == standing
		case s.asks == isStopped:
			// Any code or date in such a column is a reason to stop.
			answer = meant == blank || meant == no || meant == standing || isZeroDate(text)
		case meant == blank && s.asks == isCleared:
			answer = false
		default:
			var err error
			if answer, err = parseFlag(text); err != nil {
				r.problems.Add(row.number, s.header, "%v; correct it, or leave the column out (--ignore %q)", err, s.header)
			}
		}
		stands = combine(stands, answer)
	}
	return stands
}

// isZeroDate reports how SAP writes a date or a document that is not set, such as 00.00.0000.
func isZeroDate(text string) bool { return strings.Trim(text, "0.-/") == "" }
