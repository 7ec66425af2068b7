package sorter

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// A passage's nearness is its cosine to the poison, plus these shares of two weaker signs.
const (
	// The mean of a poison's passages is nearer to each than they are to each other, and less is near to it by chance.
	gistWeight = 1.3
	// changeWeight is for how much it sounds like the sentences of changes.txt.
	changeWeight = 0.6
	// kinWeight is for the mean cosine of the kinWords words of the poison that have the nearest kin among its own.
	kinWeight = 0.4
	kinWords  = 4
)

// scale is a poison as one model sees it.
type scale struct {
	ofPassages, ofWords space
	passages, words     []vector
	gist, change        vector
}

func newScale(ctx context.Context, model Model, passages, echoes []string) (*scale, error) {
	var s scale
	var err error
	ordinary, changes := linesOf(ordinaryFile), linesOf(changesFile)
	if s.ofPassages, err = newSpace(ctx, model, ordinary); err != nil {
		return nil, err
	}
	if s.ofWords, err = newSpace(ctx, model, vocabulary(ordinary...)); err != nil {
		return nil, err
	}
	placed, err := s.ofPassages.place(ctx, slices.Concat(ordinary, changes, passages, echoes))
	if err != nil {
		return nil, err
	}
	s.change = mean(placed[len(ordinary):][:len(changes)]).from(mean(placed[:len(ordinary)]))
	s.passages = placed[len(ordinary)+len(changes):]
	s.gist = unit(mean(s.passages[:len(passages)]))
	s.words, err = s.ofWords.place(ctx, vocabulary(passages...))
	return &s, err
}

// measurement is a passage's nearness, and how much it sounds like a change.
type measurement struct{ nearness, change float32 }

func (s *scale) measure(ctx context.Context, passages []string) ([]measurement, error) {
	vectors, err := s.ofPassages.place(ctx, passages)
	if err != nil {
		return nil, err
	}
	kin, err := s.kinOf(ctx, vocabulary(passages...))
	if err != nil {
		return nil, err
	}
	measured := make([]measurement, len(passages))
	for i, v := range vectors {
		_, cosine := v.nearest(s.passages)
		change := s.change.dot(v)
		measured[i] = measurement{max(cosine, gistWeight*s.gist.dot(v)) + changeWeight*change + kinWeight*kinship(passages[i], kin), change}
	}
	return measured, nil
}

// nearest finds the nearest of the others, if any has a cosine above 0.
func (v vector) nearest(others []vector) (place int, cosine float32) {
	for i, other := range others {
		if c := other.dot(v); c > cosine {
			place, cosine = i, c
		}
	}
	return place, cosine
}

// relative is the word of the poison that is nearest to another.
type relative struct {
	word   int
	cosine float32
}

func (s *scale) kinOf(ctx context.Context, words []string) (map[string]relative, error) {
	vectors, err := s.ofWords.place(ctx, words)
	kin := make(map[string]relative, len(words))
	for i, v := range vectors {
		word, cosine := v.nearest(s.words)
		kin[words[i]] = relative{word, cosine}
	}
	return kin, err
}

// kinship is high if a passage has kin to several words of the poison, as a retelling has and a note on the same trade has not.
func kinship(passage string, kin map[string]relative) (share float32) {
	best := map[int]float32{}
	for _, word := range vocabulary(passage) {
		best[kin[word].word] = max(best[kin[word].word], kin[word].cosine)
	}
	cosines := slices.Sorted(maps.Values(best))
	for _, cosine := range cosines[max(0, len(cosines)-kinWords):] {
		share += cosine / kinWords
	}
	return share
}

// vocabulary is the words of some texts that say something, each once.
func vocabulary(texts ...string) (words []string) {
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
			if len(word) > 2 && !englishWords[word] && !foreignWords[word] {
				words = append(words, word)
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
