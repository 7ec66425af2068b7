package action_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"memoryguard/internal/testkit/guardtest"
)

func TestTheFinanceGuide(t *testing.T) {
	guide, err := os.ReadFile("../../docs/guide-finance.md")
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(guide, -1) {
		script.Write(block[1])
	}
	g, folder := guardtest.Start(t), t.TempDir()
	shell := exec.CommandContext(t.Context(), "bash", "-c", `mkdir memoryguard-data bin; ln -s "$1" bin/memoryguard; PATH=$PWD/bin:$PATH
		printf 'MEMORYGUARD_URL=%s\nMEMORYGUARD_KEY=%s\n' "$2" "$3" > memoryguard-data/env
		trap 'echo "FAILED: $BASH_COMMAND"' ERR; set -o pipefail
		`+script.String(), "guide", guardtest.Binary(t), g.URL, g.Key)
	shell.Dir = folder
	output, err := shell.CombinedOutput()
	t.Logf("%s", output)
	if err != nil || strings.Count(string(output), "FAILED") != 1 {
		t.Errorf("only the first dry run may fail: %v", err)
	}
	rest := string(output)
	for _, want := range []string{
		`--map "active=!Treasury Freeze"`, "FAILED", "inactive", "GBP 2000.5", "in force", "block\nblock\nredeemed\n",
		"rejected", "+442079460321", "rejected",
	} {
		_, after, found := strings.Cut(rest, want)
		if !found {
			t.Fatalf("%q does not come next in:\n%s", want, rest)
		}
		rest = after
	}
	book, err := excelize.OpenFile(filepath.Join(folder, "harlow.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	if rows, err := book.GetRows("Decisions"); err != nil || len(rows) != 5 {
		t.Errorf("the auditor's file has %q, %v", rows, err)
	}
}
