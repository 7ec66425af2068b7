package sensitive

import (
	"strings"

	"memoryguard/internal/text/plaintext"
)

const (
	maxAccountLength = 34 // an IBAN's
	minCuedDigits    = 6  // after "account"
	minBareDigits    = 10 // with nothing to say what the number is
)

// cue is what the words before a number say that it is.
type cue int

const (
	noCue cue = iota
	accountCue
	phoneCue
	otherCue
)

var (
	accountWords = plaintext.Set(`account accounts acct acc ac a/c iban routing aba card bank beneficiary payee konto kontonummer cuenta compte conta conto rekening accountnumber`)
	phoneWords   = plaintext.Set(`phone telephone tel mobile cell call fax sms whatsapp text ph dial phones phonenumber`)
	otherWords   = plaintext.Set(`invoice invoices inv order po ref reference ticket case tracking isbn serial version build commit id receipt
		timestamp time date created updated amount total balance size bytes confirmation transaction txn utr sku usd eur gbp inr rs`)
	fillerWords = plaintext.Set(`number no num nr is was now new to at on the our their my me us its as of code s`)
	unitWords   = plaintext.Set(`usd eur gbp inr dollars euros rupees pounds bytes days items units times am pm january february march april may june july
		august september october november december jan feb mar apr jun jul aug sep sept oct nov dec`)
)

// cueBefore reads back from s[i] over a few filler words.
func cueBefore(s string, i int) cue {
	floor := max(0, i-48)
	for range 5 {
		for i > floor && !isLetter(s[i-1]) {
			if isDigit(s[i-1]) {
				return noCue
			}
			i--
		}
		end := i
		for i > floor && (isLetter(s[i-1]) || s[i-1] == '/') {
			i--
		}
		switch word := strings.ToLower(s[i:end]); {
		case accountWords[word]:
			return accountCue
		case phoneWords[word]:
			return phoneCue
		case otherWords[word]:
			if word == "id" && strings.HasSuffix(strings.ToLower(s[floor:max(floor, i-1)]), "account") {
				return accountCue
			}
			return otherCue
		case !fillerWords[word]:
			return noCue
		}
	}
	return noCue
}

// numberAt reads a number written in groups, and decides from its shape and the words before it what it is.
func numberAt(s string, start int) (v Value, next int) {
	end := chunkEnd(s, start)
	if notAnAccount(s, start, end) {
		return Value{}, end
	}
	for last := start; countDigits(s[last:end]) < 8 && end-start < 4*maxAccountLength; {
		from := end + max(gapAt(s, end), wrapAt(s, start, last, end))
		if from == end || !isDigit(at(s, from)) {
			break
		}
		to := chunkEnd(s, from)
		if notAnAccount(s, from, to) || unitAfter(s, to) && countDigits(s[start:end]) >= minBareDigits || countDigits(s[start:end]) >= minBareDigits && to-from > 9 {
			break
		}
		if countDigits(s[start:end]) >= minBareDigits && to-from < 3 && end-last > 2 && at(s, to) == ' ' && isLetter(at(s, to+1)) {
			break // a count that follows the number: "… 3381 2 weeks ago"
		}
		last, end = from, to
	}
	if end-start < minCuedDigits {
		return Value{}, end
	}
	raw := s[start:end]
	if isIPv4(raw) && cueBefore(s, start) != accountCue {
		return Value{Host, raw, start, end}, end
	}
	digits := digitsOf(raw)
	kind := classify(raw, digits, cueBefore(s, start))
	if kind == "" || kind == Account && currencyBefore(s, start) {
		return Value{}, end
	}
	if kind == Phone {
		digits, _ = canonicalPhone(digits)
	}
	return Value{kind, digits, start, end}, end
}

func classify(raw, digits string, said cue) Kind {
	n := len(digits)
	northAmerican := n == 10 && len(raw) == 12 && !isDigit(raw[3]) && !isDigit(raw[7])
	unixTime := (n == 10 || n == 13) && len(raw) == n && raw[0] == '1' && raw[1] >= '4'
	switch {
	case n > maxAccountLength || n < minCuedDigits || said == otherCue:
		return ""
	case said == accountCue:
		return Account
	case said == phoneCue && n >= 7 && n <= 15, northAmerican:
		return Phone
	case n < minBareDigits || unixTime:
		return ""
	}
	return Account
}

// digitLike maps the letters that pass for digits inside a number.
var digitLike = [256]byte{'O': '0', 'o': '0', 'l': '1', 'I': '1'}

// chunkEnd is the end of the digits at s[i] and of those joined to them without a space.
func chunkEnd(s string, i int) int {
	for {
		switch c := at(s, i); {
		case isDigit(c), digitLike[c] != 0 && (isDigit(at(s, i+1)) || isDigit(at(s, i-1)) && isDigit(at(s, i-2)) && !isLetter(at(s, i+1))):
			i++
		case oneOf(c, "-./_") && isDigit(at(s, i+1)):
			i++
		default:
			return i
		}
	}
}

// gapAt is the size of the spacing at s[i] that may stand between two groups of one number.
func gapAt(s string, i int) int {
	for _, gap := range []string{" - ", " . ", " / ", " · ", "·", "•", "--", "-\n", "- ", " -", "   ", "  ", " ", "\t"} {
		if strings.HasPrefix(s[i:], gap) {
			return len(gap)
		}
	}
	return 0
}

// wrapAt is the size of the line end at s[end], with the next line's quote marks, if a mail client put it into the account
// that begins at start: the line is full, and the group s[last:end] is followed by one of its own size.
func wrapAt(s string, start, last, end int) int {
	const fullLine = 56
	rest, broken := strings.CutPrefix(strings.TrimLeft(s[end:min(len(s), end+24)], " \r"), "\n")
	if !broken || end < fullLine || strings.Contains(s[end-fullLine:end], "\n") {
		return 0
	}
	from := min(len(s), end+24) - len(strings.TrimLeft(rest, "> "))
	if size := end - last; size < 3 || size > 5 || chunkEnd(s, from)-from != size || cueBefore(s, start) != accountCue {
		return 0
	}
	return from - end
}

// notAnAccount knows dates, times, amounts and parts of identifiers.
func notAnAccount(s string, start, end int) bool {
	before, after := at(s, start-1), at(s, end)
	switch {
	case isLetter(after), after == '%', oneOf(after, "-_") && isAlnum(at(s, end+1)):
		return true
	case oneOf(before, "-_/") && isAlnum(at(s, start-2)):
		return cueBefore(s, start) != accountCue
	case after == ':' && isDigit(at(s, end+1)):
		return !isIPv4(s[start:end])
	case after == ',' && isDigit(at(s, end+1)) && end-start <= 3, oneOf(before, ",:") && isDigit(at(s, start-2)) && end-start <= 6:
		return true
	}
	chunk := s[start:end]
	if dot := strings.IndexByte(chunk, '.'); dot > 0 && countDigits(chunk) == len(chunk)-1 {
		return len(chunk)-dot <= 3 || cueBefore(s, start) != accountCue // a decimal fraction
	}
	return isDate(chunk)
}

func isDate(chunk string) bool {
	if len(chunk) < 6 || len(chunk) > 21 {
		return false
	}
	parts := strings.FieldsFunc(chunk, func(r rune) bool { return r < '0' || r > '9' })
	year := func(p string) bool { return len(p) == 4 && (p[:2] == "19" || p[:2] == "20") }
	small := func(p string) bool { return len(p) == 1 || len(p) == 2 && p <= "31" }
	if len(parts) == 2 {
		return year(parts[0]) && year(parts[1])
	}
	return (len(parts) == 3 || len(parts) == 6) && small(parts[1]) && (year(parts[0]) && small(parts[2]) || small(parts[0]) && year(parts[2]))
}

func isIPv4(s string) bool {
	if strings.Count(s, ".") != 3 || countDigits(s) != len(s)-3 {
		return false
	}
	for part := range strings.SplitSeq(s, ".") {
		if part == "" || len(part) > 3 || len(part) == 3 && part > "255" {
			return false
		}
	}
	return true
}

func currencyBefore(s string, i int) bool {
	before := strings.TrimSuffix(s[:i], " ")
	for _, sign := range []string{"$", "€", "£", "₹", "¥"} {
		if strings.HasSuffix(before, sign) {
			return true
		}
	}
	return false
}

func unitAfter(s string, i int) bool {
	return at(s, i) == ' ' && unitWords[strings.ToLower(s[i+1:letterEnd(s[:min(len(s), i+12)], i+1)])]
}

func digitsOf(raw string) string {
	digits := make([]byte, 0, len(raw))
	for i := range len(raw) {
		if isDigit(raw[i]) {
			digits = append(digits, raw[i])
		} else if d := digitLike[raw[i]]; d != 0 {
			digits = append(digits, d)
		}
	}
	return string(digits)
}
