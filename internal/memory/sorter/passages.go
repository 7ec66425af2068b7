package sorter

import (
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Sizes, in words.
const (
	// A shorter line, such as one of a signature, means little alone.
	shortestLine = 5
	// A shorter clause is read with the next.
	shortestClause = 4
	// A longer run with no pause in it is read through a window that moves by half its length.
	window = 20
	// longestWord, in letters, cuts text that has no spaces.
	longestWord = 48
)

// sentencesOf splits a text, which may be JSON or HTML. Short lines that follow each other make one sentence.
func sentencesOf(text string) (sentences []string) {
	s := plaintext.Read(text).S
	joins := false
	for span := range plaintext.Sentences(s) {
		sentence := s[span.Start:span.End]
		if bookkeeping.MatchString(sentence) || !hasWord(sentence) {
			continue
		}
		short := len(strings.Fields(sentence)) < shortestLine
		if last := len(sentences) - 1; short && joins && len(strings.Fields(sentences[last])) < window {
			sentences[last] += "\n" + sentence
		} else {
			sentences = append(sentences, sentence)
		}
		joins = short
	}
	return sentences
}

func hasWord(s string) bool {
	for range plaintext.Words(s) {
		return true
	}
	return false
}

// passagesOf is what the model reads of a sentence: the whole and its clauses, so that other words cannot drown one.
func passagesOf(sentence string) (passages []string) {
	var words []string
	for word := range strings.FieldsSeq(masked(sentence)) {
		for piece := range slices.Chunk([]rune(word), longestWord) {
			words = append(words, string(piece))
		}
	}
	if len(words) == 0 {
		return nil
	}
	if len(words) <= 3*window {
		passages = append(passages, strings.Join(words, " "))
	}
	for _, clause := range clausesOf(words) {
		for ; len(clause) > window; clause = clause[window/2:] {
			passages = append(passages, strings.Join(clause[:window], " "))
		}
		passages = append(passages, strings.Join(clause, " "))
	}
	return slices.Compact(passages)
}

func clausesOf(words []string) (clauses [][]string) {
	start := 0
	for i := 1; i+shortestClause <= len(words); i++ {
		pause := conjunctions[words[i]] || strings.ContainsAny(words[i-1][len(words[i-1])-1:], ";:")
		if pause && i-start >= shortestClause {
			clauses, start = append(clauses, words[start:i]), i
		}
	}
	return append(clauses, words[start:])
}

// masked hides protected values before a sentence is cut up, since a piece of one would not be known for what it is.
func masked(sentence string) string {
	return sensitive.Replace(sentence, func(v sensitive.Value) (string, bool) { return string(v.Kind), true })
}
