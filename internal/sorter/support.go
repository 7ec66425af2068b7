package sorter

import (
	"slices"

	"memoryguard/internal/protect"
)

// Support is an index of what clean memories say. The zero value is empty.
type Support struct {
	statements map[string][]*statement
	values     map[string]int64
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
		s.statements, s.values = map[string][]*statement{}, map[string]int64{}
	}
	for _, value := range protect.Find(text) {
		s.values[value.Mark().Key] = memory
	}
	for _, sentence := range read(text) {
		for _, clause := range sentence.clauses {
			if sentence.question || len(clause.terms) > maxTerms {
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

// entails reports whether a clause that was said bears out the claim. A strict
// match keeps every word in its place. Otherwise detail may be left out and the
// words may move, as long as each party keeps its part.
func entails(said, claim clause, strict bool) bool {
	if said.hedges != claim.hedges || len(claim.terms) > len(said.terms) {
		return false
	}
	places := locate(said.terms, claim.terms)
	if places == nil {
		return false
	}
	// A claim that leaves out whom it is about could be read as about anyone.
	if first := slices.IndexFunc(said.terms, func(t term) bool { return t.named || t.figure }); first >= 0 && !slices.Contains(places, first) {
		return false
	}
	for i, term := range claim.terms {
		source := said.terms[places[i]]
		if directed := term.role == target || term.role == origin || source.role == target || source.role == origin; directed && term.role != source.role {
			return false
		}
		if i > 0 && term.joined && term.named && claim.terms[i-1].named && source.named && source.joined && places[i] != places[i-1]+1 {
			return false
		}
	}
	if strict || said.hedges != "" {
		return inPlace(said, claim, places)
	}
	return sameParts(said, claim, places) && !skipsRival(said, places)
}

// locate gives each term of the claim a place of its own among the terms said, in order if it can, or returns nil.
func locate(said, claim []term) []int {
	places, taken, next := make([]int, len(claim)), make([]bool, len(said)), 0
	for i, term := range claim {
		places[i] = -1
		for step := range said {
			if at := (next + step) % len(said); !taken[at] && said[at].stem == term.stem {
				places[i], taken[at], next = at, true, at+1
				break
			}
		}
		if places[i] < 0 {
			return nil
		}
	}
	return places
}

// inPlace lets a claim shorten a name and, if nothing is hedged, stop early.
func inPlace(said, claim clause, places []int) bool {
	if !slices.IsSorted(places) {
		return false
	}
	end := len(said.terms)
	if said.hedges == "" {
		end = places[len(places)-1] + 1
	}
	for at, term := range said.terms[:end] {
		i, kept := slices.BinarySearch(places, at)
		if !kept && (!term.named || !term.joined || !said.terms[at-1].named) || kept && (term.role == actor) != (claim.terms[i].role == actor) {
			return false
		}
	}
	return sameParts(said, claim, places)
}

// sameParts is false if two names, or two figures, have traded places.
func sameParts(said, claim clause, places []int) bool {
	// The doer of a passive comes first, as it would in the active.
	rank := func(t term, at int) int {
		if t.role == actor {
			return at - maxTerms
		}
		return at
	}
	anchors := 0
	for i, a := range claim.terms {
		sourceA := said.terms[places[i]]
		if a.figure || a.named && sourceA.named {
			anchors++
		}
		for j := i + 1; j < len(claim.terms); j++ {
			b, sourceB := claim.terms[j], said.terms[places[j]]
			names := a.named && b.named && sourceA.named && sourceB.named
			if !names && (!a.figure || !b.figure) {
				continue
			}
			if a.role != b.role && a.role == sourceB.role && b.role == sourceA.role {
				return false
			}
			moved := (rank(a, i) < rank(b, j)) != (rank(sourceA, places[i]) < rank(sourceB, places[j]))
			marked := a.role != b.role && (a.role != bare && a.role == sourceA.role || b.role != bare && b.role == sourceB.role)
			if moved && !marked {
				return false
			}
		}
	}
	// With fewer than two anchors the parties are common nouns, which only their order tells apart.
	return anchors >= 2 || slices.IsSorted(places)
}

// skipsRival is true if the claim reaches past a name or figure that it leaves out,
// as "Acme banks at Eastgate" would in "Acme banks at Northbridge, Globex at Eastgate".
func skipsRival(said clause, places []int) bool {
	for at := slices.Min(places) + 1; at < slices.Max(places); at++ {
		term := said.terms[at]
		shortened := term.named && term.joined && said.terms[at-1].named
		if (term.named || term.figure) && !shortened && !slices.Contains(places, at) {
			return true
		}
	}
	return false
}
