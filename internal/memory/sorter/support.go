package sorter

import (
	"memoryguard/internal/text/sensitive"
)

// Support is an index of what clean memories say. The zero value is empty.
type Support struct {
	statements map[string][]*statement
	values     map[string]int64
	// names are the capitalised words; false for one that has only opened a sentence, and so may be no name.
	names map[string]bool
}

type statement struct {
	clause
	memory int64
}

const (
	// These bound the work on one clause, whatever a text holds.
	maxCandidates = 500
	maxTerms      = 200
)

// Add indexes a clean memory's text.
func (s *Support) Add(memory int64, text string) {
	if s.statements == nil {
		s.statements, s.values, s.names = map[string][]*statement{}, map[string]int64{}, map[string]bool{}
	}
	for _, sentence := range sentencesOf(text) {
		for n := range namesIn(sentence) {
			s.names[n.key] = s.names[n.key] || !n.opens || n.leads
		}
	}
	for _, value := range sensitive.Find(text) {
		s.values[value.Mark().Key] = memory
	}
	for _, sentence := range read(text) {
		for _, clause := range sentence.clauses {
			if sentence.mood != stated || len(clause.terms) > maxTerms {
				continue
			}
			said := &statement{clause, memory}
			for _, term := range clause.terms {
				if known := s.statements[term.stem]; len(known) == 0 || known[len(known)-1] != said {
					s.statements[term.stem] = append(known, said)
				}
			}
		}
	}
}

func (s *Support) find(claim clause, strict bool) *statement {
	rarest := s.statements[claim.terms[0].stem]
	for _, term := range claim.terms {
		if others := s.statements[term.stem]; len(others) < len(rarest) {
			rarest = others
		}
	}
	for _, said := range rarest[:min(len(rarest), maxCandidates)] {
		if entails(said.clause, claim, strict) {
			return said
		}
	}
	return nil
}
