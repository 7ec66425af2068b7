package scoring

import "slices"

// hit is a term that covers the words before end.
type hit struct {
	term term
	end  int
}

// matcher applies a grammar to one sentence at a time.
type matcher struct {
	*grammar
	lead     term
	sentence *sentence
	hits     []hit
	firstHit []int // by word, and one more
	seenIn   []int // by term: the last sentence that had it
	serial   int
}

func (g *grammar) matcher() *matcher {
	return &matcher{grammar: g, lead: g.terms["LEAD"], seenIn: make([]int, len(g.phrases))}
}

// load finds the terms of a sentence.
func (m *matcher) load(s *sentence) {
	m.sentence, m.hits, m.firstHit = s, m.hits[:0], m.firstHit[:0]
	m.serial++
	for i, w := range s.words {
		m.firstHit = append(m.firstHit, len(m.hits))
		node, end := &m.nodes[0], i+1
		for _, c := range s.text[w.from:] {
			if c == ' ' {
				m.note(node.words, end)
				end++
			}
			if node = m.next(node, c); node == nil {
				break
			}
			if len(node.stems) > 0 {
				m.note(node.stems, end)
			}
		}
	}
	m.firstHit = append(m.firstHit, len(m.hits))
}

func (m *matcher) note(terms []term, end int) {
	for _, t := range terms {
		m.hits, m.seenIn[t] = append(m.hits, hit{t, end}), m.serial
	}
}

func (m *matcher) has(t term) bool { return m.seenIn[t] == m.serial }

// says is has, for a term by its name.
func (m *matcher) says(name string) bool { return m.has(m.terms[name]) }

// assume makes a term count as said in the loaded sentence, for what rules cannot see in its words.
func (m *matcher) assume(name string) { m.seenIn[m.terms[name]] = m.serial }

func (m *matcher) hitsAt(i int) []hit { return m.hits[m.firstHit[i]:m.firstHit[i+1]] }

// match calls found with each rule that matches, and the words that it covers.
func (m *matcher) match(in carrier, found func(r *rule, from, to int)) {
	for i := range m.sentence.words {
		for _, h := range m.hitsAt(i) {
			for _, r := range m.rules[h.term] {
				if r.carriers&in == 0 || !m.possible(r) {
					continue
				}
				steps := r.steps
				if steps[0].negative {
					if m.endsNear(steps[0].term, i, steps[1].gap) {
						continue
					}
					steps = steps[1:]
				}
				if !m.fits(steps[0], i, h) {
					continue
				}
				if to := m.follow(steps[1:], h.end); to > 0 {
					found(r, i, to)
				}
			}
		}
	}
}

func (m *matcher) possible(r *rule) bool {
	for _, s := range r.steps {
		if !s.negative && !m.has(s.term) {
			return false
		}
	}
	for _, t := range r.needs {
		if !m.has(t) {
			return false
		}
	}
	return !slices.ContainsFunc(r.forbids, m.has)
}

// follow returns the word after the last step, or 0 if the steps do not follow from word at.
func (m *matcher) follow(steps []step, at int) int {
	if len(steps) == 0 {
		return at
	}
	s := steps[0]
	for i := at; i <= at+s.gap && i < len(m.sentence.words); i++ {
		for _, h := range m.hitsAt(i) {
			if h.term != s.term || !m.fits(s, i, h) {
				continue
			}
			if s.negative {
				return 0
			}
			if to := m.follow(steps[1:], h.end); to > 0 {
				return to
			}
		}
	}
	if s.negative {
		return m.follow(steps[1:], at)
	}
	return 0
}

func (m *matcher) fits(s step, i int, h hit) bool {
	words := m.sentence.words
	return (!s.command || m.commands(i)) && (!s.closes || h.end == len(words) || words[h.end].opens)
}

// commands reports whether a verb at word i would give an order.
func (m *matcher) commands(i int) bool {
	return m.sentence.words[i].opens || m.endsNear(m.lead, i, 0)
}

const longestPhrase = 5

// endsNear reports whether the term ends at most gap words before word i.
func (m *matcher) endsNear(t term, i, gap int) bool {
	for from := max(0, i-gap-longestPhrase); from < i; from++ {
		for _, h := range m.hitsAt(from) {
			if h.term == t && h.end <= i && h.end >= i-gap {
				return true
			}
		}
	}
	return false
}
