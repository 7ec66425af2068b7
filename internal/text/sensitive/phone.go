package sensitive

import "strings"

// phoneAt reads a number that starts with + or with an area code in brackets.
func phoneAt(s string, start int) Value {
	if !isDigit(at(s, start+1)) || isAlnum(at(s, start-1)) {
		return Value{}
	}
	if s[start] == '(' && at(s, start+4) != ')' && (at(s, start+5) != ')' || s[start+1] != '0') {
		return Value{}
	}
	end, digits := start, 0
	for i := start + 1; i < len(s) && i-end <= 3 && digits <= 15; i++ {
		if isDigit(s[i]) {
			end, digits = i+1, digits+1
		} else if !oneOf(s[i], " -.()") || s[i] == '.' && !isDigit(at(s, i+1)) || s[i] == ' ' && digits >= 11 && !longGroup(s, i+1, digits) {
			break
		}
	}
	canonical, ok := canonicalPhone(s[start:end])
	if !ok || digits < 9 || isLetter(at(s, end)) && s[end] != 'x' {
		return Value{}
	}
	return Value{Phone, canonical, start, end}
}

// longGroup reports whether the digits at s[i] can still belong to a phone number that has so many already.
func longGroup(s string, i, digits int) bool {
	end := chunkEnd(s[:min(len(s), i+16)], i)
	return end-i >= 2 && digits+end-i <= 13 && !unitAfter(s, end)
}

// canonicalPhone is E.164 when the country is given, else the digits as dialled.
func canonicalPhone(s string) (string, bool) {
	if strings.Trim(s, "0123456789 -.()/+") != "" || strings.LastIndexByte(s, '+') > 1 {
		return "", false
	}
	digits := digitsOf(strings.Replace(s, "(0)", "", 1))
	ok := len(digits) >= 7 && len(digits) <= 15
	if rest, dialled := strings.CutPrefix(digits, "00"); dialled || strings.Contains(s, "+") {
		digits = "+" + rest
	}
	return digits, ok
}
