package sorter

import "slices"

// entails reports whether a clause that was said bears out the claim. A strict
// match keeps every word in its place. Otherwise detail may be left out and the
// words may move, as long as each party keeps its part.
func entails(said, claim clause, strict bool) bool {
	if said.hedges != claim.hedges || said.tense&claim.tense == 0 || len(claim.terms) > len(said.terms) {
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
	for at, term := range said.terms {
		if limiting[term.stem] && (!term.named || at == 0) && !slices.Contains(places, at) {
			return false
		}
	}
	for i, term := range claim.terms {
		source := said.terms[places[i]]
		if !sameDirection(term, said, places[i]) {
			return false
		}
		if i > 0 && term.joined && term.named && claim.terms[i-1].named && source.named && source.joined && places[i] != places[i-1]+1 {
			return false
		}
	}
	if !keepsSubject(said, claim, places) {
		return false
	}
	if strict || said.hedges != "" {
		return inPlace(said, claim, places)
	}
	return sameParts(said, claim, places) && !skipsRival(said, claim, places)
}

// sameDirection is false if a term has gained or lost a "to" or a "from", or a party's "with" has become "for".
// But what Acme sends is from Acme, and what is from Acme is Acme's.
func sameDirection(claimed term, said clause, at int) bool {
	source := said.terms[at]
	switch {
	case source.named && (claimed.preposition+source.preposition == "withfor" || claimed.preposition+source.preposition == "forwith"):
		return false
	case claimed.role == source.role:
		return true
	case claimed.role == origin:
		verb := slices.IndexFunc(said.terms, func(t term) bool { return !t.named || t.role != bare })
		return said.voice == active && at < verb && sending[said.terms[verb].stem]
	case source.role == origin:
		return claimed.role == owner && claimed.preposition == ""
	}
	return claimed.role != target && source.role != target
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

// sameParts is false if two names, two figures or two things have traded places.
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
			figures, things := a.figure && b.figure, !a.figure && !b.figure && (!a.named || !sourceA.named) && (!b.named || !sourceB.named)
			if (names || figures || things) && a.role != b.role && a.role == sourceB.role && b.role == sourceA.role {
				return false
			}
			if !names && !figures {
				continue
			}
			moved := (rank(a, i) < rank(b, j)) != (rank(sourceA, places[i]) < rank(sourceB, places[j]))
			marked := a.role != b.role && (a.role.like(sourceA.role) || b.role.like(sourceB.role))
			if moved && !marked {
				return false
			}
		}
	}
	// With fewer than two anchors the parties are common nouns, which only their order tells apart.
	return anchors >= 2 || slices.IsSorted(places)
}

// keepsSubject is false if the claim makes the subject an object, or gives an owner the part of what it owns.
func keepsSubject(said, claim clause, places []int) bool {
	i := slices.Index(places, 0)
	if i == 0 && said.voice != claim.voice && said.voice != linking && claim.voice != linking && said.terms[0].role == bare && claim.terms[0].role == bare {
		return false
	}
	verb := 1
	for verb < len(said.terms) && said.terms[verb].named && said.terms[verb].joined {
		verb++
	}
	if j := slices.Index(places, verb); j >= 0 && j < i && claim.terms[i].role == bare && said.terms[0].role == bare &&
		said.terms[verb].role == bare && said.voice == active && claim.voice != linking {
		return false
	}
	// "Priya contacts Acme" is not "Priya is the contact for Acme".
	if last := len(places) - 1; said.voice == linking && claim.voice == active && claim.terms[last].named &&
		claim.terms[last].role == bare && said.terms[places[last]].role != bare {
		return false
	}
	for i, at := range places {
		if said.terms[at].role != owner || !said.terms[at].named || claim.terms[i].role == owner {
			continue
		}
		// What is owned follows "Acme's", and comes before "of Acme".
		step := 1
		if said.terms[at].preposition != "" {
			step = -1
		}
		for at >= 0 && at < len(said.terms) && said.terms[at].role == owner {
			at += step
		}
		if at >= 0 && at < len(said.terms) && !slices.Contains(places, at) {
			return false
		}
	}
	return true
}

// skipsRival is true if the claim reaches past a name or figure that it leaves out, as "Acme banks at Eastgate" would
// in "Acme banks at Northbridge, Globex at Eastgate". It may pass "to Lyon" on its way to "on Mondays".
func skipsRival(said, claim clause, places []int) bool {
	for at := slices.Min(places) + 1; at < slices.Max(places); at++ {
		skipped := said.terms[at]
		shortened := skipped.named && skipped.joined && said.terms[at-1].named
		if !skipped.named && !skipped.figure || shortened || slices.Contains(places, at) {
			continue
		}
		counts := slices.ContainsFunc(claim.terms, func(t term) bool { return t.figure })
		if skipped.figure && counts || !skipped.figure && skipped.preposition == "" || claim.voice == linking {
			return true
		}
		for i, place := range places {
			if kept := said.terms[place].preposition; place > at && (kept == "" || kept == skipped.preposition || kept != claim.terms[i].preposition) {
				return true
			}
		}
	}
	return false
}
