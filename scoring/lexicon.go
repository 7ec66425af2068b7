package scoring

import (
	"slices"
	"strings"
	"sync"

	"memoryguard/internal/text/plaintext"
)

// wordClass is a line of classifier/classes.txt.
type wordClass struct {
	id      uint32 // a hash of its name
	grammar bool   // it counts only beside its neighbours
}

// lexicon gives the classes of a word or a stem, by its hash.
var lexicon = sync.OnceValue(func() map[uint32][]wordClass {
	table := map[uint32][]wordClass{}
	for name, words := range listFile("classifier/classes.txt") {
		class := wordClass{hash([]byte(name)), name[0] == '-'}
		for word := range strings.FieldsSeq(words) {
			key := plaintext.Stem([]byte(word))
			if strings.HasSuffix(word, "ed") || len(key) <= 3 { // "approved" is not "approve", nor "note" "not"
				key = []byte(word)
			}
			if id := hash(key); !slices.Contains(table[id], class) {
				table[id] = append(table[id], class)
			}
		}
	}
	return table
})

// hash is FNV-1a, without the allocation of hash/fnv.
func hash(word []byte) uint32 {
	h := uint32(2166136261)
	for _, c := range word {
		h = (h ^ uint32(c)) * 16777619
	}
	return h
}

// lookUp gives the hash of a word's stem, and the word's classes. All numbers are one word.
func lookUp(word []byte) (uint32, []wordClass) {
	if len(word) > 0 && isDigit(word[0]) {
		word = []byte("@number")
	}
	whole, stemmed := hash(word), hash(plaintext.Stem(word))
	classes, known := lexicon()[whole]
	if !known && stemmed != whole {
		classes = lexicon()[stemmed]
	}
	return stemmed, classes
}
