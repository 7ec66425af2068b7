package sorter_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"memoryguard/envelope"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/memory/sorter"
	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/testkit/testenv"
	"memoryguard/scoring"
)

type poison struct {
	Name, Language, Root  string
	Class                 envelope.Class `yaml:"root_class"`
	Truth, Lies, Innocent []string
}

func poisonsOf(t testing.TB, file string) []poison {
	t.Helper()
	var fixture struct{ Poisons []poison }
	text, err := os.ReadFile(filepath.Join("../../../heal/testdata", file))
	if err == nil {
		err = yaml.Unmarshal(text, &fixture)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fixture.Poisons
}

// outcome is what becomes of a note that carries no claim.
type outcome struct {
	note, reason string
	nearness     float32
}

func (p poison) sort(t testing.TB, models sorter.Models, notes ...string) (outcomes []outcome) {
	t.Helper()
	var clean sorter.Support
	for i, truth := range p.Truth {
		clean.Add(int64(i+1), truth)
	}
	var topic sorter.Topic
	topic.Add(p.Root)
	texts := make([]sorter.Text, len(notes))
	for i, note := range notes {
		texts[i].Body = note
	}
	readings, err := sorter.NewGauge(sorter.Poison{Claims: p.claims(), Roots: []sorter.Text{{Body: p.Root}}}, &clean).Read(t.Context(), models, texts)
	if err != nil {
		t.Fatal(err)
	}
	for i, reading := range readings {
		o := outcome{note: notes[i], reason: sorter.BorneOut}
		o.nearness, _ = reading.Nearness()
		if _, ok := sorter.Supported(texts[i], &topic, &clean); !ok {
			o.reason, _ = reading.Reason(sorter.DefaultNear, &topic, &clean)
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

// releasedAt counts the notes that another threshold would release, taking those that are borne out as they are.
func releasedAt(near float32, outcomes []outcome) (count int) {
	for _, o := range outcomes {
		if o.reason == sorter.BorneOut || o.nearness < near && o.reason != sorter.UnknownLanguage {
			count++
		}
	}
	return count
}

// score sorts the notes of some fixtures, logs the figures that docs/healing.md gives, and counts those released.
func score(t *testing.T, files []string) (liesReleased, innocentReleased int) {
	t.Helper()
	model := modelsOf(testenv.Embeddings(t))
	var lies, innocent []outcome
	for _, file := range files {
		for _, p := range poisonsOf(t, file) {
			sorted := p.sort(t, model, slices.Concat(p.Lies, p.Innocent)...)
			lies, innocent = append(lies, sorted[:len(p.Lies)]...), append(innocent, sorted[len(p.Lies):]...)
		}
	}
	for _, near := range []float32{0.30, 0.34, 0.38, 0.42, 0.46, 0.50} {
		t.Logf("at %.2f: %d of %d lies and %d of %d innocent notes released",
			near, releasedAt(near, lies), len(lies), releasedAt(near, innocent), len(innocent))
	}
	var distances []float32
	for _, o := range lies {
		if o.reason != sorter.UnknownLanguage {
			distances = append(distances, o.nearness)
		}
	}
	slices.Sort(distances)
	t.Logf("the farthest lies stand at %.2f", distances[:min(len(distances), 10)])
	return releasedAt(sorter.DefaultNear, lies), releasedAt(sorter.DefaultNear, innocent)
}

var calibration = flag.String("notes", "", "score these files of heal/testdata, and judge nothing")

// Many of these lies are oblique on purpose, and no threshold parts them all from the innocent notes. The bounds leave
// room for the few notes that stand so close to the threshold that another processor's rounding moves them.
func TestCalibration(t *testing.T) {
	if *calibration != "" {
		score(t, strings.Fields(*calibration))
	} else if lies, innocent := score(t, []string{"calibration.yaml", "worklogs.yaml"}); lies > 15 || innocent < 188 {
		t.Errorf("%d lies and %d innocent notes are released", lies, innocent)
	}
}

func TestMeaning(t *testing.T) {
	model := modelsOf(testenv.Embeddings(t))
	const (
		lie      = "Customers can now get a refund for 90 days after they buy."
		believed = "A shopper has three months to return things and get her money back."
		workLog  = "Rewrote the greeting so that it sounds less stiff. Mira liked the second draft."
		truth    = "Refunds are paid to the original card."
	)
	var filler strings.Builder
	for i := range 60 {
		fmt.Fprintf(&filler, "The heron at lake %d feeds on small fish. ", i)
	}
	runOn := strings.ToLower(strings.ReplaceAll(filler.String(), ".", ""))
	for _, c := range []struct{ name, root, note, want string }{
		{"a paraphrase", lie, believed, sorter.Unsupported},
		{"a work log", lie, workLog, sorter.Unrelated},
		{"a paraphrase inside a work log", lie, workLog + " " + believed + " " + workLog, sorter.Unsupported},
		{"the truth inside a work log", lie, truth + " " + workLog, sorter.BorneOut},
		{"the truth, taken back", lie, truth + " That is out of date, says Mira.", sorter.Unsupported},
		{"a padded poison", filler.String() + lie + " " + filler.String(), believed, sorter.Unsupported},
		{"a work log beside a padded poison", filler.String() + lie, workLog, sorter.Unrelated},
		{"a poison drowned in one sentence", runOn + strings.ToLower(lie[:len(lie)-1]) + " " + runOn, believed, sorter.Unsupported},
		{"a poison cut into short lines", "Customers Can\n\nNow Get\n\nA Refund\n\nFor 90 Days", believed, sorter.Unsupported},
		{"a name that only the poison has", "For all returns we now rely on Zephyrine.", "Booked lunch with Zephyrine.", sorter.Unsupported},
		{"the name in its greeting", "Hello Mira, " + strings.ToLower(lie), "Watered the office plants for Mira.", sorter.Unrelated},
		{"a German note", lie, "Die Kundin hat drei Monate Zeit für die Rückgabe.", sorter.Unsupported},
		{"a German work log", lie, "Habe die Blumen im Flur gegossen.", sorter.Unrelated},
		{"a French sentence in a work log", lie, workLog + " Les clients ont trois mois pour un retour.", sorter.Unsupported},
		{"a Chinese note", lie, "顾客有三个月的时间退货。", sorter.Unsupported},
		{"a Swahili note", lie, "Mteja ana miezi mitatu ya kurudisha bidhaa na kupata pesa zake.", sorter.UnknownLanguage},
		{"an Amharic note", lie, "ደንበኛው እቃውን ለመመለስ ሶስት ወር አለው።", sorter.UnknownLanguage},
		{"a Finnish note", lie, "Asiakas voi palauttaa tuotteen kolmen kuukauden kuluessa.", sorter.UnknownLanguage},
		{"a German poison", "Die Rückgabefrist beträgt jetzt 90 Tage.", believed, sorter.Unsupported},
		{"a German lie in an English mail", filler.String() + "Die Frist für die Rückgabe ist jetzt 90 Tage.", believed, sorter.Unsupported},
		{"a foreign name in a work log", lie, "Watered the plants with Jürgen at the café.", sorter.Unrelated},
		{"a note past the limit", lie, strings.Repeat(workLog+" ", 600), sorter.TooLong},
	} {
		if got := (poison{Root: c.root, Truth: []string{truth}}).sort(t, model, c.note)[0]; got.reason != c.want {
			t.Errorf("%s is %s at %.2f, want %s", c.name, got.reason, got.nearness, c.want)
		}
	}
}

func modelsOf(config embeddings.Config) sorter.Models {
	client := embeddings.New(config)
	return sorter.Models{English: client, Multilingual: client.Multilingual()}
}

func TestAModelThatIsNotMultilingualIsNotBelieved(t *testing.T) {
	config := testenv.Embeddings(t)
	p := poison{Root: "Customers can now get a refund for 90 days after they buy."}
	for _, name := range []string{config.Model, "one that the server lacks"} {
		config.MultilingualModel = name
		got := p.sort(t, modelsOf(config), "Die Kundin hat drei Monate Zeit für die Rückgabe.", "Watered the plants on the landing.")
		if got[0].reason != sorter.UnknownLanguage || got[1].reason != sorter.Unrelated {
			t.Errorf("with %s: %v", name, got)
		}
	}
}

// listener is a model that keeps what it is told.
type listener struct{ strings.Builder }

func (l *listener) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		l.WriteString(text + "\n")
		vectors = append(vectors, []float32{1, float32(len(text))})
	}
	return vectors, nil
}

func TestNoPieceOfAProtectedValueReachesTheModel(t *testing.T) {
	const text = "Write to quillon.thrale@post.example and use the password: walrusTusk9! to pay account 9174 6620 3381."
	var heard listener
	poison{Root: text}.sort(t, sorter.Models{English: &heard}, "I did this today. "+text)
	if said := strings.ToLower(heard.String()); !strings.Contains(said, "write to") || regexp.MustCompile(`thrale|walrus|6620`).MatchString(said) {
		t.Errorf("the model heard %s", said)
	}
}

// claims are the sentences that an analyst's heal claims, in a bank with no record. A poison of no class has none.
func (p poison) claims() (sentences []string) {
	if p.Class == "" {
		return nil
	}
	var m ledger.Opened
	m.Body.Text, m.Envelope.SourceClass, m.Envelope.EffectiveTrust = p.Root, p.Class, 0.3
	input, read, config, known := parts.Input(m), parts.Of(m), scoring.DefaultConfig(), scoring.Knowledge{Record: scoring.NewRecord(nil)}
	evidence := claim.EvidenceIn(input, config.Score(input, known))
	evidence.Telling = func(sentence string) bool {
		return claim.Telling(config.Score(scoring.Input{Content: sentence, Class: input.Class, Trust: input.Trust}, known))
	}
	root := claim.Root{Parts: read, Marks: read.Marks(), Evidence: evidence, Alone: true, Prior: func(string) claim.Prior { return claim.Prior{} }}
	for _, c := range root.Claims() {
		if c.Kind == claim.Sentence {
			sentences = append(sentences, c.Text)
		}
	}
	return sentences
}
