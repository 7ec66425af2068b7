// Package release holds today's code to what has been released: programs keep working, and stored data opens.
//
// Each folder of testdata is one release, named by its commit. The tests run for every folder.
//
// # The surface
//
// The listings api.txt, commands.txt, settings.txt and go.txt have one line for each thing that a program may rely
// on. A test fails when today's code no longer yields a line. To write them, check the release out and run
//
//	MEMORYGUARD_TEST_PIN=$(git rev-parse --short HEAD) go test ./cmd/memoryguard -run Released
//
// # The stored data
//
// The file stored.json is every row of a ledger that the release wrote while it played the story in story_test.go,
// with the documents that it left in Hindsight and the checksums of its migrations. Its keys are made up for the
// test. To write it, extend the story by what the release newly stores, and run in its checkout
//
//	MEMORYGUARD_TEST_PIN=$(git rev-parse --short HEAD) go test ./internal/testkit/release -run WriteTheStory
//
// The test loads those rows into the release's schema and starts today's guard on them, so every later migration
// runs. Loading moves all times but the audit chain's forward by the dump's age, so nothing has expired.
//
// The files of abc1a75, which is older than this package, were made by copying the package and
// cmd/memoryguard/released_test.go into its checkout, with the import paths of that commit.
package release

import (
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

//go:embed testdata
var testdata embed.FS

// Commits names the pinned releases.
func Commits(t testing.TB) []string {
	t.Helper()
	folders, err := fs.ReadDir(testdata, "testdata")
	check(t, err)
	commits := make([]string, len(folders))
	for i, folder := range folders {
		commits[i] = folder.Name()
	}
	return commits
}

// Keeps fails the test for each line of a release's listing that today's lacks.
func Keeps(t testing.TB, listing string, today []string) {
	t.Helper()
	if commit := os.Getenv("MEMORYGUARD_TEST_PIN"); commit != "" {
		// No outside program can name an internal type, so a signature with one is not promised.
		promised := slices.DeleteFunc(slices.Clone(today), func(line string) bool {
			return strings.Contains(line, "/internal/")
		})
		slices.Sort(promised)
		write(t, commit, listing, strings.Join(slices.Compact(promised), "\n")+"\n")
		return
	}
	for _, commit := range Commits(t) {
		released := strings.Split(strings.TrimSpace(read(t, commit, listing)), "\n")
		for _, line := range Gone(released, today) {
			t.Errorf("released in %s, and now gone or changed: %s", commit, line)
		}
	}
}

// Gone returns the released lines that today's lack.
func Gone(released, today []string) []string {
	present := make(map[string]bool, len(today))
	for _, line := range today {
		present[line] = true
	}
	return slices.DeleteFunc(slices.Clone(released), func(line string) bool { return present[line] })
}

// Root is the folder of the module under test.
func Root(t testing.TB) string {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	check(t, err)
	return filepath.Dir(strings.TrimSpace(string(module)))
}

func read(t testing.TB, commit, name string) string {
	t.Helper()
	data, err := testdata.ReadFile(path.Join("testdata", commit, name))
	check(t, err)
	return string(data)
}

func write(t testing.TB, commit, name, content string) {
	t.Helper()
	folder := filepath.Join(Root(t), "internal", "testkit", "release", "testdata", commit)
	check(t, os.MkdirAll(folder, 0o750))                                        //nolint:gosec // Whoever runs the test names the commit.
	check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600)) //nolint:gosec // The same.
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
