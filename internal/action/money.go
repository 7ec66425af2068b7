package action

import (
	"strings"

	"github.com/shopspring/decimal"

	"memoryguard/internal/action/record"
	"memoryguard/internal/text/phrase"
)

// Money is an amount with its digits grouped and its currency's decimals, as in "EUR 10,200.00".
func Money(amount, currency string) string {
	plain, err := record.Amount.Canonical(amount, "")
	if err != nil {
		return strings.TrimSpace(currency + " " + amount)
	}
	code := strings.ToUpper(currency)
	digits, _ := record.MinorDigits(code)
	_, fraction, _ := strings.Cut(plain, ".")
	if fraction += strings.Repeat("0", max(0, digits-len(fraction))); fraction != "" {
		fraction = "." + fraction
	}
	return strings.TrimSpace(code + " " + phrase.Number(int(decimal.RequireFromString(plain).IntPart())) + fraction)
}
