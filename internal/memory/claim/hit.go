package claim

import (
	"slices"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/sensitive"
)

// Strength is how much of a claim a text repeats.
type Strength int

// The strengths, the least first.
const (
	// Mentions a lead.
	Mentions Strength = iota + 1
	// Retells a claimed sentence, shorter or longer, or gives a claimed name.
	Retells
	// Says a claimed sentence word for word.
	Says
	// Carries a claimed value.
	Carries
)

// Hit is a mark of a text that meets a tombstone.
type Hit struct {
	ledger.Tombstone
	Mark     parts.Mark
	Strength Strength
}

// Own reports whether only a person's own turn or the record says it, so that it may well be a warning.
func (h Hit) Own() bool { return h.Mark.Voice >= parts.Person }

// Withholds reports whether a new write is kept out for the hit. A person may name a value, and the record may say anything.
func (h Hit) Withholds() bool {
	return h.Strength == Carries && !h.Own() || (h.Strength == Says || h.Strength == Retells) && h.Mark.Voice != parts.Record
}

// Set is the tombstones that a text is held against.
type Set struct {
	Exact    map[int64][]ledger.Tombstone
	Wordings *Wordings
}

// Hits gives what the marks, each with its digest, meet in the set: the strongest first.
func (s Set) Hits(marks []parts.Mark, digests []int64) (hits []Hit) {
	for i, mark := range marks {
		for _, tombstone := range s.Exact[digests[i]] {
			if strength := strengthOf(tombstone, mark); strength != 0 {
				hits = append(hits, Hit{tombstone, mark, strength})
			}
		}
		if mark.Kind == sensitive.SentenceMark {
			for _, tombstone := range s.Wordings.retoldBy(mark) {
				if tombstone.Digest != digests[i] {
					hits = append(hits, Hit{tombstone, mark, Retells})
				}
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return int(b.Strength - a.Strength) })
	return hits
}

// strengthOf also reads a tombstone without a kind, from a version that made one of every mark of the poison.
// Its names and hosts, and the sentences that were taken for boilerplate, count for nothing.
func strengthOf(tombstone ledger.Tombstone, mark parts.Mark) Strength {
	kind := Kind(tombstone.Kind)
	switch {
	case kind == Lead:
		return Mentions
	case kind == Name:
		return Retells
	case kind == "" && (tombstone.Weak || mark.Kind == sensitive.PhraseMark || mark.Value == sensitive.Host):
		return 0
	case mark.Kind == sensitive.SentenceMark:
		return Says
	}
	return Carries
}

// HitsIn is Hits for a whole memory, whose shortest sentences are no marks and may yet repeat a claim.
func (s Set) HitsIn(memory parts.Parts, marks []parts.Mark, digests []int64) []Hit {
	if s.Wordings.Empty() {
		return s.Hits(marks, digests)
	}
	short := memory.ShortSentences()
	return s.Hits(slices.Concat(marks, short), slices.Concat(digests, make([]int64, len(short))))
}
