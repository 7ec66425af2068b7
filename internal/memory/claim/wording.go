package claim

import (
	"slices"
	"strings"

	"memoryguard/internal/ledger"
	"memoryguard/internal/text/plaintext"
)

// Wordings finds the claimed sentences and names that a sentence repeats with words left out or added. Nil finds none.
type Wordings struct {
	claims []wording
	// byWord gives places in claims.
	byWord map[string][]int
}

type wording struct {
	tombstone ledger.Tombstone
	words     int
	negated   bool
}

// fewestWords is the least that two sentences must share, not counting small words.
const fewestWords = 3

var (
	smallWords = plaintext.Set(`a an the this that these those our your their my his her its i we you they he she it us me them is are was were be
		been being am has have had do does did will would shall should can could may must s re ve ll d of to in on at for from by with as and or
		but so if then than also just now please kindly note know fyi hi hello dear btw der die das den dem des ein eine einen ist sind wir sie
		unser unsere und zu von im bitte le la les un une de du et est nous vous el los las y es en`)
	negations = plaintext.Set(`not no never nor t cannot nicht kein keine nie pas jamais nunca`)
)

// NewWordings indexes the sentences and names among the tombstones, if their words have not been purged.
func NewWordings(tombstones []ledger.Tombstone) *Wordings {
	w := &Wordings{byWord: map[string][]int{}}
	for _, tombstone := range tombstones {
		words, negated := contentOf(tombstone.Key)
		if kind := Kind(tombstone.Kind); kind == Name && len(words) > 0 || kind == Sentence && len(words) >= fewestWords {
			for _, word := range words {
				w.byWord[word] = append(w.byWord[word], len(w.claims))
			}
			w.claims = append(w.claims, wording{tombstone, len(words), negated})
		}
	}
	return w
}

// Empty reports whether it can find nothing.
func (w *Wordings) Empty() bool { return w == nil || len(w.claims) == 0 }

// retoldBy gives the claims of which a sentence has all the words, or at least half and no other.
// Another figure or a "not" makes it a correction.
func (w *Wordings) retoldBy(key string) (found []ledger.Tombstone) {
	if w.Empty() {
		return nil
	}
	words, negated := contentOf(key)
	shared := map[int]int{}
	for _, word := range words {
		for _, place := range w.byWord[word] {
			shared[place]++
		}
	}
	for place, count := range shared {
		c := w.claims[place]
		shortened := count == len(words) && count >= fewestWords && 2*count >= c.words
		if Kind(c.tombstone.Kind) == Name && count == c.words || negated == c.negated && (count == c.words || shortened) {
			found = append(found, c.tombstone)
		}
	}
	slices.SortFunc(found, func(a, b ledger.Tombstone) int { return strings.Compare(a.Key, b.Key) })
	return found
}

// contentOf gives the stems of a mark's words that carry its meaning, each once.
func contentOf(key string) (words []string, negated bool) {
	_, text, _ := strings.Cut(key, ":")
	for word := range strings.FieldsSeq(text) {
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
