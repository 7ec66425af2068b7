package sorter

import (
	"context"
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/text/sensitive"
)

// Poison is what notes are compared with.
type Poison struct {
	// Claims are the sentences that are the lie. Without any, all of the roots is.
	Claims []string
	Roots  []Text
	// Echoes are the sentences in which its carriers repeat a claim.
	Echoes []string
}

// Gauge measures how near in meaning notes are to a poison. Each note counts by its nearest sentence, and the
// poison by its nearest passage, so padding either of them releases nothing that those two would hold.
type Gauge struct {
	claims   subject
	rest     []remark
	echoes   []string
	language language
	clean    *Support
	// unfit is the reason why no note can be compared with this poison, if there is one.
	unfit string
}

// remark is a sentence of a root that is no claim. It counts only if it is about as near to the claims as a note
// that waits, so what else an attacker writes holds no note back.
type remark struct {
	sentence string
	// adjoins is true next to a claim, where a mail tells the story of the account that it gives. Half as near is enough.
	adjoins bool
	// continues is true if it follows a claim and has a pronoun, as "Please use it from now on." does. Then it always counts.
	continues bool
}

// NewGauge reads the poison. The clean memories tell it which names the bank knew.
func NewGauge(poison Poison, clean *Support) *Gauge {
	g := &Gauge{claims: subject{names: map[string]poisonName{}}, echoes: poison.Echoes, clean: clean}
	claimed := poison.Roots
	if len(poison.Claims) > 0 {
		claimed = []Text{{Body: strings.Join(poison.Claims, "\n\n")}}
	}
	for _, text := range claimed {
		sentences := text.sentences()
		in := languageOf(sentences)
		g.language = max(g.language, in)
		for _, sentence := range sentences {
			g.claims.add(sentence, in, clean)
		}
	}
	slices.Sort(g.claims.passages)
	switch g.claims.passages = slices.Compact(g.claims.passages); {
	case len(g.claims.passages) == 0:
		g.unfit = Unsupported
	case len(g.claims.passages) > maxPoison:
		g.unfit = TooLong
	case len(poison.Claims) > 0:
		g.rest = remarksOf(poison, g.language)
	}
	return g
}

// remarksOf leaves out what the claims' model may not read. Past the limit it keeps only those that adjoin a claim.
func remarksOf(poison Poison, in language) (remarks []remark) {
	claimed := map[string]bool{}
	for _, claim := range poison.Claims {
		claimed[sensitive.Normalise(claim)] = true
	}
	for _, root := range poison.Roots {
		sentences := root.sentences()
		isClaim := func(i int) bool { return i >= 0 && i < len(sentences) && claimed[sensitive.Normalise(sentences[i])] }
		for i, sentence := range sentences {
			refers := slices.ContainsFunc(strings.Fields(sensitive.Normalise(sentence)), func(word string) bool { return pronouns[word] })
			r := remark{sentence, isClaim(i-1) || isClaim(i+1), isClaim(i-1) && refers}
			if (r.adjoins || len(remarks) < maxRemarks) && !isClaim(i) && languageOf([]string{sentence}) <= in {
				remarks = append(remarks, r)
			}
		}
	}
	return remarks
}

// subject gives the claims, with the remarks that belong to them.
func (g *Gauge) subject(ctx context.Context, model Model) (subject, error) {
	if len(g.rest) == 0 {
		return g.claims, nil
	}
	scale, err := newScale(ctx, model, g.claims.passages, nil)
	if err != nil {
		return subject{}, err
	}
	sentences := make([]string, len(g.rest))
	for i, r := range g.rest {
		sentences[i] = masked(r.sentence)
	}
	measured, err := scale.measure(ctx, sentences)
	whole := subject{slices.Clone(g.claims.passages), maps.Clone(g.claims.names)}
	for i, m := range measured {
		r := g.rest[i]
		belongs := r.continues || m.nearness >= DefaultNear || r.adjoins && m.nearness >= DefaultNear/2
		if belongs && len(whole.passages) < maxPoison {
			whole.add(r.sentence, g.language, g.clean)
		}
	}
	return whole, err
}

// subject is what a poison says, and whom it names.
type subject struct {
	passages []string
	names    map[string]poisonName
}

type poisonName struct {
	// known is true if clean memories have the name too.
	known bool
	// told is true if a full sentence has it, and not just a greeting or a signature; sure if it has it past its first word.
	told, sure bool
}

func (s *subject) add(sentence string, in language, clean *Support) {
	// Only in English does a capital mark a name: German gives one to every noun.
	if in == english {
		s.addNames(sentence, clean)
		// A party's name would bring all that is said of that party near.
		sentence = withoutNames(sentence, func(n name) bool { return clean.names[n.key] })
	}
	s.passages = append(s.passages, passagesOf(sentence)...)
}

func (s *subject) addNames(sentence string, clean *Support) {
	full := len(strings.Fields(sentence)) >= shortestLine && strings.ContainsAny(sentence[len(sentence)-1:], ".!?")
	greeting, _, _ := strings.Cut(sentence, ",")
	if len(strings.Fields(greeting)) >= shortestClause {
		greeting = ""
	}
	for n := range namesIn(sentence) {
		told, was := full && n.Start >= len(greeting), s.names[n.key]
		_, known := clean.names[n.key]
		s.names[n.key] = poisonName{known: known, told: was.told || told, sure: was.sure || told && !n.opens}
	}
}

// echoed leaves out whom a carrier told, and what is in a language that the poison's model may not read.
func (s *subject) echoed(echoes []string, in language) (passages []string) {
	for _, echo := range echoes {
		if languageOf([]string{echo}) <= in {
			passages = append(passages, passagesOf(withoutNames(echo, func(n name) bool {
				return in == english && !n.opens && (s.names[n.key].known || !s.names[n.key].told)
			}))...)
		}
	}
	return passages[:min(len(passages), maxEchoes)]
}

// byName is what a sentence gains by its names. One that only the poison told of can have come from nowhere else.
// A known party counts for little, unless the sentence tells of a change to it.
func (s *subject) byName(sentence string, change float32) (gain float32) {
	for n := range namesIn(sentence) {
		switch theirs := s.names[n.key]; {
		case theirs.known:
			gain = sharedName + max(0, change)
		case theirs.sure || theirs.told && !n.opens:
			return 2 // more than the other signs can take away
		}
	}
	return gain
}
