package sorter

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"memoryguard/internal/text/plaintext"
)

var calendar = plaintext.Set(`january february march april may june july august september october november december mrs`)

// name is a capitalised word.
type name struct {
	plaintext.Span
	key string
	// opens is true of the first word of a line or a sentence, which has a capital whatever it is.
	opens bool
	// leads is true if the next word has a capital too.
	leads bool
}

func namesIn(sentence string) iter.Seq[name] {
	return func(yield func(name) bool) {
		done := 0
		for span := range plaintext.Words(sentence) {
			word := sentence[span.Start:span.End]
			first, _ := utf8.DecodeRuneInString(word)
			next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(sentence[span.End:], " "))
			opens := done == 0 || strings.ContainsAny(sentence[done:span.Start], "\n:\"")
			n := name{span, plaintext.Fold(word), opens, unicode.IsUpper(next)}
			done = span.End
			common := englishWords[n.key] || calendar[n.key] || weekday(token{word: n.key})
			if unicode.IsUpper(first) && len(word) > 2 && word != strings.ToUpper(word) && !common && !yield(n) {
				return
			}
		}
	}
}

// withoutNames drops the names for which drop is true, unless they are most of the sentence.
func withoutNames(sentence string, drop func(name) bool) string {
	var kept strings.Builder
	done := 0
	for n := range namesIn(sentence) {
		if drop(n) {
			kept.WriteString(sentence[done:n.Start])
			done = n.End
		}
	}
	kept.WriteString(sentence[done:])
	if 2*kept.Len() < len(sentence) {
		return sentence
	}
	return kept.String()
}
