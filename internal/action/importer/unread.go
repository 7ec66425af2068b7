package importer

import (
	"fmt"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
)

// unreadColumn is a column that no field takes, and that the options do not ignore.
type unreadColumn struct {
	column
	// doubts is the cells that could forbid a payment under this header, each with how to read the column.
	doubts []doubt
}

type doubt struct {
	fits   func(cell string) bool
	advice string
}

var (
	stoppingWords = strings.Fields("hold held block blocked blocking frozen freeze stop stopped suspend suspended " +
		"disabled inactive deactivated archived deleted deletion terminated termination locked barred banned " +
		"blacklisted sanctioned void voided cancelled canceled dispute disputed rejected exclude excluded sperre " +
		"zahlsperre zahlungssperre gesperrt bloque bloqueado geblokkeerd")
	clearingWords = strings.Fields("status active enabled approved approval authorised authorized verified trusted " +
		"allow allowed statut estado")
	owingWords   = strings.Fields("outstanding balance remaining unpaid residual owed owing offen offener saldo restbetrag")
	settledWords = strings.Fields("paid settled cleared clearing credited bezahlt gezahlt paye pagado betaald " +
		"ausgl ausgeglichen")
	// An amount under one of these is taken off what is left to pay.
	deductingWords = strings.Fields("credits applied advance prepaid prepayment retention retainage withheld")
	// These count only above a yes or a no, or above an amount.
	payingWords = strings.Fields("pay payable payment payments paid release released open closed due valid zahlung")
	amountWords = strings.Fields("amount total balance value")
	// A date under one of these may mean that a record has ended, or that an invoice is paid.
	endingHeaders = headers("end date, inactive date, valid to, valid until, date of leaving, relieving date, " +
		"leaving date")
	paidOnHeaders = headers("payment date, last payment date, settlement date, cheque number, check number, cheque no, check no")
	// A 0 or a 1 under this counts days, and is no answer.
	ageHeaders = headers("past due")
	// With one of these words a header is about something other than whether to pay.
	harmlessWords = strings.Fields("changed updated tax vat gst gstin tds 1099 msme marital email mail delivery " +
		"shipping sync purchase portal terms term days method mode discount")
	// These only explain a column that is read.
	explainingWords = strings.Fields("reason comment type date by until")
)

// watchUnread notes the columns that are not read, for checkUnread.
func (b *binding) watchUnread(set *record.Set) {
	_, hasBalance := set.Fields["balance"]
	balanceOpen := hasBalance && !b.ignores("balance") && len(b.fields["balance"]) == 0
	for _, c := range b.columns {
		// A column of kinds is read only for the kinds that are known.
		if b.used[c.index] && !slices.Contains(b.kinds, c) || b.taken[c.index] || b.explained(c) || c.says(harmlessWords) && !c.says(stoppingWords) {
			continue
		}
		u := unreadColumn{column: c}
		if balanceOpen {
			u.doubts = balanceDoubts(c, b.paid != nil)
		}
		if !b.ignores(record.ActiveField) {
			u.doubts = append(u.doubts, standingDoubts(c)...)
		}
		b.unread = append(b.unread, u)
	}
}

func (b *binding) explained(c column) bool {
	return c.says(explainingWords) && slices.ContainsFunc(b.switches, func(s switchColumn) bool {
		return s.asks == isStopped && c.says(stoppingWords) || s.asks == isCleared && c.says(clearingWords)
	})
}

// balanceDoubts is for a file that does not say what is left to pay.
func balanceDoubts(c column, paidIsRead bool) []doubt {
	left := fmt.Sprintf("read it as what is left to pay (--map %q)", "balance="+c.header)
	paid := fmt.Sprintf("read it as the amount paid (--map %q), or as a yes that forbids (--map %q)",
		"paid="+c.header, "active=!"+c.header)
	switch {
	case c.says(owingWords):
		return []doubt{{anyCell, left}}
	case c.says([]string{"due", "open", "payable"}) && (c.says(amountWords) || len(record.Words(c.header)) == 1):
		return []doubt{{isAmount, left}}
	case c.says(deductingWords):
		return []doubt{{isSomeAmount, "export what is left to pay too"}}
	case paidIsRead:
		return nil
	case c.says(settledWords) || c.is(paidOnHeaders):
		return []doubt{{anyCell, paid}}
	case c.says([]string{"payment", "payments"}) && (c.says(amountWords) || len(record.Words(c.header)) == 1):
		return []doubt{{isAmount, paid}}
	}
	return nil
}

func standingDoubts(c column) []doubt {
	advice := fmt.Sprintf("read it as a yes that forbids (--map %q), or as a status or a yes that permits (--map %q)",
		"active=!"+c.header, "active="+c.header)
	doubts := []doubt{{isForbiddingStatus, advice}, {isForbiddingRemark, "put the record on hold in the books"}}
	switch {
	case c.says(stoppingWords) || c.says(clearingWords) || c.is(endingHeaders):
		return []doubt{{anyCell, advice}}
	case c.says(payingWords) && !c.says(amountWords) && !c.is(ageHeaders):
		return append(doubts, doubt{isYesOrNo, advice})
	}
	return doubts
}

func anyCell(string) bool { return true }

func isYesOrNo(cell string) bool { return meaningOf(cell) == yes || meaningOf(cell) == no }

func isAmount(cell string) bool {
	_, byPoint := parseAmount(cell, ".")
	_, byComma := parseAmount(cell, ",")
	return byPoint == nil || byComma == nil
}

func isSomeAmount(cell string) bool {
	return isAmount(cell) && strings.Trim(record.Digits(cell), "0") != ""
}

func isForbiddingStatus(cell string) bool {
	const longest = 40
	return len(cell) <= longest && slices.Contains(forbidding, normalise(cell)[0])
}

var (
	forbiddingPhrases  = []string{"do not pay", "don't pay", "not to be paid", "on hold", "stop payment", "already paid", "nicht zahlen"}
	forbiddingOpenings = []string{"paid ", "void ", "voided ", "cancelled ", "disputed ", "blocked "}
)

// isForbiddingRemark reports a clerk's note such as "DO NOT PAY, query with Ana" or "Paid by cheque".
func isForbiddingRemark(cell string) bool {
	cell = strings.ToLower(cell)
	return slices.ContainsFunc(forbiddingPhrases, func(phrase string) bool {
		return strings.HasPrefix(cell, phrase) || strings.Contains(cell, " "+phrase) && !strings.Contains(cell, "not "+phrase)
	}) || slices.ContainsFunc(forbiddingOpenings, func(opening string) bool { return strings.HasPrefix(cell, opening) })
}

// checkUnread stops at the first cell of each unread column that could forbid an action.
// A record that is switched off already has nothing more to lose.
func (r *reader) checkUnread(b *binding, row row) {
	for _, u := range b.unread {
		text := row.text(u.column)
		if text == "" || isPlaceholder(text) || r.said[u.header] {
			continue
		}
		i := slices.IndexFunc(u.doubts, func(d doubt) bool { return d.fits(text) })
		switch {
		case i < 0:
			continue
		case u.header == "":
			r.problems.Add(row.number, "", "%.80q stands in a column with no header; give it one", text)
		default:
			r.problems.Add(row.number, u.header, "has %.80q and is not a known column, so it could forbid an action; "+
				"%s, or leave the column out (--ignore %q)", text, u.doubts[i].advice, u.header)
		}
		r.said[u.header] = true
	}
}
