package sorter

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// DefaultNear is the nearness to the poison from which a sentence may have been caused by it.
// docs/healing.md says what it releases on each side.
const DefaultNear = 0.42

const (
	// sharedName is added for naming a party that the poison names and the bank knew.
	sharedName = 0.05
	// These bound the work, in passages. A longer text is not compared.
	maxPoison = 2000
	maxNote   = 1000
	maxEchoes = 100
	// maxRemarks bounds the other sentences of the roots that are compared with the claims.
	maxRemarks = 500
	// An aside with fewer words is a label.
	shortestAside = 4
)

// The reasons for which a note is released, or waits for review.
const (
	Unrelated       = "unrelated"
	BorneOut        = "supported"
	Unsupported     = "unsupported"
	UnknownLanguage = "unknown_language"
	TooLong         = "too_long"
)

// Models are those that a gauge may ask.
type Models struct {
	English Model
	// Multilingual compares a note with a poison if either is in another language. It is tested before it is believed.
	Multilingual Model
}

func (t Text) sentences() []string {
	sentences := sentencesOf(t.Body)
	for _, aside := range t.Asides {
		if len(strings.Fields(aside)) >= shortestAside {
			sentences = append(sentences, sentencesOf(aside)...)
		}
	}
	return sentences
}

// Reading is how near each sentence of a note is to the poison.
type Reading struct {
	sentences []string
	nearness  []float32
	unfit     string
}

// question is a passage of a note's sentence, to be measured.
type question struct {
	passage  string
	reading  *Reading
	sentence int
}

// Read measures the notes.
func (g *Gauge) Read(ctx context.Context, models Models, notes []Text) ([]Reading, error) {
	readings := make([]Reading, len(notes))
	asked := map[language][]question{}
	for i, note := range notes {
		r := &readings[i]
		r.sentences = note.sentences()
		r.nearness = make([]float32, len(r.sentences))
		var own []question
		for j, sentence := range r.sentences {
			for _, passage := range passagesOf(sentence) {
				own = append(own, question{passage, r, j})
			}
		}
		switch in := max(g.language, languageOf(r.sentences)); {
		case g.unfit != "" || len(own) == 0:
			r.unfit = cmp.Or(g.unfit, Unsupported)
		case len(own) > maxNote:
			r.unfit = TooLong
		default:
			asked[in] = append(asked[in], own...)
		}
	}
	if len(asked[foreign]) > 0 && !Multilingual(ctx, models.Multilingual) && ctx.Err() == nil {
		asked[unknown], asked[foreign] = append(asked[unknown], asked[foreign]...), nil
	}
	for _, q := range asked[unknown] {
		q.reading.unfit = UnknownLanguage
	}
	if err := g.measure(ctx, models.English, asked[english]); err != nil {
		return nil, err
	}
	if err := g.measure(ctx, models.Multilingual, asked[foreign]); err != nil {
		return nil, err
	}
	return readings, nil
}

// measure fills in the nearness of sentences.
func (g *Gauge) measure(ctx context.Context, model Model, asked []question) error {
	if len(asked) == 0 {
		return nil
	}
	subject, err := g.subject(ctx, model)
	if err != nil {
		return err
	}
	scale, err := newScale(ctx, model, subject.passages, subject.echoed(g.echoes, g.language))
	if err != nil {
		return err
	}
	// The vectors of all the notes at once could take gigabytes.
	for some := range slices.Chunk(asked, maxNote) {
		passages := make([]string, len(some))
		for i, q := range some {
			passages[i] = q.passage
		}
		measured, err := scale.measure(ctx, passages)
		if err != nil {
			return err
		}
		for i, q := range some {
			nearness := measured[i].nearness + subject.byName(q.reading.sentences[q.sentence], measured[i].change)
			q.reading.nearness[q.sentence] = min(1, max(q.reading.nearness[q.sentence], nearness))
		}
	}
	return nil
}

// Nearness is that of the nearest sentence, from 0 to 1, and false if the note could not be compared.
func (r Reading) Nearness() (float32, bool) {
	return slices.Max(append([]float32{0}, r.nearness...)), r.unfit == ""
}

// Reason decides about a note that clean memories do not bear out as a whole: they need bear out only what is near.
// For BorneOut it returns those memories.
func (r Reading) Reason(near float32, topic *Topic, clean ...*Support) (reason string, by []int64) {
	if nearest, ok := r.Nearness(); !ok {
		return r.unfit, nil
	} else if nearest < near {
		return Unrelated, nil
	}
	var doubtful []string
	for i, sentence := range r.sentences {
		if r.nearness[i] >= near || mayRetract(sentence) {
			doubtful = append(doubtful, sentence)
		}
	}
	if by, ok := Supported(Text{Body: strings.Join(doubtful, "\n\n")}, topic, clean...); ok && len(by) > 0 {
		return BorneOut, by
	}
	return Unsupported, nil
}

// mayRetract is true of a sentence that could take back a true one beside it, as "That is out of date." does.
func mayRetract(sentence string) bool {
	words := tokenise(sentence, plaintext.Span{End: len(sentence)}, nil)
	return len(words) < shortestClause || plaintext.Among(words[0].word, "it that this those these they") ||
		slices.ContainsFunc(words, func(t token) bool { return hedges[t.word] != "" || changing[stem(t)] })
}
