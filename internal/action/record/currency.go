package record

import "github.com/bojanz/currency"

// MinorDigits is how many decimals a currency of ISO 4217 has. Metals and test codes such as XXX are no currency.
func MinorDigits(code string) (digits int, known bool) {
	count, known := currency.GetDigits(code)
	return int(count), known
}

// IsCurrency reports whether an upper-case code is a currency of ISO 4217.
func IsCurrency(code string) bool {
	_, known := MinorDigits(code)
	return known
}
