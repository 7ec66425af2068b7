package stack

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestDeployRunsWhatTheTestsRun(t *testing.T) {
	pinned := func(pattern string) string { return regexp.MustCompile(pattern).FindStringSubmatch(condaPins)[1] }
	compose := []string{
		"/hindsight-api:" + HindsightRelease() + "\n",
		"/falkordb-server:v" + falkorDBRelease + "\n",
		"/pgvector:" + pinned(`pgvector=(\S+)`) + "-pg" + pinned(`postgresql=(\d+)`) + "\n",
	}
	// Compose switches off all that the embedded stack does.
	for _, setting := range hindsightEnv(endpoint{}, "", "", LLM{}) {
		if name, value, _ := strings.Cut(setting, "="); value == "false" || !strings.HasPrefix(name, "HINDSIGHT_") && !strings.HasPrefix(name, "PYTHON") {
			compose = append(compose, name+`: "`+value+`"`)
		}
	}
	for file, wanted := range map[string][]string{
		"compose.yaml":        compose,
		"embedder.Dockerfile": {converterPins, "FROM python:" + pinned(`python=(\S+)`) + "-"},
	} {
		text, err := os.ReadFile("../../deploy/" + file)
		for _, want := range wanted {
			if !strings.Contains(string(text), want) {
				t.Errorf("deploy/%s lacks %q (%v)", file, want, err)
			}
		}
	}
}
