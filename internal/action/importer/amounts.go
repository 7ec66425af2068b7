package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"memoryguard/internal/action/record"
)

// exactDigits is all that a spreadsheet's number keeps.
const exactDigits = 15

var errNegative = errors.New("is negative; leave credit notes out")

// amount reads a cell as a value of the named field.
func (r *reader) amount(row row, name string, c column, text string) (any, error) {
	value, err := r.parse(name, text)
	if err == nil && r.options.Decimal == "" || errors.Is(err, errNegative) {
		return value, err
	}
	if number, ok := row.asNumber(c); ok {
		float, _ := strconv.ParseFloat(number, 64)
		float, _ = strconv.ParseFloat(strconv.FormatFloat(float, 'g', exactDigits, 64), 64)
		return r.set.CleanField(name, strconv.FormatFloat(float, 'f', -1, 64))
	}
	return value, err
}

func decimalOf(value any) decimal.Decimal {
	text, _ := value.(string)
	amount, _ := decimal.NewFromString(text)
	return amount
}

// deductPaid lowers the row's balance to its amount less what it shows as paid.
func (r *reader) deductPaid(b *binding, row row, data record.Data) {
	for _, c := range b.paid {
		text := row.text(c)
		var paid any
		switch meant := meaningOf(text); {
		case meant == blank || meant == no || meant == standing:
		case meant == stopped || meant == yes && (text != "1" || c.key == paidPart):
			paid = data["amount"]
		default:
			var err error
			if paid, err = r.amount(row, "amount", c, text); err != nil {
				r.problems.Add(row.number, c.header, "%v", err)
			}
		}
		left := decimal.Max(decimal.Zero, decimalOf(data["amount"]).Sub(decimalOf(paid)))
		switch {
		case data["amount"] == nil && len(b.fields["amount"]) > 0: // that cell has its own problem
		case data["amount"] == nil:
			r.problems.Add(row.number, c.header, "needs the amount beside it, to work out the balance")
		case data["balance"] == nil || left.LessThan(decimalOf(data["balance"])):
			data["balance"] = left.String()
		}
	}
}

var partlyPaid = headers("partial, part paid, partly paid, partially paid, teilweise bezahlt")

// checkPartlyPaid refuses a row that is paid in part and does not say how far, as all of it would be open.
func (r *reader) checkPartlyPaid(b *binding, row row, data record.Data) {
	if _, hasBalance := r.set.Fields["balance"]; !hasBalance || b.ignores("balance") || data["balance"] != nil || !data.Active() {
		return
	}
	for _, s := range b.switches {
		if text := row.text(s.column); slices.Contains(partlyPaid, normalise(text)[0]) {
			r.problems.Add(row.number, s.header, "says %q, and the row does not say how much is left; export the balance "+
				"or the amount paid too, or keep the balance that is on record (--map balance=)", text)
		}
	}
}

// What several rows of one record mean for its amounts.
const (
	sumRows    = "sum"
	repeatRows = "repeat"
)

// joinAmounts settles the amounts of a further row of one record, and takes them out of that row if it adds them.
// Equal amounts may be two lines or one total twice, which only a file with both totals and lines makes plain.
func (r *reader) joinAmounts(b *binding, first, more Entry) {
	columns := b.fields["amount"]
	if len(columns) == 0 || first.Data["amount"] == nil || more.Data["amount"] == nil {
		return
	}
	repeatsTotal := columns[0].says([]string{"total", "invoice"}) && b.has(lineItemHeaders)
	if r.options.Rows == repeatRows || r.options.Rows == "" && repeatsTotal {
		return
	}
	if r.options.Rows == "" {
		r.problems.Add(more.Row, columns[0].header, "row %d is the same %s; say whether the rows are lines to add up "+
			"(--rows sum), or each repeats the total (--rows repeat)", first.Row, r.set.Noun)
	}
	if first.Data["balance"] != nil || more.Data["balance"] != nil {
		open := func(data record.Data) decimal.Decimal { return decimalOf(cmp.Or(data["balance"], data["amount"])) }
		first.Data["balance"] = open(first.Data).Add(open(more.Data)).String()
	}
	first.Data["amount"] = decimalOf(first.Data["amount"]).Add(decimalOf(more.Data["amount"])).String()
	delete(more.Data, "amount")
	delete(more.Data, "balance")
}

var (
	currencyMark = regexp.MustCompile(`^(?:[A-Za-z]{0,2}\p{Sc}|[A-Za-z]{3}|Rs\.?)?\s*(.*?)\s*(?:\p{Sc}|[A-Z]{3}|/-)?$`)
	grouped      = regexp.MustCompile(`^(?:[0-9]+|[1-9][0-9]{0,2}(?:_[0-9]{2,3})*_[0-9]{3})$`)
	ambiguous    = regexp.MustCompile(`^[1-9][0-9]{0,2}[.,][0-9]{3}$`)
)

// parseAmount turns an amount as people write it into a plain decimal.
func parseAmount(text, mark string) (string, error) {
	text = currencyMark.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1")
	if strings.HasPrefix(text, "-") || strings.HasSuffix(text, "-") || strings.HasPrefix(text, "(") || strings.HasPrefix(text, "−") {
		return "", errNegative
	}
	if last := strings.LastIndexAny(text, ".,"); mark == "" && last >= 0 {
		if ambiguous.MatchString(text) {
			return "", fmt.Errorf("is ambiguous: %q may group thousands or start the decimals; "+
				"give the decimal mark (--decimal . or --decimal ,)", text[last:last+1])
		}
		if mark = text[last : last+1]; strings.Count(text, mark) > 1 {
			mark = ""
		}
	}
	whole, fraction := text, ""
	if mark != "" {
		whole, fraction, _ = strings.Cut(text, mark)
	}
	whole = strings.NewReplacer(",", "_", ".", "_", " ", "_", "'", "_", "’", "_").Replace(whole)
	if whole == "" && fraction != "" {
		whole = "0"
	}
	if !grouped.MatchString(whole) || fraction != record.Digits(fraction) {
		return "", cmp.Or(record.CheckIntact(text), errors.New("is not an amount"))
	}
	return strings.TrimSuffix(record.Digits(whole)+"."+fraction, "."), nil
}
