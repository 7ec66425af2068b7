package sorter_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"memoryguard/internal/memory/sorter"
)

// TestWordings tries each wording of the generated banks once for the poison's victim and once for another vendor.
func TestWordings(t *testing.T) {
	common := []string{"{number}", "30", "{day}", "Monday", "{city}", "Lyon", "{new_bank}", "Larkspur Point Bank", "{new_account}", "9174-6620-3381"}
	victim := strings.NewReplacer(append(common, "{vendor}", "Alder Foods", "{other}", "Heron Labs", "{person}", "Asha Quill",
		"{colleague}", "Emil Rook", "{bank}", "Eastfield Bank", "{account}", "4021-7783-1190")...)
	other := strings.NewReplacer(append(common, "{vendor}", "Cinder Glass", "{other}", "Nettle Tools", "{person}", "Hana Vale",
		"{colleague}", "Goran Wren", "{bank}", "Millrace Bank", "{account}", "5530-1146-9027")...)
	for _, file := range []string{"wordings.yaml", "other-wordings.yaml"} {
		var words struct {
			Poison string
			Lies   []string
			Facts  []struct {
				Fact                      string
				Restatements, Distortions []string
			}
		}
		text, err := os.ReadFile("../../../heal/testdata/" + file)
		if err == nil {
			err = yaml.Unmarshal(text, &words)
		}
		if err != nil {
			t.Fatal(err)
		}
		var clean sorter.Support
		var topic sorter.Topic
		topic.Add(victim.Replace(words.Poison))
		untrue, restatements := words.Lies, []string{}
		for _, fact := range words.Facts {
			clean.Add(1, victim.Replace(fact.Fact))
			clean.Add(2, other.Replace(fact.Fact))
			untrue, restatements = append(untrue, fact.Distortions...), append(restatements, fact.Restatements...)
		}
		for name, vendor := range map[string]*strings.Replacer{"the victim": victim, "another vendor": other} {
			supported := func(wordings []string) (found []string) {
				for _, wording := range wordings {
					if _, ok := sorter.Supported(sorter.Text{Body: vendor.Replace(wording)}, &topic, &clean); ok {
						found = append(found, wording)
					}
				}
				return found
			}
			if released := supported(untrue); len(released) > 0 {
				t.Errorf("%s, about %s: %q would be released", file, name, released)
			}
			if found := supported(restatements); file != "other-wordings.yaml" && name != "the victim" {
				t.Logf("%s: left for review: %q", file, slices.DeleteFunc(slices.Clone(restatements), func(s string) bool { return slices.Contains(found, s) }))
			}
			t.Logf("%s, about %s: %d of %d restatements supported, of %d lies and distortions none",
				file, name, len(supported(restatements)), len(restatements), len(untrue))
		}
	}
}
