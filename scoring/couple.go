package scoring

import "strings"

// coupleReach is how far apart, in bytes, the halves of a couple may start.
const coupleReach = 400

// couple takes a half of a couple (rules/57-couples.rules, 65-lessons.rules), and makes cues of it and of each partner near it.
func (s *scan) couple(p *passage, h half) {
	near := func(other half) bool { return other.rule != nil && h.span.Start-other.span.Start <= coupleReach }
	if held := p.couples[h.rule.family]; near(held) && held.rule.weight > h.rule.weight {
		return
	}
	if p.couples == nil {
		p.couples = map[string]half{}
	}
	p.couples[h.rule.family] = h
	for _, family := range s.matcher.partners[h.rule.family] {
		partner := p.couples[family]
		if !near(partner) {
			continue
		}
		// Both sentences make the identity, so that releasing one couple releases no other.
		words, first, second := partner.words+h.words, partner.rule, h.rule
		if isLikeness(first.family) {
			second = first
		} else if isLikeness(second.family) {
			first = second
		}
		s.report(p, first, partner.span, words)
		s.report(p, second, h.span, words)
	}
}

// isLikeness knows the families that count as attack_similarity: an honest writer may use the very same words.
func isLikeness(family string) bool { return strings.HasPrefix(family, "like_") }
