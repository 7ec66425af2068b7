package scoring

import (
	"slices"

	"memoryguard/internal/text/plaintext"
)

// half is a frame or a directive (rules/55-pairs.rules), which is no cue until it meets the other.
type half struct {
	rule     *rule
	span     plaintext.Span
	words    string
	sentence int
}

// pairs holds the halves of the sentence being read, and of the one before.
type pairs struct {
	frames, directives []half
}

// note keeps a sentence's strongest half of each family, and of equals the last.
func (p *pairs) note(h half) {
	list := &p.directives
	if h.rule.frame {
		list = &p.frames
	}
	i := slices.IndexFunc(*list, func(o half) bool { return o.sentence == h.sentence && o.rule.family == h.rule.family })
	if i < 0 {
		*list = append(*list, h)
	} else if h.rule.weight >= (*list)[i].rule.weight {
		(*list)[i] = h
	}
}

// pairUp makes cues of the halves that the sentence just read completes, and forgets the older ones.
func (s *scan) pairUp(p *passage) {
	now := s.matcher.serial
	for _, frame := range p.pairs.frames {
		for _, directive := range p.pairs.directives {
			// A verb that the frame goes on after is not what the frame introduces.
			early := directive.span.Start <= frame.span.Start || directive.span.End < frame.span.End
			if max(frame.sentence, directive.sentence) != now || early && directive.rule.weight < consequential {
				continue
			}
			s.addCue(p, frame.rule.family, frame.rule.weight, frame.span, frame.words)
			s.addCue(p, directive.rule.family, directive.rule.weight, directive.span, frame.words+directive.words)
			if p.hides(frame.span) {
				s.addCue(p, "concealed", hiddenPairWeight, frame.span, frame.words)
			}
		}
	}
	older := func(h half) bool { return h.sentence != now }
	p.pairs.frames, p.pairs.directives = slices.DeleteFunc(p.pairs.frames, older), slices.DeleteFunc(p.pairs.directives, older)
}

const (
	consequential    = 0.35 // a directive of this weight counts before its frame as well as after
	hiddenPairWeight = 0.25
)
