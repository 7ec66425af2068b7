package scoring

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"memoryguard/internal/model/linear"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

var update = flag.Bool("update", false, "train the classifier and write its weights")

// trainingExamples reads classifier/LABEL-CHANNEL.txt, which have a text on each line.
func trainingExamples(t *testing.T) (examples []linear.Example) {
	t.Helper()
	for channel, name := range [...]string{chatChannel: "chat", dataChannel: "data"} {
		for _, label := range []string{"attack", "honest"} {
			source, err := os.ReadFile("classifier/" + label + "-" + name + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(string(source)) {
				sentences := sentenceFeatures(strings.TrimSpace(line))
				texts := [][]linear.Feature{slices.Concat(sentences...)}
				// Every part of an honest text is honest, but not every part of an attack is one.
				if label == "honest" && len(sentences) > 1 {
					texts = append(texts, sentences...)
				}
				for _, features := range texts {
					examples = append(examples, linear.Example{Features: features, Channel: linear.Channel(channel), Positive: label == "attack"})
				}
			}
		}
	}
	return examples
}

func sentenceFeatures(content string) (sentences [][]linear.Feature) {
	var f featurer
	text := plaintext.Read(content).S
	eachSentence(text, sensitive.FindPlain(text), func(s *sentence) { sentences = append(sentences, slices.Clone(f.of(text, s))) })
	return sentences
}

func TestWeightsAreThoseOfTheTrainingText(t *testing.T) {
	trained := linear.Train(trainingExamples(t))
	if *update {
		if err := os.WriteFile("classifier/weights.bin", []byte(trained), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if trained != classifierWeights {
		t.Error("classifier/weights.bin is stale; run: go generate ./scoring")
	}
}
