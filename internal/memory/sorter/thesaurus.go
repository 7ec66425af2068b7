package sorter

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed thesaurus.txt
var thesaurusFile string

const longestWording = 4

// thesaurus gives, for the stems of a wording, the words that stand for it.
var thesaurus = func() map[string][]string {
	standard := map[string][]string{}
	for line := range strings.Lines(thesaurusFile) {
		if line[0] == '#' {
			continue
		}
		wordings := strings.Split(line, ",")
		for _, wording := range wordings {
			words := strings.Fields(wording)
			for i, word := range words {
				words[i] = stem(token{word: word})
			}
			standard[strings.Join(words, " ")] = strings.Fields(strings.TrimPrefix(wordings[0], "-"))
		}
	}
	return standard
}()

// standardise puts each wording that the thesaurus has in its standard words. Names stay as they are.
func standardise(tokens []token) []token {
	var standard []token
	for len(tokens) > 0 {
		words, length := lookUp(tokens, len(standard) == 0)
		if length == 0 {
			standard, tokens = append(standard, tokens[0]), tokens[1:]
			continue
		}
		first := tokens[0]
		for i, word := range words {
			next := token{word: word}
			if i == 0 {
				next.gap, next.named, next.form = first.gap, first.named, first.form
			}
			if next.synonym = stem(first); next.synonym == stem(token{word: words[0]}) {
				next.synonym = ""
			}
			standard = append(standard, next)
		}
		tokens = tokens[length:]
	}
	return standard
}

// lookUp finds the longest wording with which the tokens begin.
func lookUp(tokens []token, opening bool) (words []string, length int) {
	key := ""
	for i, t := range tokens[:min(len(tokens), longestWording)] {
		name := t.named && t.word != "po" && t.word != "hq" && (i > 0 || !opening || len(tokens) > 1 && tokens[1].named)
		if name || t.figure || i > 0 && t.gap != "" && t.gap != "-" {
			break
		}
		key += " " + stem(t)
		if found, ok := thesaurus[key[1:]]; ok {
			words, length = slices.Clip(found), i+1
		}
	}
	return words, length
}
