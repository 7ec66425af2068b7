package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/currency"
	"golang.org/x/text/width"

	"memoryguard/internal/action/record"
)

var (
	// Beside one of these, a plain total and balance are in the company's currency.
	ownTotalHeaders = slices.Concat(signedOwnTotalHeaders, headers("amount (foreign currency), foreign amount, wrbtr"))
	// Odoo and SAP write a bill as negative under these, and a credit note as positive.
	signedOwnTotalHeaders = headers("total in currency signed, total in currency, amount total in currency signed, " +
		"amount in doc curr, amount in dc, amount in document currency")
	signedTotalHeaders   = headers("total signed, amount total signed")
	signedBalanceHeaders = headers("amount due signed, amount residual signed")
	// ERPNext books and pays a bill at this total, and not at its grand total.
	roundedTotalHeaders = headers("rounded total")
)

// bindTotals settles which of several totals is the invoice's own, and how the file signs it.
func (b *binding) bindTotals(set *record.Set) {
	if !isBills(set) {
		return
	}
	_, totalMapped := b.chosen["amount"]
	_, balanceMapped := b.chosen["balance"]
	if !totalMapped {
		b.ownTotal, b.roundedTotal = b.best(ownTotalHeaders), b.best(roundedTotalHeaders)
	}
	if !totalMapped && b.fields["amount"] == nil && b.has(signedTotalHeaders) {
		b.fields["amount"] = b.best(signedTotalHeaders)
		if b.ownTotal == nil && b.fields["currency"] != nil {
			b.fault(`%q is in the company's currency; export "Total in Currency Signed" too or, `+
				"if every bill is in that currency, map it (--map %q)", b.header("amount"), "amount="+b.header("amount"))
		}
	}
	if !balanceMapped && b.fields["balance"] == nil && anyIs(b.fields["amount"], signedTotalHeaders) {
		b.fields["balance"] = b.best(signedBalanceHeaders)
	}
	ownBalance := slices.ContainsFunc(b.fields["balance"], func(c column) bool { return c.says([]string{"foreign"}) })
	if b.ownTotal == nil || b.fields["amount"] != nil && !ownBalance {
		return
	}
	// With one total there is no rate, so whatever is read beside it must be in the same currency.
	b.fields["amount"], b.ownTotal = b.ownTotal, nil
	for name, columns := range map[string][]column{"balance": b.fields["balance"], paidPart: b.paid} {
		if _, mapped := b.chosen[name]; !mapped && columns != nil {
			b.fault("%q may be in the company's currency; export the total in that currency too or, "+
				"if it is in the invoice's, map it (--map %q)", columns[0].header, name+"="+columns[0].header)
		}
	}
}

func anyIs(columns []column, keys []string) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return c.is(keys) || slices.Contains(keys, c.whole) })
}

var minus = strings.NewReplacer("-", "", "−", "", "(", "", ")", "")

func (r row) negative(c column) bool {
	text := r.text(c)
	number, _ := r.asNumber(c)
	return strings.HasPrefix(number, "-") || !isPlaceholder(text) && minus.Replace(text) != text
}

func (r row) zero(c column) bool { return strings.Trim(record.Digits(r.text(c)), "0") == "" }

// unsign gives the row of a file that writes bills as negative with its amounts positive. It reports false for a credit.
func (r *reader) unsign(b *binding, signed row) (row, bool) {
	totals := slices.Concat(b.ownTotal, b.fields["amount"])
	if len(totals) == 0 || !anyIs(totals[:1], signedOwnTotalHeaders) && !anyIs(totals[:1], signedTotalHeaders) {
		return signed, true
	}
	if i := slices.IndexFunc(totals, func(c column) bool { return !signed.zero(c) }); i >= 0 && !signed.negative(totals[i]) {
		return signed, false
	}
	for _, c := range b.fields["balance"] {
		if total := b.fields["amount"][0]; !signed.zero(c) && signed.negative(c) != signed.negative(total) {
			r.problems.Add(signed.number, c.header, "has another sign than %q, so it may be in another currency; "+
				"export both signed", total.header)
		}
	}
	plain := row{number: signed.number, cells: slices.Clone(signed.cells)}
	for _, c := range slices.Concat(totals, b.fields["balance"], b.paid) {
		if signed.negative(c) {
			plain.cells[c.index] = minus.Replace(plain.cells[c.index])
		}
	}
	if signed.numeric != nil {
		plain.numeric = func(index int) (string, bool) {
			number, ok := signed.numeric(index)
			return strings.TrimPrefix(number, "-"), ok
		}
	}
	return plain, true
}

// total reads a further total of the row; one that is absent is zero.
func (r *reader) total(row row, columns []column) decimal.Decimal {
	text := row.first(columns)
	if text == "" || isPlaceholder(text) {
		return decimal.Zero
	}
	value, err := r.amount(row, "amount", columns[0], text)
	if err != nil {
		r.problems.Add(row.number, columns[0].header, "%v", err)
	}
	return decimalOf(value)
}

// restate puts the invoice's own total in the place of the company's, and the rounded one in the place of that.
func (r *reader) restate(b *binding, row row, data record.Data) {
	if own, booked := r.total(row, b.ownTotal), decimalOf(data["amount"]); !own.IsZero() && !booked.IsZero() {
		data["amount"] = own.String()
		if data["balance"] != nil {
			data["balance"] = atRate(data, booked)
		}
	}
	rounded := r.total(row, b.roundedTotal)
	if !rounded.IsZero() && rounded.Sub(decimalOf(data["amount"])).Abs().LessThan(decimal.NewFromInt(1)) {
		data["amount"] = rounded.String()
	}
}

// atRate is the balance in the amount's currency, given the total in the balance's.
func atRate(data record.Data, total decimal.Decimal) string {
	amount := decimalOf(data["amount"])
	digits, _ := record.MinorDigits(data.Text("currency"))
	return decimal.Min(amount, decimalOf(data["balance"]).Mul(amount).Div(total).Round(int32(digits))).String()
}

// convertBalance brings a balance that is in the ledger's currency into the invoice's, at the rate of the two totals.
// Left as it is, one in a weaker currency would make a partly paid invoice look wholly open.
func (r *reader) convertBalance(b *binding, row row, data record.Data) {
	amount, balance := decimalOf(data["amount"]), decimalOf(data["balance"])
	ledgerCurrency := strings.ToUpper(row.first(b.ledgerCurrency))
	pastRounding := balance.Sub(amount).GreaterThan(decimal.NewFromInt(1))
	foreign := ledgerCurrency != "" && ledgerCurrency != data["currency"]
	if data["amount"] == nil || balance.IsZero() || !foreign && !pastRounding {
		return
	}
	total := r.total(row, b.ledgerTotal)
	if total.IsZero() {
		r.problems.Add(row.number, b.header("balance"), "is more than the amount, or in another currency; export the "+
			"total in that currency too, as \"Grand Total (Company Currency)\", or ignore the balance (--map balance=)")
		return
	}
	data["balance"] = atRate(data, total)
}

var (
	currencyCode = regexp.MustCompile(`[A-Za-z]{3}`)
	// The old rupee sign is left out: it stands for several rupees, and is the symbol of none.
	currencySymbol = regexp.MustCompile(`[^\P{Sc}₨]`)
)

// matchCurrency takes the currency from a header such as "Amount (EUR)" or a cell such as "EUR 5", or else from the
// default, and refuses a row whose amounts are marked as another.
func (r *reader) matchCurrency(b *binding, row row, data record.Data) {
	if _, declared := r.set.Fields["currency"]; !declared {
		return
	}
	columns := slices.Concat(b.fields["amount"], b.paid)
	switch {
	case row.first(b.ownTotal) != "":
		columns = b.ownTotal
	case b.ledgerTotal == nil:
		columns = append(columns, b.fields["balance"]...)
	}
	for _, c := range columns {
		text := row.text(c)
		code := c.currency()
		if written := strings.ToUpper(currencyCode.FindString(text)); record.IsCurrency(written) && isAmount(text) {
			code = written
		}
		if text != "" && code != "" && data["currency"] == nil {
			data["currency"] = code
		}
		want := cmp.Or(data.Text("currency"), strings.ToUpper(r.options.Defaults["currency"]))
		if symbol := width.Fold.String(currencySymbol.FindString(text)); !isSymbolOf(symbol, want) {
			code = symbol
		}
		if text != "" && code != "" && code != want {
			r.problems.Add(row.number, c.header, "is in %s, and this %s is in %s; export its amounts in its own currency",
				code, r.set.Noun, want)
		}
	}
}

// isSymbolOf reports whether a symbol can stand for a currency, as "$" can for any dollar.
func isSymbolOf(symbol, code string) bool {
	if symbol == "" {
		return true
	}
	unit, err := currency.ParseISO(code)
	return err != nil || strings.Contains(fmt.Sprint(currency.NarrowSymbol(unit)), symbol)
}
