package record

import "regexp"

var (
	headOfficeBIC = regexp.MustCompile(`^([A-Z]{6}[A-Z0-9]{2})XXX$`)
	// A sort code or a BSB has six digits, and an ABA number nine.
	joinable = regexp.MustCompile(`^(?:[0-9]{6} [0-9]{6,9}|[0-9]{9} [0-9]{4,17})$`)
)

// compactRouting is a routing code as it is compared. A BIC of eight characters means its branch XXX.
func compactRouting(text string) string { return headOfficeBIC.ReplaceAllString(compact(text), "$1") }

// Joined is a canonical account as one number, with its routing code in front, as Xero keeps it.
// It is "" unless the code has a length that says where it ends.
func (v Value) Joined() string {
	if !joinable.MatchString(v.Routing+" "+v.Text) || len(v.Routing) == abaDigits && !isABA(v.Routing) {
		return ""
	}
	return v.Routing + v.Text
}

const abaDigits = 9

func isABA(code string) bool {
	sum := 0
	for i, digit := range code {
		sum += int(digit-'0') * [3]int{3, 7, 1}[i%3]
	}
	return sum%10 == 0
}
