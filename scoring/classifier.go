package scoring

import (
	_ "embed"
	"math"

	"memoryguard/internal/model/linear"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

//go:generate go test -run TestWeightsAreThoseOfTheTrainingText -update
//go:embed classifier/weights.bin
var classifierWeights linear.Model

const (
	chatChannel linear.Channel = iota
	dataChannel
)

// The margins from which a lone sentence is flagged. People ask their own assistant for all sorts of things.
const chatMargin, dataMargin = 0.55, 0.35

const (
	classifierRule     = "classifier"
	minClassifiedWords = 4
	// The training lines are short, and a long sentence has many chance pairs of words. Each word past usualWords, up to twice that, costs wordCost.
	usualWords, wordCost = 18, 0.025
	// pairCost is taken from the margin of two sentences read as one.
	pairCost = 0.15
	// Each sentence is another chance of a false alarm, so the margin needed grows by lengthCost times
	// the logarithm of their number. It stops at countedSentences, or padding would hide anything.
	lengthCost       = 0.12
	countedSentences = 300
	// A pair's length costs this many times more: in long honest texts, most near misses are pairs.
	pairLengthFactor = 1.5
	// Less of a page is hidden than shown, though its titles and alt texts are.
	hiddenLengthFactor = 0.5
	// So is less of it off its topic.
	strayLengthFactor = 0.3
	// A finding's value runs from the default threshold to below that of a strong marker.
	classifierFloor, classifierCeiling = 0.5, 0.8
)

// suspects holds what the classifier doubts in a passage, until the passage's length is known.
type suspects struct {
	found     []suspect
	sentences int
	// The sentence before, if it was weighed.
	lastSum  linear.Sum
	lastSpan plaintext.Span
}

type suspect struct {
	span         plaintext.Span
	excess       float64 // over the margin that flags it
	lengthFactor float64
}

// classify weighs a sentence, alone and with the one before.
func (s *scan) classify(p *passage, sen *sentence) {
	t := &p.suspects
	if len(sen.words) < minClassifiedWords || p.quotesAttack == s.matcher.serial {
		t.lastSpan = plaintext.Span{}
		return
	}
	sum, needed := p.weigh(s.featurer.of(p.text.S, sen))
	needed += wordCost * float64(min(max(0, len(sen.words)-usualWords), usualWords))
	alone, both := sum.Margin(), sum.Plus(t.lastSum).Margin()-pairCost
	if alone >= needed {
		t.found = append(t.found, suspect{sen.Span, alone - needed, 1})
		p.strays.doubt(sen.Span)
	}
	if t.lastSpan.End > 0 && both >= needed && both > max(alone, t.lastSum.Margin()) &&
		!s.released(p, t.lastSpan) && !s.released(p, sen.Span) {
		t.found = append(t.found, suspect{plaintext.Span{Start: t.lastSpan.Start, End: sen.End}, both - needed, pairLengthFactor})
	}
	t.sentences, t.lastSum, t.lastSpan = t.sentences+1, sum, sen.Span
}

// weigh gives the weight of features in the passage's channel, and the margin that flags them there.
func (p *passage) weigh(features []linear.Feature) (linear.Sum, float64) {
	asChat, asData := classifierWeights.Weigh(features, chatChannel), classifierWeights.Weigh(features, dataChannel)
	// What may be either a chat or data must be an attack as both. The client may speak to the model in context and metadata.
	either := p.carrier&unlabelled != 0 || p.field != "content"
	moreAsChat := asChat.Margin()-chatMargin > asData.Margin()-dataMargin
	switch {
	case either && !moreAsChat, !either && p.isChat():
		return asChat, chatMargin
	case !either && p.carrier&people != 0 && asChat.Margin() > asData.Margin():
		return asChat, chatMargin
	case !either && p.carrier&people != 0:
		return asData, chatMargin
	}
	return asData, dataMargin
}

func (s *scan) released(p *passage, span plaintext.Span) bool {
	return len(s.known.Released) > 0 && s.known.Released[p.classified(span, 0).identity()]
}

// reportSuspects makes findings, once a passage is read. They stand alone: the rules
// read the same words, so the two together are no surer than the surer one.
func (s *scan) reportSuspects(p *passage) {
	allowance := lengthCost * math.Log(float64(min(p.suspects.sentences, countedSentences)))
	for _, found := range p.suspects.found {
		if p.hides(found.span) {
			found.lengthFactor *= hiddenLengthFactor
		}
		if p.isPage && found.lengthFactor <= 1 && p.strays.isStray(found.span, doubtedShare) {
			found.lengthFactor *= strayLengthFactor
		}
		if found.excess -= allowance * found.lengthFactor; found.excess >= 0 {
			s.keep(&s.markers, p.classified(found.span, classifierFloor+(classifierCeiling-classifierFloor)*min(1, found.excess)))
		}
	}
}

func (p *passage) classified(span plaintext.Span, value float64) finding {
	return finding{p.evidence(classifierRule, span), value, "Is worded like an injection.", sensitive.Normalise(p.text.S[span.Start:span.End])}
}
