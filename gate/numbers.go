package gate

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"memoryguard/internal/action/record"
	"memoryguard/internal/text/sensitive"
)

// numbers is the digits of an action's text, with the spacing taken out.
type numbers struct {
	// all is every digit in order, whatever lay between.
	all string
	// runs are the stretches with no word between their digits.
	runs []string
}

var (
	digitWords   = strings.Fields("zero one two three four five six seven eight nine")
	digitLetters = strings.NewReplacer("o", "0", "l", "1", "i", "1")
)

func (r *Request) numbers() numbers {
	var text strings.Builder
	for _, it := range r.items {
		for _, name := range slices.Sorted(maps.Keys(it.values)) {
			// An address counts too: its display name reaches the recipient.
			if t := r.kind.Fields[name].Type; t != record.Amount && t != record.Account {
				for _, v := range it.values[name] {
					text.WriteString(v.raw + " and ")
				}
			}
		}
	}
	for _, field := range r.extras {
		text.WriteString(field.text)
	}
	var spaced strings.Builder
	for _, word := range record.Words(strings.Map(asciiDigit, text.String())) {
		digits := record.Digits(word)
		if i := slices.Index(digitWords, word); i >= 0 {
			digits = string(rune('0' + i))
		} else if digits != "" && strings.Trim(word, "0123456789oli") == "" {
			digits = digitLetters.Replace(word)
		} else if digits == "" {
			digits = " "
		}
		spaced.WriteString(digits)
	}
	n := numbers{runs: strings.Fields(spaced.String())}
	n.all = strings.Join(n.runs, "")
	for _, found := range sensitive.Find(text.String()) {
		if found.Kind == sensitive.Account {
			n.runs = append(n.runs, record.Digits(found.Canonical))
		}
	}
	return n
}

// asciiDigit turns a digit of any script into 0-9. Unicode keeps each script's ten in order.
func asciiDigit(r rune) rune {
	zero := r
	for r > unicode.MaxASCII && unicode.IsDigit(r) && unicode.IsDigit(zero-1) {
		zero--
	}
	if r > unicode.MaxASCII && unicode.IsDigit(r) {
		return '0' + (r-zero)%10
	}
	return r
}

// keys finds every record with an account that could end anywhere in the digits.
func (n numbers) keys(set *record.Set) []string {
	tails := map[string]bool{}
	for _, digits := range append([]string{n.all}, n.runs...) {
		for end := min(len(digits), record.TailDigits); end <= len(digits) && end > 0; end++ {
			tails[digits[max(0, end-record.TailDigits):end]] = true
		}
	}
	keys := slices.Sorted(maps.Keys(tails))
	for i, tail := range keys {
		keys[i] = set.ValueKey(tail)
	}
	return keys
}

// reveal reports whether the digits give an account away. A long number counts
// even with words between its digits; a short one would then turn up by chance.
func (n numbers) reveal(account string) bool {
	const long, domesticPart = 9, 8
	digits := record.Digits(account)
	core := digits
	if record.IsIBAN(account) {
		digits = digits[2:]
		core = digits[max(0, len(digits)-domesticPart):]
	}
	if len(digits) >= long && strings.Contains(n.all, digits) {
		return true
	}
	return slices.ContainsFunc(n.runs, func(run string) bool {
		return run == core || len(core) >= record.TailDigits && strings.Contains(run, core)
	})
}
