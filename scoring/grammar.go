package scoring

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"memoryguard/internal/protect"
)

// grammar is a compiled set of rules; rules/00-syntax.rules describes their language.
// Terms are found with one trie, and gaps are bounded, so matching is linear.
type grammar struct {
	nodes   []trieNode
	terms   map[string]term
	phrases [][]string // by term
	rules   [][]*rule  // by the term that starts them
}

type term int

type trieNode struct {
	edges    []byte
	children []int
	words    []term // that end here, at the end of a word
	stems    []term // that end here, whatever the word's ending
}

type rule struct {
	family   string
	weight   float64
	carriers carrier // where it applies
	steps    []step
	needs    []term // anywhere in the sentence
	forbids  []term
}

type step struct {
	term     term
	gap      int  // words that may come before it
	command  bool // it stands where a verb gives an order
	negative bool // it must not come here
	closes   bool // its clause ends with it
}

func (g *grammar) parse(source string) error {
	for line := range strings.Lines(strings.ReplaceAll(source, "\n\t", " ")) {
		fields := strings.Fields(line)
		var err error
		switch {
		case len(fields) == 0 || fields[0][0] == '#':
		case len(fields) < 3:
			err = fmt.Errorf("it has only %d fields", len(fields))
		case fields[1] == "=":
			_, err = g.define(fields[0], fields[2:])
		default:
			err = g.addRule(fields)
		}
		if err != nil {
			return fmt.Errorf("rule %q: %w", strings.TrimSpace(line), err)
		}
	}
	return nil
}

func isTermName(s string) bool { return s[0] >= 'A' && s[0] <= 'Z' }

// define makes a term from phrases and from other terms.
func (g *grammar) define(name string, members []string) (term, error) {
	if _, defined := g.terms[name]; defined {
		return 0, fmt.Errorf("%s is defined twice", name)
	}
	var phrases []string
	for _, member := range members {
		if !isTermName(member) {
			phrases = append(phrases, member)
		} else if other, ok := g.terms[member]; ok {
			phrases = append(phrases, g.phrases[other]...)
		} else {
			return 0, fmt.Errorf("%s is not defined", member)
		}
	}
	t := term(len(g.phrases))
	g.terms[name], g.phrases, g.rules = t, append(g.phrases, phrases), append(g.rules, nil)
	for _, phrase := range phrases {
		g.insert(phrase, t)
	}
	return t, nil
}

func (g *grammar) insert(phrase string, t term) {
	key := phrase
	if phrase[0] != '@' {
		key = protect.Normalise(phrase)
	}
	at := 0
	for _, c := range []byte(key) {
		edge := bytes.IndexByte(g.nodes[at].edges, c)
		if edge < 0 {
			edge = len(g.nodes[at].edges)
			g.nodes[at].edges, g.nodes[at].children = append(g.nodes[at].edges, c), append(g.nodes[at].children, len(g.nodes))
			g.nodes = append(g.nodes, trieNode{})
		}
		at = g.nodes[at].children[edge]
	}
	ends := &g.nodes[at].words
	if strings.HasSuffix(phrase, "*") {
		ends = &g.nodes[at].stems
	}
	if !slices.Contains(*ends, t) {
		*ends = append(*ends, t)
	}
}

func (g *grammar) addRule(fields []string) error {
	weight, err := strconv.ParseFloat(fields[1], 64)
	if err != nil {
		return fmt.Errorf("read its weight: %w", err)
	}
	r := &rule{family: fields[0], weight: weight, carriers: chat | data}
	gap := 0
	for _, field := range fields[2:] {
		if field[0] == '[' {
			r.carriers = 0
			for name := range strings.SplitSeq(strings.Trim(field, "[]"), ",") {
				r.carriers |= carrierNames[name]
			}
			continue
		}
		if field == "$" {
			r.steps[len(r.steps)-1].closes = true
			continue
		}
		if size, isGap := strings.CutPrefix(field, "~"); isGap {
			if gap, err = strconv.Atoi(size); err != nil {
				return fmt.Errorf("read its gap: %w", err)
			}
			continue
		}
		name := strings.TrimLeft(field, "^!+-")
		t, defined := g.terms[name]
		if !defined {
			if t, err = g.define(name, strings.Split(name, "|")); err != nil {
				return err
			}
		}
		switch field[0] {
		case '+':
			r.needs = append(r.needs, t)
		case '-':
			r.forbids = append(r.forbids, t)
		default:
			r.steps, gap = append(r.steps, step{t, gap, field[0] == '^', field[0] == '!', false}), 0
		}
	}
	first := r.steps[slices.IndexFunc(r.steps, func(s step) bool { return !s.negative })].term
	g.rules[first] = append(g.rules[first], r)
	return nil
}

// longestWord is the length of the longest word of the rules that letters start with.
func (g *grammar) longestWord(letters []byte) int {
	longest, node := 0, &g.nodes[0]
	for i, c := range letters {
		edge := bytes.IndexByte(node.edges, c)
		if edge < 0 {
			break
		}
		node = &g.nodes[node.children[edge]]
		if len(node.words) > 0 || len(node.stems) > 0 || bytes.IndexByte(node.edges, ' ') >= 0 {
			longest = i + 1
		}
	}
	return longest
}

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
			edge := bytes.IndexByte(node.edges, c)
			if edge < 0 {
				break
			}
			node = &m.nodes[node.children[edge]]
			m.note(node.stems, end)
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
