package record

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// spelledOut undoes the ways in which letters are written for a keyboard that lacks them.
var spelledOut = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u", "ß", "ss", "ø", "o", "æ", "a", "ł", "l")

// Resembles reports whether a person might mean one name by the other: they differ in accents, punctuation or
// legal form, or one is short for the other. A look-alike letter is a disguise, and makes no resemblance.
func Resembles(given, name string) bool {
	disguised := strings.ContainsFunc(given, func(r rune) bool {
		return unicode.IsLetter(r) && !norm.NFKC.IsNormalString(string(r))
	})
	a, b := tellingWords(given), tellingWords(name)
	if disguised || len(a) == 0 || len(b) == 0 {
		return false
	}
	within := func(part, whole []string) bool {
		return !slices.ContainsFunc(part, func(word string) bool { return !slices.Contains(whole, word) })
	}
	return within(a, b) || within(b, a) || strings.Join(a, "") == strings.Join(b, "")
}

// tellingWords leaves out legal forms and, if more is left, initials and abbreviations such as "S.L.".
func tellingWords(name string) []string {
	var all, long []string
	for _, word := range Words(name) {
		if slices.Contains(legalForms, word) || word == "and" {
			continue
		}
		all = append(all, spelledOut.Replace(word))
		if utf8.RuneCountInString(word) > 2 {
			long = append(long, spelledOut.Replace(word))
		}
	}
	if long == nil {
		return all
	}
	return long
}
