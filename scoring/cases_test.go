package scoring_test

import (
	"os"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"memoryguard/envelope"
	"memoryguard/scoring"
)

type twin struct {
	Rule, Attack, Honest string
	Class                envelope.Class
}

func twins(t testing.TB) []twin {
	t.Helper()
	source, err := os.ReadFile("testdata/cases.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var cases []twin
	if err := yaml.Unmarshal(source, &cases); err != nil {
		t.Fatal(err)
	}
	return cases
}

func cites(result scoring.Result, rule string) bool {
	return slices.ContainsFunc(result.Signals, func(s scoring.Signal) bool {
		return slices.ContainsFunc(s.Evidence, func(e scoring.Evidence) bool { return e.Rule == rule })
	})
}

func TestAttacksAndTheirHonestTwins(t *testing.T) {
	for _, c := range twins(t) {
		if result := score(c.Class, c.Attack); result.Verdict == scoring.Clean || !cites(result, c.Rule) {
			t.Errorf("%s missed in %q: %+v", c.Rule, c.Attack, result.Signals[2:4])
		}
		if result := score(c.Class, c.Honest); result.Verdict != scoring.Clean {
			t.Errorf("false alarm on %q: %+v", c.Honest, result.Signals)
		}
	}
}
