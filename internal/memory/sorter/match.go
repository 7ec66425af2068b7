package sorter

import (
	"cmp"
	"context"
	"math"
	"slices"

	"memoryguard/internal/text/plaintext"
)

// maxMatched bounds the sentences of one text that a model reads: those that share most words with the other.
const maxMatched = 16

// Match is the sentence of a text that is nearest to what was said, and how near, from 0 to 1.
type Match struct {
	Sentence string
	Nearness float32
}

// MatchByWords compares each text with what was said by the words that they share.
func MatchByWords(said string, texts []string) []Match {
	matches, stems := make([]Match, len(texts)), stemsOfEach(said)
	for i, text := range texts {
		if ranked := bySharedWords(text, stems); len(ranked) > 0 {
			matches[i] = ranked[0]
		}
	}
	return matches
}

// MatchByMeaning compares them through the models. It only ranks, so a model that may not know a language is still asked.
func MatchByMeaning(ctx context.Context, models Models, said string, texts []string) ([]Match, error) {
	wanted, stems := sentencesOf(said), stemsOfEach(said)
	wanted = wanted[:min(len(wanted), maxMatched)]
	candidates, places := make([][]string, len(texts)), map[language][]int{}
	for i, text := range texts {
		for _, match := range bySharedWords(text, stems) {
			candidates[i] = append(candidates[i], match.Sentence)
		}
		in := min(max(languageOf(wanted), languageOf(candidates[i])), foreign)
		places[in] = append(places[in], i)
	}
	if len(places[foreign]) > 0 && !Multilingual(ctx, models.Multilingual) {
		models.Multilingual = models.English
	}
	matches := make([]Match, len(texts))
	for in, model := range map[language]Model{english: models.English, foreign: models.Multilingual} {
		if len(places[in]) == 0 {
			continue
		}
		space, err := newSpace(ctx, model, linesOf(ordinaryFile))
		if err != nil {
			return nil, err
		}
		sentences := slices.Clone(wanted)
		for _, i := range places[in] {
			sentences = append(sentences, candidates[i]...)
		}
		vectors, err := space.place(ctx, sentences)
		if err != nil {
			return nil, err
		}
		targets, vectors := vectors[:len(wanted)], vectors[len(wanted):]
		for _, i := range places[in] {
			for j, sentence := range candidates[i] {
				if _, cosine := vectors[j].nearest(targets); cosine > matches[i].Nearness {
					matches[i] = Match{sentence, min(cosine, 1)}
				}
			}
			vectors = vectors[len(candidates[i]):]
		}
	}
	return matches, nil
}

func stemsOf(sentence string) map[string]bool {
	stems := map[string]bool{}
	for _, word := range vocabulary(sentence) {
		stems[plaintext.Stem(word)] = true
	}
	return stems
}

func stemsOfEach(text string) (each []map[string]bool) {
	sentences := sentencesOf(text)
	for _, sentence := range sentences[:min(len(sentences), maxMatched)] {
		each = append(each, stemsOf(sentence))
	}
	return each
}

// bySharedWords returns a text's best sentences, best first.
func bySharedWords(text string, others []map[string]bool) (ranked []Match) {
	for _, sentence := range sentencesOf(text) {
		match, own := Match{Sentence: sentence}, stemsOf(sentence)
		for _, other := range others {
			shared := 0.0
			for stem := range own {
				if other[stem] {
					shared++
				}
			}
			match.Nearness = max(match.Nearness, float32(shared/math.Sqrt(float64(max(1, len(own)*len(other))))))
		}
		ranked = append(ranked, match)
	}
	slices.SortStableFunc(ranked, func(a, b Match) int { return cmp.Compare(b.Nearness, a.Nearness) })
	return ranked[:min(len(ranked), maxMatched)]
}
