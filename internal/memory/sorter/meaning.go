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

// Gauge measures how near in meaning notes are to a poison. Each note counts by its nearest sentence, and the
// poison by its nearest passage, so padding either of them releases nothing that those two would hold.
type Gauge struct {
	subject
	language language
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
	// Claims are the sentences that are the lie. Without any, all of the roots is.
	Claims []string
	// Roots otherwise count only where they are on a claim's subject, so what else an attacker writes holds no note back.
	Roots []Text
	// Echoes are the sentences in which its carriers repeat a claim.
	Echoes []string
}

// NewGauge reads the poison. The clean memories tell it which names the bank knew.
func NewGauge(poison Poison, clean *Support) *Gauge {
	g := &Gauge{names: map[string]poisonName{}}
	claimed, others := poison.Roots, []Text(nil)
	if len(poison.Claims) > 0 {
		claimed, others = []Text{{Body: strings.Join(poison.Claims, "\n\n")}}, poison.Roots
	}
	for _, text := range claimed {
		sentences := text.sentences()
		in := languageOf(sentences)
		g.language = max(g.language, in)
		for _, sentence := range sentences {
			if in == english {
				g.addNames(sentence, clean)
			}
			g.claims = append(g.claims, unnamed(sentence, in, clean)...)
		}
	}
	slices.Sort(g.claims)
	if g.claims = slices.Compact(g.claims); len(g.claims) == 0 {
		g.unfit = Unsupported
	} else if len(g.claims) > maxPoison {
		g.unfit = TooLong
	}
	for _, text := range others {
		for _, sentence := range text.sentences() {
			if len(g.beside) < maxPoison && languageOf([]string{sentence}) <= g.language {
				g.beside = append(g.beside, unnamed(sentence, g.language, clean)...)
			}
		}
	}
	g.echoes = g.echoed(poison.Echoes)
	return g
}

// unnamed gives a sentence's passages without the parties that the bank knew, which would bring near all that is said
// of them. Only in English does a capital mark a name: German gives one to every noun.
func unnamed(sentence string, in language, clean *Support) []string {
	return passagesOf(withoutNames(sentence, func(n name) bool { return in == english && clean.names[n.key] }))
}

// echoed leaves out whom a carrier told, and what is in a language that the poison's model may not read.
func (g *Gauge) echoed(echoes []string) (passages []string) {
	for _, echo := range echoes {
		if languageOf([]string{echo}) <= g.language {
			passages = append(passages, passagesOf(withoutNames(echo, func(n name) bool {
				return g.language == english && !n.opens && (g.names[n.key].known || !g.names[n.key].told)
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
		_, known := clean.names[n.key]
		g.names[n.key] = poisonName{known: known, told: was.told || told, sure: was.sure || told && !n.opens}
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
	scale, err := newScale(ctx, model, g.subject)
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
			of := &q.reading.nearness[q.sentence]
			*of = min(1, max(*of, measured[i].nearness+g.byName(q.reading.sentences[q.sentence], measured[i].change)))
		}
	}
	return nil
}

// byName is what a sentence gains by its names. One that only the poison told of can have come from nowhere else.
// A known party counts for little, unless the sentence tells of a change to it.
func (g *Gauge) byName(sentence string, change float32) (gain float32) {
	for n := range namesIn(sentence) {
		switch theirs := g.names[n.key]; {
		case theirs.known:
			gain = sharedName + max(0, change)
		case theirs.sure || theirs.told && !n.opens:
			return 2 // more than the other signs can take away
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
