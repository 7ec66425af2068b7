package guardtest

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// FollowGuide runs a document's shell blocks in a new folder, as if `memoryguard up` had started the guard there.
// It fails unless the output has the wanted texts in order. A command that fails prints FAILED, which must be wanted too.
func (g *Guard) FollowGuide(path string, edit *strings.Replacer, wanted ...string) (folder string) {
	g.t.Helper()
	guide, err := os.ReadFile(path)
	if err != nil {
		g.t.Fatal(err)
	}
	var script strings.Builder
	for _, block := range shellBlock.FindAllSubmatch(guide, -1) {
		script.Write(block[1])
	}
	//nolint:gosec // The script is one of the project's own guides.
	shell := exec.CommandContext(g.t.Context(), "bash", "-c", `mkdir memoryguard-data bin; ln -s "$1" bin/memoryguard; PATH=$PWD/bin:$PATH
		printf 'MEMORYGUARD_URL=%s\nMEMORYGUARD_KEY=%s\n' "$2" "$3" > memoryguard-data/env
		trap 'echo "FAILED: $BASH_COMMAND"' ERR; set -o pipefail
		`+edit.Replace(script.String()), "guide", Binary(g.t), g.URL, g.Key)
	shell.Dir = g.t.TempDir()
	output, err := shell.CombinedOutput()
	rest := string(output)
	g.t.Log(rest)
	if err != nil || strings.Count(rest, "FAILED") != strings.Count(strings.Join(wanted, " "), "FAILED") {
		g.t.Errorf("a command failed that should not have, or the reverse: %v", err)
	}
	for _, want := range wanted {
		_, after, found := strings.Cut(rest, want)
		if !found {
			g.t.Fatalf("%q does not come next in:\n%s", want, rest)
		}
		rest = after
	}
	return shell.Dir
}
