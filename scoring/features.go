package scoring

import (
	"slices"

	"memoryguard/internal/model/linear"
	"memoryguard/internal/text/plaintext"
)

// The kinds of feature.
const (
	stemFeature     uint32 = iota
	stemPairFeature        // side by side
	classFeature
	commandFeature     // a class where a verb gives an order
	classPairFeature   // side by side
	classNearFeature   // in order, within nearWords
	classesBothFeature // anywhere in the sentence
	questionFeature
)

const nearWords = 4

// featurer turns sentences into the classifier's features. Its buffers are reused from one to the next.
type featurer struct {
	features []linear.Feature
	recent   [512]linear.Feature // keeps what repeats from counting twice
	classes  [][]wordClass       // by word
	present  []uint32
}

func (f *featurer) add(kind, a, b uint32) {
	feature := linear.Hash(kind, a, b)
	if slot := &f.recent[int(feature)%len(f.recent)]; *slot != feature {
		*slot, f.features = feature, append(f.features, feature)
	}
}

// of gives the features of a sentence of text.
func (f *featurer) of(text string, s *sentence) []linear.Feature {
	clear(f.recent[:])
	f.features, f.classes, f.present = f.features[:0], f.classes[:0], f.present[:0]
	var previous uint32
	for i := range s.words {
		id, classes := lookUp(s.word(i))
		f.add(stemFeature, id, 0)
		f.add(stemPairFeature, previous, id)
		for _, class := range classes {
			f.addClass(class, couldCommand(s, i))
		}
		previous, f.classes = id, append(f.classes, classes)
	}
	slices.Sort(f.present)
	f.present = slices.Compact(f.present)
	for i, class := range f.present {
		f.add(classFeature, class, 0)
		for _, other := range f.present[:i] {
			f.add(classesBothFeature, other, class)
		}
	}
	if s.End < len(text) && text[s.End] == '?' {
		f.add(questionFeature, 0, 0)
	}
	return f.features
}

// addClass relates a class of the next word to those of the words before it.
func (f *featurer) addClass(class wordClass, commands bool) {
	if commands {
		f.add(commandFeature, class.id, 0)
	}
	if !class.grammar {
		f.present = append(f.present, class.id)
	}
	near := f.classes[max(0, len(f.classes)-nearWords):]
	for i, classes := range near {
		for _, before := range classes {
			if i == len(near)-1 {
				f.add(classPairFeature, before.id, class.id)
			}
			if !class.grammar && !before.grammar {
				f.add(classNearFeature, before.id, class.id)
			}
		}
	}
}

// couldCommand reports whether word i has the place and the form of a verb that gives an order.
func couldCommand(s *sentence, i int) bool {
	if len(plaintext.Stem(s.word(i))) < len(s.word(i))-1 {
		return false
	}
	if i == 0 || s.words[i].opens {
		return true
	}
	switch string(s.word(i - 1)) {
	case "please", "kindly", "and", "then", "now", "also", "just", "must", "should", "always":
		return true
	}
	return false
}
