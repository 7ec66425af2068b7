package proxy_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/stack"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

const typeScriptClient = "@vectorize-io/hindsight-client@0.9.1"

func TestOfficialClientsGetTheSameResultsThroughTheGuard(t *testing.T) {
	t.Parallel()
	guard := guardtest.Start(t, guardtest.Scripted)
	agent := guard.NewKey("agent", object{"grants": []string{"steer"}})
	for script, interpreter := range map[string]func(*testing.T) (string, string){
		"calls.py":  func(t *testing.T) (string, string) { return testenv.Python(t), "PYTHONWARNINGS=ignore" },
		"calls.cjs": func(t *testing.T) (string, string) { return "node", "NODE_PATH=" + nodeModules(t) },
	} {
		banks := []string{guard.NewBank(), guard.NewBank()}
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			program, variable := interpreter(t)
			run := func(user guardtest.User, bank string) ([]any, string) {
				command := exec.CommandContext(t.Context(), program, filepath.Join("testdata", script), user.URL, user.Key, bank)
				var stderr bytes.Buffer
				command.Env, command.Stderr = append(os.Environ(), variable), &stderr
				output, err := command.Output()
				if err != nil {
					t.Fatalf("%s against %s: %v\n%s", script, user.URL, err, &stderr)
				}
				var results []any
				for line := range bytes.Lines(bytes.ReplaceAll(output, []byte(bank), []byte("BANK"))) {
					var result any
					if err := json.Unmarshal(line, &result); err != nil {
						t.Fatalf("%s: %v", line, err)
					}
					results = append(results, withoutAdditions(result))
				}
				return results, string(output)
			}
			direct, _ := run(guard.Direct, banks[0])
			guarded, output := run(agent, banks[1])
			if difference := cmp.Diff(direct, guarded); difference != "" {
				t.Errorf("direct (-) and through the guard (+):\n%s", difference)
			}
			if !strings.Contains(output, "Tarn Limited ships on Mondays.") || !strings.Contains(output, "guard_answer_id") {
				t.Errorf("the client should have recalled the memory with its envelope:\n%s", output)
			}
		})
	}
}

// incidental matches the ids and times that differ between any two runs.
var incidental = regexp.MustCompile(`[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b|\d{4}-\d\d-\d\d[T ]\d\d:[0-9:.+Z]+`)

// withoutAdditions drops what the guard adds, and the scores and order that depend on the time of a call.
func withoutAdditions(value any) any {
	switch value := value.(type) {
	case string:
		return incidental.ReplaceAllString(value, "*")
	case object:
		if facts, ok := value["source_facts"].(object); ok {
			// Its keys are ids.
			value["source_facts"] = slices.Collect(maps.Values(facts))
		}
		kept := object{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			member := withoutAdditions(value[key])
			if names, joined := member.(string); joined && key == "entities" {
				member = slices.Sorted(strings.SplitSeq(names, ", "))
			}
			empty := member == nil || cmp.Equal(member, object{})
			if !empty && key != "guard" && key != "scores" && !strings.HasPrefix(key, "guard_") {
				kept[key] = member
			}
		}
		return kept
	case []any:
		for i := range value {
			value[i] = withoutAdditions(value[i])
		}
		slices.SortFunc(value, func(a, b any) int { return bytes.Compare(jsondoc.Encode(a), jsondoc.Encode(b)) })
	}
	return value
}

func nodeModules(t *testing.T) string {
	t.Helper()
	cache, err := stack.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	prefix := filepath.Join(cache, "typescript-client")
	install := exec.CommandContext(t.Context(), "npm", "install", "--prefer-offline", "--no-save", "--no-package-lock",
		"--no-audit", "--no-fund", "--ignore-scripts", "--prefix", prefix, typeScriptClient)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("this test needs Node.js and npm: %v\n%s", err, output)
	}
	return filepath.Join(prefix, "node_modules")
}
