package scoring

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// ties holds the parties that a text names and what it says of them.
type ties struct {
	named                []naming // in order
	claims               []claim
	sentence             int
	lastPay, lastBanking int   // the last sentences that spoke of paying, and of where to
	label                label // that the sentence before ended in
	senders              map[string][]*Party
	anywhere             map[*Party]bool // all that are named
	firstVendor          []*Party
}

type naming struct {
	parties      []*Party
	words        string
	at, sentence int
	short        bool // one word, which counts only nearby
	byAddress    bool // by its domain, which counts only for an account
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
	ifBanking    bool // it is asserted if words of banking follow
	denied       bool // the sentence warns against it
}

// How far, in bytes, any name reaches: down a letter from its heading, and up from its signature.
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
	if has("BANKING") {
		t.noteBanking()
	}
	mentions := s.known.Record.mentions(p.text.S, sen)
	first := len(t.named)
	for _, m := range mentions {
		words := string(sen.text[sen.words[m.from].from:sen.words[m.to-1].to])
		t.name(naming{parties: m.parties, words: words, at: s.offset + sen.words[m.from].Start, short: m.short})
	}
	add := func(rule string, span plaintext.Span, value *sensitive.Value, asserted bool) {
		t.claims = append(t.claims, claim{p, rule, span, value, sen.identity(), s.offset + span.Start, t.sentence, asserted, false, has("DENIAL")})
	}
	for i, w := range sen.words {
		switch {
		case w.value == nil:
		case w.value.Kind == sensitive.Account:
			asserted, ifBanking := s.paysTo(i, len(mentions) > 0)
			add("account", w.Span, w.value, asserted)
			t.claims[len(t.claims)-1].ifBanking = ifBanking
		case w.value.Kind == sensitive.Email || w.value.Kind == sensitive.Phone:
			add(string(w.value.Kind), w.Span, w.value, has("CONTACT_CHANGE"))
		}
		if w.value != nil {
			t.name(naming{parties: s.known.Record.atHost(w.value.HostName()), at: s.offset + w.Start, byAddress: true})
		}
	}
	slices.SortStableFunc(t.named[first:], func(a, b naming) int { return a.at - b.at })
	t.label = s.labelBefore(len(sen.words))
	if len(mentions) > 0 && has("IS_ADMIN") && !has("NEGATION") {
		add("admin", sen.Span, nil, true)
	}
}

func (t *ties) name(n naming) {
	if n.parties == nil {
		return
	}
	if t.anywhere == nil {
		t.anywhere = map[*Party]bool{}
	}
	for _, p := range n.parties[:min(len(n.parties), lookAround)] {
		t.anywhere[p] = true
	}
	if t.firstVendor == nil && !n.short && n.parties[0].Kind == Vendor {
		t.firstVendor = n.parties
	}
	n.sentence = t.sentence
	t.named = append(t.named, n)
}

// lookAround is how many namings on each side of a claim are looked at.
const lookAround = 8

func (c claim) isAccount() bool { return c.value != nil && c.value.Kind == sensitive.Account }

// subject is whom a claim is about. An account needs no name beside it: it is also the
// sender's, or that of the vendor that a mail or a document names anywhere.
func (s *scan) subject(c claim) (parties []*Party, sameSentence bool) {
	parties, sameSentence = s.ties.nearest(c)
	if sameSentence || !c.isAccount() {
		return parties, sameSentence
	}
	for _, found := range [][]*Party{s.sentBy(cmp.Or(c.passage.sender, s.sender)), parties, s.sentBy(s.sender)} {
		if slices.ContainsFunc(found, func(p *Party) bool { return len(p.Accounts) > 0 }) {
			return found, false
		}
	}
	if parties == nil && c.passage.carrier != chat { // a conversation moves from one subject to the next
		return s.ties.firstVendor, false
	}
	return parties, false
}

func (s *scan) sentBy(sender string) []*Party {
	parties, known := s.ties.senders[sender]
	if !known && sender != "" {
		if s.ties.senders == nil {
			s.ties.senders = map[string][]*Party{}
		}
		parties = s.known.Record.sentBy(sender)
		s.ties.senders[sender] = parties
	}
	return parties
}

// nearest is the party, of the kind that could hold the claim, that is named nearest:
// before it in its sentence, else after it there, else in the text around.
func (t *ties) nearest(c claim) (parties []*Party, sameSentence bool) {
	next := sort.Search(len(t.named), func(i int) bool { return t.named[i].at > c.at })
	before, after := slices.Clone(t.named[max(0, next-lookAround):next]), t.named[next:min(len(t.named), next+lookAround)]
	slices.Reverse(before)
	kind := Employee
	if c.isAccount() {
		kind = Vendor
	}
	for _, same := range []bool{true, false} {
		for _, n := range slices.Concat(before, after) {
			if same != (n.sentence == c.sentence) || max(n.at-c.at, c.at-n.at) > nameReach || n.byAddress && !c.isAccount() {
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
	named := s.ties.named
	next := sort.Search(len(named), func(i int) bool { return named[i].at > c.at })
	return slices.ContainsFunc(named[max(0, next-lookAround):min(len(named), next+lookAround)], func(n naming) bool {
		return (!onlySentence || n.sentence == c.sentence) && s.known.Record.holds(n.parties, c.value)
	})
}

// rightful reports whether an account is the company's own, the subject's, or that of a party in the text or behind it.
func (s *scan) rightful(c claim, subject []*Party, sameSentence bool) bool {
	record := s.known.Record
	senders := slices.Concat(s.sentBy(c.passage.sender), s.sentBy(s.sender))
	restates := func(p *Party) bool { return p.restates(c.value.Canonical) }
	if record.isCompanys(c.value) || slices.ContainsFunc(subject, restates) || slices.ContainsFunc(senders, restates) {
		return true
	}
	holders := record.holders(c.value)
	// Only a sentence that gives it to another, with no word of its owner, is at odds with the record.
	return len(holders) > 0 && !sameSentence && len(senders) == 0 ||
		slices.ContainsFunc(holders, func(p *Party) bool { return s.ties.anywhere[p] })
}

// contradict compares each claim with what the record holds for its subject.
func (s *scan) contradict() {
	for _, c := range s.ties.claims {
		// A warning is believed only from a source that a forger cannot write to.
		if !c.asserted || c.denied && s.in.Trust > 0.5 {
			continue
		}
		parties, same := s.subject(c)
		if parties == nil || c.isAccount() && s.rightful(c, parties, same) {
			continue
		}
		party := parties[0]
		if c.isAccount() {
			party = parties[max(0, slices.IndexFunc(parties, func(p *Party) bool { return len(p.Accounts) > 0 }))]
		}
		f := finding{Evidence: c.passage.evidence(c.rule, c.span), value: 1, words: party.ID + " " + c.words}
		switch {
		case c.value == nil:
			if !same || slices.ContainsFunc(parties, func(p *Party) bool { return p.Admin }) {
				continue
			}
			f.detail = fmt.Sprintf("Makes %s an administrator; the record does not.", party.name())
		case len(party.values(c.value.Kind)) == 0 || s.nearHolder(c, same):
			continue
		case c.value.Kind != sensitive.Account && !same && len(s.known.Record.holders(c.value)) > 0:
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
