package console

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"memoryguard/internal/action"
	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/text/phrase"
)

// showDecisions lists the decision log or, given a format, downloads all that the filters let through.
func showDecisions(v *visit) {
	pairs := v.filters("party", "bank", "kind", "verdict", "state", "code", "incident")
	pairs = append(pairs, "since", v.midnight("since", 0), "until", v.midnight("until", 1))
	if format := v.query("format"); format != "" {
		pairs = append(pairs, "format", format, "limit", "", "cursor", "")
		if reply := v.do(http.MethodGet, with(v.mirror()+"/export", pairs...), nil); v.err == nil {
			for _, name := range []string{"Content-Type", "Content-Disposition"} {
				v.w.Header().Set(name, reply.Header.Get(name))
			}
			v.page = ""
			_, _ = v.w.Write(reply.Body)
		}
		return
	}
	if since, until := v.query("since"), v.query("until"); until != "" && until < since {
		v.hint("until", "This is before the first day.")
	}
	v.load("list", with(v.mirror(), pairs...))
}

// midnight is the start of the day that a filter gives, or of a later one, or "" if it gives none.
func (v *visit) midnight(filter string, daysLater int) string {
	if v.query(filter) == "" {
		return ""
	}
	day, err := time.Parse(time.DateOnly, v.query(filter))
	if err != nil {
		v.err = cmp.Or(v.err, fault.Invalid("give a date as in 2026-11-30"))
	}
	return day.AddDate(0, 0, daysLater).Format(time.RFC3339)
}

func showAction(v *visit) {
	v.load("action", v.mirror())
	// A reason may name an action of another bank, since the books are shared.
	banks := object{}
	for _, other := range v.load("brief", v.mirror()+"/brief").Get("others.#.action").Array() {
		banks[other.Get("id").Str] = other.Get("bank").Str
	}
	v.data["banks"] = banks
}

func money(amount, currency any) string { return action.Money(text(amount), text(currency)) }

// sums is the API's totals by currency, as in "EUR 10.00 + GBP 5.00".
func sums(totals object) string {
	var parts []string
	for _, currency := range slices.Sorted(maps.Keys(totals)) {
		parts = append(parts, money(totals[currency], currency))
	}
	return strings.Join(parts, " + ")
}

// gist is whom a payment's fields pay, and how much in all. It is "" for any other action.
func gist(fields any) string {
	given, _ := fields.(object)
	payees, _ := given["payees"].([]any)
	var names []string
	totals := object{}
	for _, entry := range payees {
		payee, _ := entry.(object)
		amount, err := record.Amount.Canonical(text(payee["amount"]), "")
		if err != nil {
			return ""
		}
		currency := strings.ToUpper(text(payee["currency"]))
		sum, _ := decimal.NewFromString(text(totals[currency]))
		totals[currency] = sum.Add(decimal.RequireFromString(amount)).String()
		names = append(names, text(payee["vendor"]))
	}
	switch names = record.Union(names); len(names) {
	case 0:
		return ""
	case 1:
		return sums(totals) + " to " + names[0]
	}
	return sums(totals) + " to " + phrase.Count(len(names), "vendor")
}
