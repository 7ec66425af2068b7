package sensitive

import "strings"

// ibanAt reads an IBAN by its shape. The check digits are not tested: a lie need not add up.
func ibanAt(s string, start int) Value {
	if !isLetter(at(s, start+1)) || !isDigit(at(s, start+2)) || !isDigit(at(s, start+3)) {
		return Value{}
	}
	want := IBANLength(strings.ToUpper(s[start : start+2]))
	if want == 0 && (!isUpper(s[start]) || !isUpper(s[start+1]) || cueBefore(s, start) == otherCue) {
		return Value{}
	}
	if whole := ibanOfLength(s, start, want); whole.Kind != "" {
		return whole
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

// ibanOfLength reads an IBAN that a line end or emphasis breaks up. The pieces belong together
// if they are its usual groups of four, or if its check digits hold.
func ibanOfLength(s string, start, want int) Value {
	const longestBreak = 12
	var compact []byte
	end, gap, inFours := start, 0, true
	for ; end < len(s) && len(compact) < want && gap <= longestBreak; end++ {
		switch {
		case isAlnum(s[end]):
			inFours = inFours && (len(compact) == 0 || (gap > 0) == (len(compact)%4 == 0))
			compact, gap = append(compact, s[end]), 0
		case oneOf(s[end], " \t\r\n>*_`"):
			gap++
		default:
			return Value{}
		}
	}
	iban := strings.ToUpper(string(compact))
	if want == 0 || len(iban) < want || isAlnum(at(s, end)) || countDigits(iban) < 10 {
		return Value{}
	}
	if (!inFours || !isDigit(iban[want-1])) && !ChecksumHolds(iban) {
		return Value{}
	}
	return Value{Account, iban, start, end}
}

var ibanLengths = func() map[string]int {
	lengths := map[string]int{}
	for length, countries := range map[int]string{
		15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK",
		21: "CH HR LI LV", 22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL",
		24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "LY PT ST", 26: "IS TR", 27: "BI DJ FR GR IT MC MR SM",
		28: "AL AZ BY CY DO GT HN HU LB NI PL SV", 29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
	} {
		for country := range strings.FieldsSeq(countries) {
			lengths[country] = length
		}
	}
	return lengths
}()

// IBANLength is the length of a country's IBANs, or 0 if it has none.
func IBANLength(country string) int { return ibanLengths[country] }

// ChecksumHolds tests the check digits of a canonical IBAN.
func ChecksumHolds(iban string) bool {
	remainder := 0
	for _, c := range iban[4:] + iban[:4] {
		if c >= 'A' {
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		} else {
			remainder = (remainder*10 + int(c-'0')) % 97
		}
	}
	return remainder == 1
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
