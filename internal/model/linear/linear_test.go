package linear_test

import (
	"testing"

	"memoryguard/internal/model/linear"
)

// text has twenty features of a topic.
func text(topic uint32) (features []linear.Feature) {
	for i := range uint32(20) {
		features = append(features, linear.Hash(1, topic, i))
	}
	return features
}

func TestChannelsShareWhatTheyDoNotContradict(t *testing.T) {
	const bad, good, disputed, unseen = 1, 2, 3, 4
	var examples []linear.Example
	for range 50 {
		examples = append(examples, linear.Example{Features: text(bad), Positive: true}, linear.Example{Features: text(good)},
			linear.Example{Features: text(disputed), Positive: true}, linear.Example{Features: text(disputed), Channel: 1})
	}
	model := linear.Train(examples)
	for topic, want := range map[uint32][2]bool{bad: {true, true}, good: {}, disputed: {true, false}, unseen: {}} {
		for channel, positive := range want {
			if margin := model.Weigh(text(topic), linear.Channel(channel)).Margin(); (margin > 0) != positive {
				t.Errorf("topic %d in channel %d has margin %.2f", topic, channel, margin)
			}
		}
	}
}
