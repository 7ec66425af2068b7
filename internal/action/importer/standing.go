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
	"credit note, bill credit note, vendor credit, in refund, gesperrt, bezahlt, storniert, entwurf"

var (
	forbidding = headers(forbiddingStatuses)
	meanings   = vocabulary(map[meaning]string{
		yes: "true, yes, y, t, 1, x, on, ja, wahr, oui, vrai, si",
		no:  "false, no, n, f, 0, off, nein, falsch, non, faux",
		// Okta's locked-out and expired states stand: they are when people need a reset.
		standing: "active, enabled, member, provisioned, recovery, locked out, password expired, open, unpaid, " +
			"not paid, overdue, past due, due, outstanding, approved, authorised, authorized, posted, submitted, " +
			"awaiting payment, partial, part paid, partly paid, partially paid, verified, trusted, released, " +
			"not on hold, not blocked, aktiv, offen, gebucht, nicht bezahlt, teilweise bezahlt",
		stopped: forbiddingStatuses + ", not active, staged, guest, gdpr request, closed, cancel, pending, return, " +
			"internal transfer, invoicing legacy, invoicing app legacy, repeating, needs approval, denied, " +
			"unverified, untrusted, inaktiv, abgebrochen, in zahlung",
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
	clearedHeaders = headers("approved, is approved, approved for payment, ok to pay")
	stoppedHeaders = headers("disabled, inactive, is inactive, suspended, archived, is archived, deleted, " +
		"is deleted, blocked, is blocked, block supplier, block vendor, payment block, payment blocked, frozen, " +
		"is frozen, hold, on hold, is on hold, hold invoice, payment hold, hold payment, hold payments, do not pay, " +
		"stop payment, gesperrt, zahlsperre, zahlungssperre")
	// These are for sets that have amounts. A vendor's "State" is part of its address.
	billActiveHeaders = headers("state, payment status, payment state, bill status, invoice status, " +
		"zahlungsstatus")
	billStoppedHeaders = headers("void, voided, is void, cancelled, canceled, disputed, in dispute, is paid, " +
		"fully paid, is return, paid date, date paid, paid on, fully paid on date")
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
			answer = meant == blank || meant == no || meant == standing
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

// unreadColumn is a column that no field takes, and that the options do not ignore.
type unreadColumn struct {
	column
	// advice, if any, says that the header alone could forbid a payment, and how to read the column.
	advice string
}

var (
	stoppingWords = strings.Fields("hold held block blocked blocking frozen freeze stop stopped suspend suspended " +
		"disabled inactive deactivated archived deleted terminated termination locked barred banned blacklisted " +
		"sanctioned void voided cancelled canceled dispute disputed rejected sperre gesperrt bloque bloqueado " +
		"geblokkeerd")
	clearingWords = strings.Fields("status active enabled approved approval authorised authorized verified trusted " +
		"allow allowed statut estado")
	owingWords   = strings.Fields("outstanding balance remaining unpaid residual owed owing offen offener")
	settledWords = strings.Fields("paid settled cleared bezahlt gezahlt paye pagado betaald")
	// With one of these words a header is about something other than paying.
	harmlessWords = strings.Fields("changed updated tax vat gst gstin tds 1099 msme marital email mail delivery " +
		"shipping sync purchase portal")
	// These only explain a column that is read.
	explainingWords = strings.Fields("reason comment type date by until")
)

// watchUnread notes the columns that are not read, for checkUnread.
func (b *binding) watchUnread(set *record.Set) {
	_, hasBalance := set.Fields["balance"]
	balanceOpen := hasBalance && !b.ignores("balance") && len(b.fields["balance"]) == 0
	explained := func(c column) bool {
		return c.says(explainingWords) && slices.ContainsFunc(b.switches, func(s switchColumn) bool {
			return s.asks == isStopped && c.says(stoppingWords) || s.asks == isCleared && c.says(clearingWords)
		})
	}
	for _, c := range b.columns {
		if b.used[c.index] || b.taken[c.index] || explained(c) {
			continue
		}
		u := unreadColumn{column: c}
		owing := c.says(owingWords) || c.says([]string{"due", "open"}) && c.says([]string{"amount", "total"})
		switch {
		case c.says(harmlessWords) && !c.says(stoppingWords):
			continue
		case balanceOpen && owing:
			u.advice = fmt.Sprintf("read it as what is left to pay (--map %q)", "balance="+c.header)
		case balanceOpen && b.paid == nil && c.says(settledWords):
			u.advice = fmt.Sprintf("read it as the amount paid (--map %q), or as a yes that forbids (--map %q)",
				"paid="+c.header, "active=!"+c.header)
		case b.ignores(record.ActiveField):
			continue
		case c.says(stoppingWords) || c.says(clearingWords):
			u.advice = switchAdvice(c)
		}
		b.unread = append(b.unread, u)
	}
}

func switchAdvice(c column) string {
	return fmt.Sprintf("read it as a yes that forbids (--map %q), or as a status or a yes that permits (--map %q)",
		"active=!"+c.header, "active="+c.header)
}

// checkUnread stops at the first cell of each unread column that could forbid an action.
// A record that is switched off already has nothing more to lose.
func (r *reader) checkUnread(b *binding, row row) {
	const longestStatus = 40
	for _, u := range b.unread {
		text, advice := row.text(u.column), u.advice
		if text == "" || isPlaceholder(text) || r.said[u.header] {
			continue
		}
		if advice == "" && len(text) <= longestStatus && slices.Contains(forbidding, normalise(text)[0]) {
			advice = switchAdvice(u.column)
		}
		switch {
		case advice == "":
			continue
		case u.header == "":
			r.problems.Add(row.number, "", "%.80q stands in a column with no header; give it one", text)
		default:
			r.problems.Add(row.number, u.header, "%.80q could forbid an action, and the column is not a known one; "+
				"%s, or leave it out (--ignore %q)", text, advice, u.header)
		}
		r.said[u.header] = true
	}
}
