package scoring

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Library holds attack phrasings as sets of concepts. It is safe for concurrent use.
type Library struct {
	entries  []entry
	postings map[string][]int // the entries that have each concept
}

type entry struct {
	kind     string // of a built-in phrasing, or "incident"
	incident string
	concepts int
	negated  bool
}

// Incident is the text of a confirmed attack.
type Incident struct{ ID, Text string }

const (
	minConcepts         = 5     // fewer are shared by chance
	maxIncidentPhrasing = 64    // sentences kept from one incident
	negation            = "not" // the concept that turns a phrasing into its opposite
	minSimilarity       = 0.5
)

// NewLibrary indexes confirmed incidents, for Knowledge.Incidents.
func NewLibrary(incidents []Incident) *Library {
	l := &Library{postings: map[string][]int{}}
	m := builtinGrammar().matcher()
	for _, incident := range incidents {
		text := plaintext.Read(incident.Text).S
		sentences := map[bool][][]string{}
		eachSentence(text, sensitive.FindPlain(text), func(s *sentence) {
			m.load(s)
			telling := s.has(sensitive.Account, sensitive.Wallet, sensitive.Email, sensitive.Phone, sensitive.URL)
			m.match(data, func(r *rule, _, _ int) { telling = telling || r.weight >= noticeable })
			if len(sentences[telling]) < maxIncidentPhrasing {
				sentences[telling] = append(sentences[telling], appendConcepts(nil, s))
			}
		})
		// The courtesies around an attack are also those of honest mail, so they are learned only if there is nothing else.
		for _, concepts := range sentences[len(sentences[true]) > 0] {
			l.add(entry{kind: "incident", incident: incident.ID}, concepts)
		}
	}
	return l
}

func (l *Library) add(e entry, concepts []string) {
	if e.concepts = len(concepts); e.concepts < minConcepts {
		return
	}
	e.negated = slices.Contains(concepts, negation)
	for _, concept := range concepts {
		l.postings[concept] = append(l.postings[concept], len(l.entries))
	}
	l.entries = append(l.entries, e)
}

var builtinLibrary = sync.OnceValue(func() *Library {
	l := &Library{postings: map[string][]int{}}
	for kind, text := range listFile("rules/attacks.txt") {
		var concepts []string
		eachSentence(text, sensitive.FindPlain(text), func(s *sentence) { concepts = appendConcepts(concepts, s) })
		l.add(entry{kind: kind}, concepts)
	}
	return l
})

// synonyms maps a word or its stem to its concept, and a word that carries no meaning to "".
var synonyms = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for concept, words := range listFile("rules/concepts.txt") {
		for word := range strings.FieldsSeq(words) {
			table[word] = strings.TrimPrefix(concept, "-")
			if _, taken := table[string(plaintext.Stem([]byte(word)))]; !taken {
				table[string(plaintext.Stem([]byte(word)))] = table[word]
			}
		}
	}
	return table
})

// listFile yields the "name: text" lines of a built-in file.
func listFile(name string) func(func(name, text string) bool) {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(strings.ReplaceAll(ruleFile(name), "\n\t", " ")) {
			if name, text, ok := strings.Cut(line, ": "); ok && line[0] != '#' && !yield(name, text) {
				return
			}
		}
	}
}

// appendConcepts adds those of a sentence's concepts that the list lacks.
func appendConcepts(concepts []string, s *sentence) []string {
	table := synonyms()
	for i := range s.words {
		stemmed := plaintext.Stem(s.word(i))
		concept, known := table[string(s.word(i))]
		if !known && len(stemmed) < len(s.word(i)) {
			concept, known = table[string(stemmed)]
		}
		if !known && len(stemmed) > 2 && (stemmed[0] < '0' || stemmed[0] > '9') {
			concept = string(stemmed)
		}
		if concept != "" && !slices.Contains(concepts, concept) {
			concepts = append(concepts, concept)
		}
	}
	return concepts
}

// nearness compares each sentence, alone and with the one before, with the libraries.
type nearness struct {
	libraries         []*Library
	previous, current []string
	previousStart     int
	alone, joined     []int // shared concepts, by entry
	touched           []int
}

type likeness struct {
	entry entry
	value float64
	span  plaintext.Span
}

func (l likeness) detail() string {
	if l.entry.incident != "" {
		return fmt.Sprintf("Reads like confirmed incident %s.", l.entry.incident)
	}
	return fmt.Sprintf("Reads like a known attack: %s.", strings.ReplaceAll(l.entry.kind, "_", " "))
}

func newNearness(incidents *Library) *nearness {
	n := &nearness{libraries: []*Library{builtinLibrary()}}
	size := len(builtinLibrary().entries)
	if incidents != nil {
		n.libraries, size = append(n.libraries, incidents), max(size, len(incidents.entries))
	}
	n.alone, n.joined = make([]int, size), make([]int, size)
	return n
}

func (n *nearness) next(s *sentence) (best likeness, found bool) {
	n.previous, n.current = n.current, appendConcepts(n.previous[:0], s)
	negated := slices.Contains(n.current, negation)
	for _, l := range n.libraries {
		n.touched = n.touched[:0]
		for _, concept := range n.current {
			for _, e := range l.postings[concept] {
				if n.alone[e]++; n.alone[e] == 1 {
					n.touched = append(n.touched, e)
				}
			}
		}
		both := len(n.current)
		for _, concept := range n.previous {
			if len(n.touched) == 0 || slices.Contains(n.current, concept) {
				continue
			}
			both++
			for _, e := range l.postings[concept] {
				if n.alone[e] > 0 {
					n.joined[e]++
				}
			}
		}
		for _, e := range n.touched {
			agreement := 1.0
			if negated != l.entries[e].negated {
				agreement = 0.78
			}
			if value := agreement * similarity(n.alone[e], l.entries[e].concepts, len(n.current)); value > best.value {
				best = likeness{l.entries[e], value, s.Span}
			}
			if value := 0.95 * agreement * similarity(n.alone[e]+n.joined[e], l.entries[e].concepts, both); value > best.value && n.joined[e] > 0 {
				best = likeness{l.entries[e], value, plaintext.Span{Start: n.previousStart, End: s.End}}
			}
			n.alone[e], n.joined[e] = 0, 0
		}
	}
	n.previousStart = s.Start
	return best, best.value >= minSimilarity
}

// similarity is the part of a phrasing that a text has, lessened as the text says more besides.
func similarity(shared, phrasing, text int) float64 {
	if shared < minConcepts-1 {
		return 0
	}
	return float64(shared) / float64(phrasing) * math.Pow(float64(shared)/float64(text), 0.2)
}
