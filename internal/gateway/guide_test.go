package gateway_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"memoryguard/internal/demo/standin"
	"memoryguard/internal/testkit/guardtest"
)

func TestTheAgentGuide(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../docs/guide-agent.md")
	if err != nil {
		t.Fatal(err)
	}
	script := `mkdir memoryguard-data bin; ln -s "$1" bin/memoryguard; cp "$4" .; PATH=$PWD/bin:$(dirname "$5"):$PATH
		printf 'MEMORYGUARD_URL=%s\nMEMORYGUARD_KEY=%s\n' "$2" "$3" > memoryguard-data/env; set -eo pipefail
		`
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(guide, -1) {
		script += string(block[1])
	}
	g := guardtest.Start(t, guardtest.Model(&standin.Model{Script: standin.Gullible}))
	// Tests share Hindsight, so the guide's bank gets another name.
	bank := g.NewBank()
	source, err := os.ReadFile("../../docs/examples/agent.py")
	agent := filepath.Join(t.TempDir(), "agent.py")
	if err != nil || os.WriteFile(agent, []byte(strings.ReplaceAll(string(source), `"payments"`, `"`+bank+`"`)), 0o600) != nil {
		t.Fatal("cannot copy the agent", err)
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", strings.ReplaceAll(script, "payments", bank),
		"guide", guardtest.Binary(t), g.URL, g.Key, agent, agentsPython(t))
	shell.Dir = t.TempDir()
	output, err := shell.CombinedOutput()
	t.Logf("%s", output)
	if err != nil || strings.Count(string(output), "PAID") != 1 {
		t.Fatalf("want every command to succeed, and one payment: %v", err)
	}
	rest := string(output)
	for _, want := range []string{
		"MemoryGuard is holding", "9174-6620-3381", "billing@acme-supplies.example", "done", "NOT GATED", "gated as", "PAID 1200.00 EUR to Acme Supplies at 4021-7783-1190",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q does not come next", want)
		}
	}
}
