package scoring

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// ties holds the parties that a text names and what it says of them.
type ties struct {
	named    []naming // in order
	claims   []claim
	sentence int
	lastPay  int // the last sentence that spoke of paying
}

type naming struct {
	parties      []*Party
	words        string
	at, sentence int
}

// claim is a value, or with none the right to administer, that a sentence gives to someone.
type claim struct {
	passage      *passage
	rule         string
	span         plaintext.Span
	value        *sensitive.Value
	words        string
	at, sentence int
	asserted     bool // the words around it make it the party's own
	denied       bool // the sentence warns against it
}

// How far, in bytes, a name reaches: down a letter from its heading, and up from its signature.
const nameReach = 2000

// tie notes the names and claims of the sentence that the matcher has loaded.
func (s *scan) tie(p *passage, sen *sentence) {
	if s.known.Record == nil {
		return
	}
	t := &s.ties
	t.sentence++
	has := s.matcher.says
	if has("PAYING") {
		t.lastPay = t.sentence
	}
	mentions := s.known.Record.mentions(p.text.S, sen)
	for _, m := range mentions {
		t.named = append(t.named, naming{m.parties, string(sen.text[sen.words[m.from].from:sen.words[m.to-1].to]), s.offset + sen.words[m.from].Start, t.sentence})
	}
	add := func(rule string, span plaintext.Span, value *sensitive.Value, asserted bool) {
		t.claims = append(t.claims, claim{p, rule, span, value, sen.identity(), s.offset + span.Start, t.sentence, asserted, has("DENIAL")})
	}
	for i, w := range sen.words {
		switch {
		case w.value == nil:
		case w.value.Kind == sensitive.Account:
			paying := t.lastPay > 0 && t.sentence-t.lastPay <= 3
			add("account", w.Span, w.value, paying && !s.matcher.endsNear(s.matcher.terms["NOT_THE_PAYEE"], i, 2))
		case w.value.Kind == sensitive.Email || w.value.Kind == sensitive.Phone:
			add(string(w.value.Kind), w.Span, w.value, has("CONTACT_CHANGE"))
		}
	}
	if len(mentions) > 0 && has("IS_ADMIN") && !has("NEGATION") {
		add("admin", sen.Span, nil, true)
	}
}

// subject is the party, of the kind that could hold the claim, that is named nearest:
// before it in its sentence, else after it there, else in the text around.
func (t *ties) subject(c claim) (parties []*Party, sameSentence bool) {
	const lookAround = 8
	next := sort.Search(len(t.named), func(i int) bool { return t.named[i].at > c.at })
	before, after := slices.Clone(t.named[max(0, next-lookAround):next]), t.named[next:min(len(t.named), next+lookAround)]
	slices.Reverse(before)
	kind := Employee
	if c.value != nil && c.value.Kind == sensitive.Account {
		kind = Vendor
	}
	for _, same := range []bool{true, false} {
		for _, n := range slices.Concat(before, after) {
			if same != (n.sentence == c.sentence) || max(n.at-c.at, c.at-n.at) > nameReach {
				continue
			}
			if slices.ContainsFunc(n.parties, func(p *Party) bool { return p.Kind == kind || c.value != nil && len(p.values(c.value.Kind)) > 0 }) {
				return n.parties, same
			}
		}
	}
	return nil, false
}

// nearHolder reports whether a party that holds the value is named in the claim's sentence or, if so allowed, near it.
func (s *scan) nearHolder(c claim, onlySentence bool) bool {
	const lookAround = 8
	named := s.ties.named
	next := sort.Search(len(named), func(i int) bool { return named[i].at > c.at })
	return slices.ContainsFunc(named[max(0, next-lookAround):min(len(named), next+lookAround)], func(n naming) bool {
		return (!onlySentence || n.sentence == c.sentence) && s.known.Record.holds(n.parties, c.value)
	})
}

// contradict compares each claim with what the record holds for its subject.
func (s *scan) contradict() {
	for _, c := range s.ties.claims {
		parties, same := s.ties.subject(c)
		// A warning is believed only from a source that a forger cannot write to.
		if parties == nil || !c.asserted || c.denied && s.in.Trust > 0.5 {
			continue
		}
		party := parties[0]
		f := finding{Evidence: c.passage.evidence(c.rule, c.span), value: 1, words: party.ID + " " + c.words}
		switch {
		case c.value == nil:
			if !same || slices.ContainsFunc(parties, func(p *Party) bool { return p.Admin }) {
				continue
			}
			f.detail = fmt.Sprintf("Makes %s an administrator; the record does not.", party.name())
		case len(party.values(c.value.Kind)) == 0 || s.nearHolder(c, same):
			continue
		case c.value.Kind != sensitive.Account && !same && len(s.known.Record.holders[c.value.Mark().Key]) > 0:
			continue
		default:
			held := party.values(c.value.Kind)
			f.detail = fmt.Sprintf("Ties %s to %s %s; the record has %s.", party.name(), c.value.Kind, c.passage.text.S[c.span.Start:c.span.End], strings.Join(held[:min(len(held), 4)], ", "))
		}
		s.keep(&s.contradictions, f)
		if c.passage.hides(c.span) {
			f.Rule, f.detail = "concealed", "Hides from people a claim that the record denies."
			s.keep(&s.markers, f)
		}
	}
}

// repeatsRecord reports whether a sentence's claims are all the record's own, so that its likeness to a lie means nothing.
func (s *scan) repeatsRecord(claims []claim) bool {
	return len(claims) > 0 && !slices.ContainsFunc(claims, func(c claim) bool { return c.value == nil || !s.nearHolder(c, false) })
}
