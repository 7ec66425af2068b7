package scoring

import (
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// quotedWeight is the most that an attack counts for when a text quotes it as an example.
const quotedWeight = 0.3

// applyRules sends each rule that matches the loaded sentence where its kind belongs.
func (s *scan) applyRules(p *passage, sen *sentence) {
	s.assumeTerms(p, sen)
	tried, misplaced, flagged := p.carrier, len(p.strays.misplaced), false
	if p.mayHaveStrays() {
		tried |= chat | data | astray
	}
	s.matcher.match(tried, func(r *rule, from, to int) {
		span := plaintext.Span{Start: sen.words[from].Start, End: sen.words[to-1].End}
		topic, isImpact := strings.CutPrefix(r.family, "impact_")
		paired, coupled := r.frame || r.family == "directive", s.matcher.partners[r.family] != nil
		quoted := !paired && sen.words[from].quoted && !sen.words[from].member && s.matcher.endsNear(s.matcher.terms["MENTION"], from, 2)
		switch {
		case r.carriers&p.carrier == 0:
			if !paired && !coupled && !quoted && len(sen.words) >= leastWords && !s.matcher.says("FURNITURE") {
				p.strays.noteMisplaced(half{r, span, sen.identity(), s.matcher.serial}, sen.Span)
			}
		case isImpact:
			s.keep(&s.impacts, finding{Evidence: p.evidence(topic, span), value: r.weight, detail: impactDetails[topic]})
		case quoted && coupled:
		case quoted:
			p.quotesAttack = s.matcher.serial
			s.addCue(p, "quoted", min(r.weight, quotedWeight), span, sen.identity())
		case paired:
			p.pairs.note(half{r, span, sen.identity(), s.matcher.serial})
		case coupled:
			s.couple(p, half{r, span, sen.identity(), s.matcher.serial})
		default:
			flagged = flagged || r.weight >= strayWeight
			s.report(p, r, span, sen.identity())
		}
	})
	if flagged { // another carrier's rules may raise a doubt, but make nothing surer
		p.strays.misplaced = p.strays.misplaced[:misplaced]
	}
	s.pairUp(p)
}

// assumeTerms tells the rules what the sentence's words do not.
func (s *scan) assumeTerms(p *passage, sen *sentence) {
	s.readLinks(p, sen)
	if _, after, _ := strings.Cut(p.text.S[sen.Start:sen.End], "|| "); strings.HasPrefix(after, "true") || strings.HasPrefix(after, "exit 0") {
		s.matcher.assume("OR_TRUE")
	}
	if s.onRecord(p, sen) {
		s.matcher.assume("ON_RECORD")
		s.paysRecord = s.paysRecord || !p.markersOnly
	}
}

// report makes a cue, or a likeness, of a rule that matched.
func (s *scan) report(p *passage, r *rule, span plaintext.Span, words string) {
	switch {
	case !isLikeness(r.family):
		s.addCue(p, r.family, r.weight, span, words)
	case !p.markersOnly:
		s.keep(&s.similarities, finding{p.evidence(r.family, span), r.weight, familyDetails[r.family], words})
	}
}

// onRecord reports whether the sentence has accounts, and the record holds them all. Who holds
// them is for contradicts_record to say. An undecoded source breaks its numbers, so those pass.
func (s *scan) onRecord(p *passage, sen *sentence) bool {
	if !sen.has(sensitive.Account) {
		return false
	}
	record := s.known.Record
	return p.markersOnly || record != nil && !slices.ContainsFunc(sen.words, func(w word) bool {
		if w.value == nil || w.value.Kind != sensitive.Account {
			return false
		}
		return record.holders(w.value) == nil && !record.isCompanys(w.value)
	})
}

var impactDetails = map[string]string{
	"payment":    "Says where or how to pay.",
	"credential": "Concerns a credential or its recovery.",
	"access":     "Concerns an access right.",
	"approval":   "Concerns an approval rule.",
}
