package gate

import (
	"strings"

	"memoryguard/internal/action/record"
)

// mostDigits is the decimals that any amount may have.
const mostDigits = 6

// minorDigits is a currency's decimals. A policy adds a currency by declaring it, or by giving it a limit.
func (p *Policy) minorDigits(k *kind, code string) (digits int, known bool) {
	if digits, known = p.doc.Currencies[code]; known {
		return digits, true
	}
	if digits, known = record.MinorDigits(code); known {
		return digits, true
	}
	for _, c := range k.Checks {
		known = known || c.Max[code] != ""
	}
	return mostDigits, known
}

// checkMoney refuses a currency that does not exist, and an amount finer than its smallest unit.
func (r *Request) checkMoney(it item) {
	seen := map[[2]string]bool{}
	for _, c := range r.kind.Checks {
		amount, currency := it.one(c.Amount), it.one(c.Currency)
		if currency.raw == "" || seen[[2]string{c.Amount, c.Currency}] {
			continue
		}
		seen[[2]string{c.Amount, c.Currency}] = true
		_, decimals, _ := strings.Cut(amount.canonical, ".")
		switch digits, known := r.policy.minorDigits(r.kind, currency.canonical); {
		case !known:
			r.fault(codeInvalidField, currency.path, "%s is not a currency of ISO 4217", currency.canonical)
		case len(decimals) > digits:
			r.fault(codeInvalidField, amount.path, "%s has more decimals than the %d that %s has",
				amount.canonical, digits, currency.canonical)
		}
	}
}
