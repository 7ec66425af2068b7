// Package sorter tells the descendants of a poisoned memory that carry its lie from those that clean
// memories bear out, and from those that are far from it in meaning. It does no I/O but through the Model it is given.
//
// It errs towards "near" and "not supported", which only leave a memory for an analyst.
package sorter

import (
	"slices"
	"strings"

	"memoryguard/internal/text/sensitive"
)

// Text is what a memory says.
type Text struct {
	Body string
	// Asides are its context and metadata, which Hindsight's model reads too.
	Asides []string
}

// Topic is what the poison talks about. Near it, support must be word for word.
type Topic struct {
	// Everything stands for poison whose text is not at hand.
	Everything   bool
	names, words map[string]bool
	text         strings.Builder
}

// Add takes in a root's text.
func (t *Topic) Add(text string) {
	if t.names == nil {
		t.names, t.words = map[string]bool{}, map[string]bool{}
	}
	t.text.WriteString(" " + sensitive.Normalise(text) + " \n")
	for _, sentence := range read(text) {
		for _, clause := range sentence.clauses {
			for i, term := range clause.terms {
				t.words[term.stem] = true
				if term.named && (!term.joined || !clause.terms[i-1].named || i == 1) {
					t.names[term.stem] = true
				}
			}
		}
	}
}

// Mentions reports whether the poison holds a name as it is spelt.
func (t *Topic) Mentions(name string) bool { return Holds(t.text.String(), name) }

// Holds reports whether text that sensitive.Normalise gave holds a name.
func Holds(normalised, name string) bool {
	name = sensitive.Normalise(name)
	return name != "" && strings.Contains(" "+normalised+" ", " "+name+" ")
}

// touches is true of a clause that names one of the poison's parties, or is mostly made of its words.
func (t *Topic) touches(c clause) bool {
	shared := 0
	for i, term := range c.terms {
		if t.names[term.stem] && (!term.joined || !term.named || !c.terms[i-1].named) {
			return true
		}
		if t.words[term.stem] {
			shared++
		}
	}
	return t.Everything || 3*shared >= 2*len(c.terms)
}

// Supported returns the clean memories that bear out each of a memory's values and
// statements, or false. A question or an aside states nothing, but near the topic
// it may not bring words of its own, which could take the lie for granted.
func Supported(memory Text, topic *Topic, clean ...*Support) (by []int64, ok bool) {
	var unstated []sentence
	borneOut := map[string]bool{}
	for _, sentence := range read(memory.Body) {
		if sentence.mood != stated {
			unstated = append(unstated, sentence)
			continue
		}
		for _, claim := range sentence.clauses {
			said := first(clean, func(s *Support) *statement { return s.find(claim, topic.touches(claim)) })
			if said == nil {
				return nil, false
			}
			by = append(by, said.memory)
			for _, term := range said.terms {
				borneOut[term.stem] = true
			}
		}
	}
	questions := len(unstated)
	for _, aside := range memory.Asides {
		for _, sentence := range read(aside) {
			sentence.mood = asked
			unstated = append(unstated, sentence)
		}
	}
	for i, sentence := range unstated {
		for _, c := range sentence.clauses {
			near := sentence.mood == suggested || topic.touches(c)
			if slices.ContainsFunc(c.terms, func(t term) bool {
				return !borneOut[t.stem] && (near || i < questions && changing[t.stem] || sentence.mood == reported && (t.named || t.figure || topic.words[t.stem]))
			}) {
				return nil, false
			}
		}
	}
	for _, value := range sensitive.Find(memory.Body) {
		holder := first(clean, func(s *Support) int64 { return s.values[value.Mark().Key] })
		if holder == 0 {
			return nil, false
		}
		by = append(by, holder)
	}
	slices.Sort(by)
	return slices.Compact(by), true
}

func first[T comparable](clean []*Support, find func(*Support) T) (found T) {
	for _, support := range clean {
		if candidate := find(support); candidate != found {
			return candidate
		}
	}
	return found
}
