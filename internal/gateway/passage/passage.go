// Package passage knows a text again within another, whatever stands around it
// and however it is quoted, from digests alone. It does no I/O.
package passage

import (
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// Shortest is the fewest words that a passage has. Fewer would match by chance.
const Shortest = 4

// Passage stands for a run of words.
type Passage struct {
	// Probe is the digest of its first words, under which it is filed, and Digest that of all.
	Probe, Digest int64
	Words         int
}

// Text is a text read into words.
type Text struct {
	digest func(string) int64
	read   *plaintext.Text
	words  []string
	spans  []plaintext.Span
	// starts are the words at which each probe's first words stand.
	starts map[int64][]int
}

// Read reads a text, which may be JSON or HTML.
func Read(text string, digest func(string) int64) *Text {
	t := &Text{digest: digest, read: plaintext.Read(text)}
	for span := range plaintext.Words(t.read.S) {
		t.words, t.spans = append(t.words, plaintext.Fold(t.read.S[span.Start:span.End])), append(t.spans, span)
	}
	return t
}

func (t *Text) digestOf(first, count int) int64 {
	return t.digest("passage:" + strings.Join(t.words[first:first+count], " "))
}

func (t *Text) spanOf(first, count int) plaintext.Span {
	return t.read.Source(t.spans[first].Start, t.spans[first+count-1].End)
}

// Located is a passage with its place in a text.
type Located struct {
	Passage
	plaintext.Span
}

// Passages are the text's sentences. One that is too short joins its neighbour.
func (t *Text) Passages() (found []Located) {
	var ends []int
	last, word := 0, 0
	for sentence := range plaintext.Sentences(t.read.S) {
		for word < len(t.spans) && t.spans[word].Start < sentence.End {
			word++
		}
		if word-last >= Shortest && len(t.words)-word >= Shortest {
			ends, last = append(ends, word), word
		}
	}
	if len(t.words) >= Shortest {
		ends = append(ends, len(t.words))
	}
	first := 0
	for _, end := range ends {
		passage := Passage{t.digestOf(first, Shortest), t.digestOf(first, end-first), end - first}
		found, first = append(found, Located{passage, t.spanOf(first, end-first)}), end
	}
	return found
}

// Probes are those of every passage that the text may hold.
func (t *Text) Probes() []int64 {
	if t.starts == nil {
		t.starts = map[int64][]int{}
		for i := 0; i+Shortest <= len(t.words); i++ {
			probe := t.digestOf(i, Shortest)
			t.starts[probe] = append(t.starts[probe], i)
		}
	}
	return slices.Collect(maps.Keys(t.starts))
}

// Find returns the places of a passage in the text, once Probes has been called.
func (t *Text) Find(passage Passage) (spans []plaintext.Span) {
	for _, first := range t.starts[passage.Probe] {
		if first+passage.Words <= len(t.words) && t.digestOf(first, passage.Words) == passage.Digest {
			spans = append(spans, t.spanOf(first, passage.Words))
		}
	}
	return spans
}
