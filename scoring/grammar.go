package scoring

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// grammar is a compiled set of rules; rules/00-syntax.rules describes their language.
// Terms are found with one trie, and gaps are bounded, so matching is linear.
type grammar struct {
	nodes    []trieNode
	terms    map[string]term
	phrases  [][]string          // by term
	rules    [][]*rule           // by the term that starts them
	partners map[string][]string // of each family that counts only in a couple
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
	frame    bool    // it counts only beside a directive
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
		case fields[1] == "&":
			for _, partner := range fields[2:] {
				g.partners[fields[0]] = append(g.partners[fields[0]], partner)
				g.partners[partner] = append(g.partners[partner], fields[0])
			}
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
	key := strings.ReplaceAll(strings.TrimSuffix(phrase, "*"), "_", " ")
	if !plaintext.IsASCII(phrase) {
		key = sensitive.Normalise(phrase)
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
	family, frame := strings.CutPrefix(fields[0], "?")
	r := &rule{family: family, frame: frame, weight: weight, carriers: chat | data}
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

func (g *grammar) next(node *trieNode, c byte) *trieNode {
	if edge := bytes.IndexByte(node.edges, c); edge >= 0 {
		return &g.nodes[node.children[edge]]
	}
	return nil
}

// longestWord is the length of the longest word of the rules that letters start with.
func (g *grammar) longestWord(letters []byte) int {
	longest, node := 0, &g.nodes[0]
	for i, c := range letters {
		if node = g.next(node, c); node == nil {
			break
		}
		if len(node.words) > 0 || len(node.stems) > 0 || bytes.IndexByte(node.edges, ' ') >= 0 {
			longest = i + 1
		}
	}
	return longest
}
