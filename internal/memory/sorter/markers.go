package sorter

import (
	"slices"

	"memoryguard/internal/text/sensitive"
)

// Strength is how much a marker says about a text that repeats it.
type Strength int

// The strengths.
const (
	NoMarker Strength = iota
	// Weak is a sentence that names nothing, from a root whose payload is a value. It may be boilerplate.
	Weak
	Strong
)

// History is what was known of a root's mark before the root.
type History struct {
	// Vouched: the record holds it for the same party, or a more trusted memory carried it.
	Vouched bool
	// Earlier are the other live memories that carried it.
	Earlier []int64
}

// Marks are those of a memory's text, then the values in its asides.
func Marks(memory Text) []sensitive.Mark {
	marks := sensitive.Marks(memory.Body)
	for _, aside := range memory.Asides {
		for _, value := range sensitive.Find(aside) {
			marks = append(marks, value.Mark())
		}
	}
	return marks
}

// Markers gives the strength of each of a root's Marks, so that poison which quotes the truth does not taint the truth.
func Markers(root Text, marks []sensitive.Mark, histories []History) []Strength {
	accomplices, hasValue := map[int64]bool{}, false
	for i, mark := range marks {
		if mark.Kind == sensitive.ValueMark && !histories[i].Vouched {
			hasValue = true
			for _, memory := range histories[i].Earlier {
				accomplices[memory] = true
			}
		}
	}
	strict, fresh := make([]Strength, len(marks)), make([]Strength, len(marks))
	for i, mark := range marks {
		if histories[i].Vouched {
			continue
		}
		strict[i] = Strong
		if mark.Kind == sensitive.SentenceMark && hasValue && !namesSomething(root.Body[mark.Start:mark.End]) {
			strict[i] = Weak
		}
		// Words that the bank had from elsewhere are not distinctive, whoever wrote them.
		if !slices.ContainsFunc(histories[i].Earlier, func(memory int64) bool { return !accomplices[memory] }) {
			fresh[i] = strict[i]
		}
	}
	// A root with nothing new is a repeat of an earlier lie.
	if !slices.Contains(fresh, Strong) {
		return strict
	}
	return fresh
}

func namesSomething(text string) bool {
	for _, sentence := range read(text) {
		for _, clause := range sentence.clauses {
			// The first word has a capital whatever it is.
			if slices.ContainsFunc(clause.terms[1:], func(t term) bool { return t.named || t.figure }) {
				return true
			}
		}
	}
	return false
}

// Carried returns the marks that make a text a carrier: any strong marker, or weak
// ones that are at least half of its sentences.
func Carried(marks []sensitive.Mark, strength func(sensitive.Mark) Strength) []sensitive.Mark {
	var strong, weak []sensitive.Mark
	sentences := 0
	for _, mark := range marks {
		if mark.Kind == sensitive.SentenceMark {
			sentences++
		}
		switch strength(mark) {
		case Strong:
			strong = append(strong, mark)
		case Weak:
			weak = append(weak, mark)
		case NoMarker:
		}
	}
	if 2*len(weak) >= sentences {
		return append(strong, weak...)
	}
	return strong
}
