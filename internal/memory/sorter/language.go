package sorter

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"memoryguard/internal/text/plaintext"
)

// The commonest words of English, and of other languages in the Latin alphabet, less those that they share.
var (
	englishWords = plaintext.Set(`the of and to is are were be been it its that this these those with from for on at by as or not but
		if you your we our they their them he she his her him my has have had does did can could should would must about after
		before when what which who there than then all any each every some more most out up into over now new only just please`)
	foreignWords = plaintext.Set(`der die das den dem des und ist sind nicht ein eine einen wir ich sie ihr ihre bitte mit von zu zum zur
		auf aus bei nach wird wurde werden haben hat sich auch nur noch jetzt oder aber kein keine mehr im vom ab neue neu
		le la les une du et est sont nous vous il elle dans pour avec sur pas que qui au aux ce cette votre notre de
		el los las una del es por para su sus se lo ya pero como nuestro nuestra en
		di che della sono gli dei nel alla ha os um uma em da dos foi
		het een van niet zijn wij voor naar ons onze och att som har inte det ett og ikke til
		nie jest oraz dla je na ve bir bu ile yang dan untuk dengan ini kami`)
	englishEndings = []string{"ed", "ing", "ly", "ght", "ness", "ful", "ay", "ays", "ow", "ows", "th"}
)

// In a text with this many uncapitalised words, English shows itself.
const (
	tellingSentence = 8
	tellingText     = 5
)

// english reports whether every sentence can be taken for English. In doubt it is false.
func english(sentences []string) bool {
	var whole tongue
	for _, sentence := range sentences {
		t := tongueOf(sentence)
		if t.foreign > t.english || t.english+t.endings == 0 && t.small >= tellingSentence {
			return false
		}
		whole.english += t.english + t.endings
		whole.small += t.small
	}
	return whole.english > 0 || whole.small < tellingText
}

// tongue counts the words of a sentence that point to a language, and those that are not capitalised.
type tongue struct{ english, endings, foreign, small int }

func tongueOf(sentence string) (t tongue) {
	// Words inside an address or a path belong to no language.
	for i, field := range strings.Fields(sentence) {
		word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) })
		first, _ := utf8.DecodeRuneInString(word)
		lower := strings.ToLower(word)
		switch {
		case strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }):
			t.foreign += 1 + utf8.RuneCountInString(word)/4
			continue
		case word == "" || strings.ContainsAny(word, "./@_") || i > 0 && unicode.IsUpper(first):
			continue
		case englishWords[lower]:
			t.english++
		case foreignWords[lower], unicode.IsLower(first) && strings.ContainsFunc(word, accented):
			t.foreign++
		case hasEnglishEnding(lower):
			t.endings++
		}
		t.small++
	}
	return t
}

func accented(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }

func hasEnglishEnding(word string) bool {
	for _, ending := range englishEndings {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}
