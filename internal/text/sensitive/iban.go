package sensitive

import "strings"

// ibanAt reads an IBAN by its shape. The check digits are not tested: a lie need not add up.
func ibanAt(s string, start int) Value {
	if !isLetter(at(s, start+1)) || !isDigit(at(s, start+2)) || !isDigit(at(s, start+3)) {
		return Value{}
	}
	want := ibanLengths[strings.ToUpper(s[start:start+2])]
	if want == 0 && (!isUpper(s[start]) || !isUpper(s[start+1]) || cueBefore(s, start) == otherCue) {
		return Value{}
	}
	var best Value
	length := 0
	for i := start; length < maxAccountLength && length != want || length == 0; {
		end := i
		for end < len(s) && isAlnum(s[end]) && end-i <= maxAccountLength {
			end++
		}
		digits := countDigits(s[i:end])
		if end == i || digits == 0 && length > 8 && (length+end-i != want || !isUpper(s[end-1])) {
			break
		}
		if length += end - i; length >= 15 && length <= maxAccountLength && countDigits(s[start:end]) >= 10 {
			best = Value{Kind: Account, Start: start, End: end}
		}
		if i = end + gapAt(s, end); i == end && oneOf(at(s, end), "-.") {
			i++
		}
	}
	if best.Kind != "" {
		best.Canonical, _ = canonicalAccount(s[start:best.End])
	}
	return best
}

// ibanLengths lets an IBAN end where it should when a number follows it.
var ibanLengths = map[string]int{
	"AE": 23, "AT": 20, "BE": 16, "BG": 22, "BR": 29, "CH": 21, "CY": 28, "CZ": 24, "DE": 22, "DK": 18, "EE": 20, "ES": 24, "FI": 18,
	"FR": 27, "GB": 22, "GR": 27, "HR": 21, "HU": 28, "IE": 22, "IL": 23, "IS": 26, "IT": 27, "LI": 21, "LT": 20, "LU": 20, "LV": 21,
	"MT": 31, "NL": 18, "NO": 15, "PK": 24, "PL": 28, "PT": 25, "RO": 24, "SA": 24, "SE": 24, "SI": 19, "SK": 24, "TR": 26, "UA": 29,
}

func canonicalAccount(s string) (string, bool) {
	out := make([]byte, 0, len(s))
	for _, r := range s {
		switch {
		case r < 0x80 && isAlnum(byte(r)):
			out = append(out, byte(r))
		case !strings.ContainsRune(" \t\n-./_·•", r):
			return "", false
		}
	}
	if len(out) > maxAccountLength || countDigits(string(out)) < 4 {
		return "", false
	}
	return strings.ToUpper(string(out)), true
}
