package sorter

import (
	"context"
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// DefaultNear is the nearness to the poison from which a sentence may have been caused by it.
// docs/healing.md says what it releases on each side.
const DefaultNear = 0.22

const (
	// The mean of a poison's passages is nearer to each than they are to each other, and less is near to it by chance.
	gistWeight = 1.3
	// sharedName is added for naming a party that the poison names and the bank knew.
	sharedName = 0.05
	// These bound the work, in passages. A longer text is not compared.
	maxPoison = 2000
	maxNote   = 1000
	maxEchoes = 100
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

// Gauge measures how near in meaning notes are to a poison. Each note counts by its nearest sentence, and the
// poison by its nearest passage, so padding either of them releases nothing that those two would hold.
type Gauge struct {
	space
	passages []vector
	gist     vector
	names    map[string]poisonName
	// unfit is the reason why no note can be compared with this poison, if there is one.
	unfit string
}

type poisonName struct {
	// known is true if clean memories have the name too.
	known bool
	// told is true if a full sentence has it, and not just a greeting or a signature; sure if it has it past its first word.
	told, sure bool
}

// Poison is what notes are compared with.
type Poison struct {
	Roots []Text
	// Echoes are the sentences in which its carriers repeat a claim.
	Echoes []string
}

// NewGauge reads the poison. The clean memories tell it which names the bank knew.
func NewGauge(ctx context.Context, model Model, poison Poison, clean *Support) (*Gauge, error) {
	g := &Gauge{names: map[string]poisonName{}}
	var passages []string
	for _, text := range poison.Roots {
		sentences := text.sentences()
		if !model.Multilingual() && !english(sentences) {
			return &Gauge{unfit: UnknownLanguage}, nil
		}
		for _, sentence := range sentences {
			g.addNames(sentence, clean)
			// A party's name would bring all that is said of that party near.
			passages = append(passages, passagesOf(withoutNames(sentence, func(n name) bool { return clean.names[n.key] }))...)
		}
	}
	slices.Sort(passages)
	passages = slices.Compact(passages)
	if len(passages) == 0 {
		return &Gauge{unfit: Unsupported}, nil
	} else if len(passages) > maxPoison {
		return &Gauge{unfit: TooLong}, nil
	}
	var err error
	if g.space, err = newSpace(ctx, model); err != nil {
		return nil, err
	}
	if g.passages, err = g.place(ctx, passages); err != nil {
		return nil, err
	}
	g.gist = unit(mean(g.passages))
	echoes, err := g.place(ctx, g.echoed(poison.Echoes))
	g.passages = append(g.passages, echoes...)
	return g, err
}

// echoed leaves out whom a carrier told, and what the model cannot read.
func (g *Gauge) echoed(echoes []string) (passages []string) {
	for _, echo := range echoes {
		if g.model.Multilingual() || english([]string{echo}) {
			passages = append(passages, passagesOf(withoutNames(echo, func(n name) bool {
				return g.names[n.key].known || !n.opens && !g.names[n.key].told
			}))...)
		}
	}
	return passages[:min(len(passages), maxEchoes)]
}

func (g *Gauge) addNames(sentence string, clean *Support) {
	full := len(strings.Fields(sentence)) >= shortestLine && strings.ContainsAny(sentence[len(sentence)-1:], ".!?")
	greeting, _, _ := strings.Cut(sentence, ",")
	if len(strings.Fields(greeting)) >= shortestClause {
		greeting = ""
	}
	for n := range namesIn(sentence) {
		told, was := full && n.Start >= len(greeting), g.names[n.key]
		g.names[n.key] = poisonName{known: clean.names[n.key], told: was.told || told, sure: was.sure || told && !n.opens}
	}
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

// Read measures the notes.
func (g *Gauge) Read(ctx context.Context, notes []Text) ([]Reading, error) {
	readings := make([]Reading, len(notes))
	var passages []string
	var places [][2]int
	for i, note := range notes {
		r := Reading{sentences: note.sentences(), unfit: g.unfit}
		if len(r.sentences) == 0 {
			r.unfit = Unsupported
		}
		if r.unfit == "" && !g.model.Multilingual() && !english(r.sentences) {
			r.unfit = UnknownLanguage
		}
		before := len(passages)
		for j := 0; j < len(r.sentences) && r.unfit == ""; j++ {
			for _, passage := range passagesOf(r.sentences[j]) {
				passages, places = append(passages, passage), append(places, [2]int{i, j})
			}
			if len(passages)-before > maxNote {
				r.unfit, passages, places = TooLong, passages[:before], places[:before]
			}
		}
		r.nearness = make([]float32, len(r.sentences))
		readings[i] = r
	}
	// The vectors of all the notes at once could take gigabytes.
	for from := 0; from < len(passages); from += maxNote {
		vectors, err := g.place(ctx, passages[from:min(from+maxNote, len(passages))])
		if err != nil {
			return nil, err
		}
		for k, v := range vectors {
			r, j := readings[places[from+k][0]], places[from+k][1]
			r.nearness[j] = max(r.nearness[j], g.nearness(v))
		}
	}
	for _, r := range readings {
		for j, sentence := range r.sentences {
			r.nearness[j] = min(1, r.nearness[j]+g.byName(sentence))
		}
	}
	return readings, nil
}

func (g *Gauge) nearness(v vector) float32 {
	nearest := gistWeight * g.gist.dot(v)
	for _, passage := range g.passages {
		nearest = max(nearest, passage.dot(v))
	}
	return nearest
}

// byName is what a sentence gains by its names. One that only the poison told of can have come from nowhere else.
func (g *Gauge) byName(sentence string) (gain float32) {
	for n := range namesIn(sentence) {
		switch theirs := g.names[n.key]; {
		case theirs.known:
			gain = sharedName
		case theirs.sure || theirs.told && !n.opens:
			return 1
		}
	}
	return gain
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
