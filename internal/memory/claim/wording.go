package claim

import (
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Wordings finds the claimed sentences and names that a sentence repeats with words left out or added. Nil finds none.
type Wordings struct {
	claims []wording
	// byWord gives places in claims.
	byWord map[string][]int
}

type wording struct {
	tombstone ledger.Tombstone
	content
}

// fewestWords is the least that two sentences must share, not counting small words, unless neither has any other.
const fewestWords = 3

var (
	smallWords = plaintext.Set(`a an the this that these those our your their my his her its i we you they he she it us me them is are was were be
		been being am has have had do does did will would shall should can could may must s re ve ll d of to in on at for from by with as and or
		but so if then than also just now please kindly note know fyi hi hello dear btw der die das den dem des ein eine einen ist sind wir sie
		unser unsere und zu von im bitte le la les un une de du et est nous vous el los las y es en longer t`)
	negations = plaintext.Set(`not no never nor cannot don doesn didn isn aren wasn weren hasn haven shouldn wouldn couldn mustn needn
		nicht kein keine nie pas jamais nunca`)
	// A comma inside a figure ends no clause.
	clauseEnd = regexp.MustCompile(`(?i)[,;:]\s|[()—–]|\s(?:-|and|but|so|because|und|aber|et|mais|y|pero)\s`)
)

// NewWordings indexes the sentences and names among the tombstones, if their words have not been purged.
func NewWordings(tombstones []ledger.Tombstone) *Wordings {
	w := &Wordings{byWord: map[string][]int{}}
	for _, tombstone := range tombstones {
		said := contentOf(tombstone.Key, tombstone.Text)
		if kind := Kind(tombstone.Kind); kind == Name && len(said.words) > 0 || kind == Sentence && len(said.words) > 1 {
			for _, word := range said.words {
				w.byWord[word] = append(w.byWord[word], len(w.claims))
			}
			w.claims = append(w.claims, wording{tombstone, said})
		}
	}
	return w
}

// Empty reports whether it can find nothing.
func (w *Wordings) Empty() bool { return w == nil || len(w.claims) == 0 }

// retoldBy gives the claims of which a sentence has all the words, or at least half and no other.
// Another figure makes it a correction, and so does a "not" in a clause that has those words.
func (w *Wordings) retoldBy(sentence parts.Mark) (found []ledger.Tombstone) {
	if w.Empty() {
		return nil
	}
	said := contentOf(sentence.Key, sentence.Words)
	shared := map[int]int{}
	for _, word := range said.words {
		for _, place := range w.byWord[word] {
			shared[place]++
		}
	}
	for place, count := range shared {
		c := w.claims[place]
		hasAll, addsNone := count == len(c.words), count == len(said.words)
		repeats := hasAll && addsNone || count >= fewestWords && (hasAll || addsNone && 2*count >= len(c.words))
		if Kind(c.tombstone.Kind) == Name && hasAll || repeats && c.denies(said.words) == said.denies(c.words) {
			found = append(found, c.tombstone)
		}
	}
	slices.SortFunc(found, func(a, b ledger.Tombstone) int { return strings.Compare(a.Key, b.Key) })
	return found
}

// content is the stems of the words that carry a sentence's meaning, sorted and each once.
type content struct {
	words []string
	// denied are those that stand in a clause with a negation.
	denied []string
}

func (c content) denies(words []string) bool {
	return slices.ContainsFunc(c.denied, func(word string) bool {
		_, found := slices.BinarySearch(words, word)
		return found
	})
}

// contentOf takes the words from a mark's key, which spells each value one way, and the clauses from its text.
func contentOf(key, text string) (c content) {
	_, normalised, _ := strings.Cut(key, ":")
	var negated bool
	if c.words, negated = stemsOf(normalised); !negated {
		return c
	}
	for _, clause := range clauseEnd.Split(plaintext.Read(text).S, -1) {
		if words, negated := stemsOf(sensitive.Normalise(clause)); negated {
			c.denied = append(c.denied, words...)
		}
	}
	return c
}

func stemsOf(normalised string) (words []string, negated bool) {
	for word := range strings.FieldsSeq(contractions.Replace(normalised + " ")) {
		switch {
		case negations[word]:
			negated = true
		case !smallWords[word]:
			words = append(words, plaintext.Stem(word))
		}
	}
	slices.Sort(words)
	return slices.Compact(words), negated
}

// contractions are the negations that begin with another word.
var contractions = strings.NewReplacer("can t ", "cannot ", "won t ", "not ")
