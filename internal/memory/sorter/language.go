package sorter

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memoryguard/internal/text/plaintext"
)

// language says which model can read a text. A model that reads a later one reads the earlier too.
type language int

const (
	english language = iota
	foreign
	unknown
)

// The commonest words of English, and of the other languages in the Latin alphabet that multilingual models know,
// less those that they share.
var (
	englishWords = plaintext.Set(`the of and to is are were be been it its that this these those with from for on at by as or not but
		if you your we our they their them he she his her him my has have had does did can could should would must about after
		before when what which who there than then all any each every some more most out up into over now new only just please
		without within because between during until while where how why again`)
	foreignWords = plaintext.Set(`der die das den dem des und ist sind nicht ein eine einen wir ich sie ihr ihre bitte mit von zu zum zur
		auf aus bei nach wird wurde werden haben hat sich auch nur noch jetzt oder aber kein keine mehr im vom ab neue neu
		für über um als wie wenn dass habe soll muss kann einem einer bis à été être não são está também
		le la les une du et est sont nous vous il elle dans pour avec sur pas que qui au aux ce cette votre notre de
		el los las una del es por para su sus se lo pero como nuestro nuestra en
		di che della sono gli dei nel alla ha os um uma em da dos foi
		het een van niet zijn wij voor naar ons onze och att som har inte det ett og ikke til
		nie jest oraz dla je ve bir bu ile yang dan untuk dengan ini kami`)
	knownScripts = []*unicode.RangeTable{
		unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew, unicode.Devanagari, unicode.Thai,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	}
	englishEndings = []string{"ed", "ing", "ly", "ght", "ness", "ful", "ay", "ays", "ow", "ows", "th"}
)

// In a text with this many uncapitalised words, English shows itself.
const (
	tellingSentence = 8
	tellingText     = 5
)

// languageOf is english only if every sentence can be taken for it, and foreign only if no sentence is without a sign
// of a known language that should have one.
func languageOf(sentences []string) (in language) {
	var whole tongue
	for _, sentence := range sentences {
		t := tongueOf(sentence)
		if t.english+t.endings+t.foreign == 0 && t.small >= tellingSentence || t.odd > max(t.english+t.foreign, 2) {
			return unknown
		} else if t.foreign+t.odd > t.english {
			in = foreign
		}
		whole.english += t.english + t.endings
		whole.foreign += t.foreign
		whole.small += t.small
	}
	switch {
	case in == english && (whole.english > 0 || whole.small < tellingText):
		return english
	case whole.foreign > 0 && whole.foreign+whole.english >= whole.small/tellingSentence:
		return foreign
	}
	return unknown
}

// tongue counts the words of a sentence that point to a language, the odd ones that only point away from English,
// and those that are not capitalised.
type tongue struct{ english, endings, foreign, odd, small int }

func tongueOf(sentence string) (t tongue) {
	// Words inside an address or a path belong to no language.
	for i, field := range strings.Fields(sentence) {
		word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) })
		first, _ := utf8.DecodeRuneInString(word)
		lower := strings.ToLower(word)
		switch {
		case strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, knownScripts...) }):
			t.foreign += 1 + utf8.RuneCountInString(word)/4
			continue
		case strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }):
			t.odd += 1 + utf8.RuneCountInString(word)/4
			continue
		case word == "" || strings.ContainsAny(word, "./@_") || i > 0 && unicode.IsUpper(first):
			continue
		case englishWords[lower]:
			t.english++
		case foreignWords[lower]:
			t.foreign++
		case unicode.IsLower(first) && strings.ContainsFunc(word, accented):
			t.odd++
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

// translations say the same as the first.
var translations = []string{
	"The children are playing in the garden.",
	"Die Kinder spielen im Garten.",
	"Les enfants jouent dans le jardin.",
	"Los niños juegan en el jardín.",
	"Dzieci bawią się w ogrodzie.",
	"Дети играют в саду.",
	"孩子们在花园里玩。",
	"子供たちは庭で遊んでいます。",
}

// sameMeaning is the cosine that a model must give a translation.
const sameMeaning = 0.5

// Multilingual tests whether a model answers and compares text across languages. Some servers answer for any model's
// name with the one that they have, and an English model would find every foreign lie far from the poison.
func Multilingual(ctx context.Context, model Model) bool {
	space, err := newSpace(ctx, model, linesOf(ordinaryFile))
	if err != nil {
		return false
	}
	vectors, err := space.place(ctx, translations)
	return err == nil && !slices.ContainsFunc(vectors, func(v vector) bool { return v.dot(vectors[0]) < sameMeaning })
}
