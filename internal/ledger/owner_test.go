package ledger

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var sharedWrite = regexp.MustCompile(`(?i)\b(INSERT\s+INTO|UPDATE|DELETE\s+FROM|MERGE\s+INTO|TRUNCATE)\s+(memories|documents|edges|quarantine|incidents)\b`)

// The benchmark fills a throwaway ledger with a million rows, which no product code could do in time.
const benchmark = "internal/demo/bench"

func TestOnlyTheLedgerWritesTheSharedTables(t *testing.T) {
	module, own := os.DirFS("../.."), 0
	err := fs.WalkDir(module, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || path.Dir(name) == benchmark {
			return err
		}
		source, err := fs.ReadFile(module, name)
		for _, write := range sharedWrite.FindAll(source, -1) {
			if path.Dir(name) == "internal/ledger" {
				own++
			} else {
				t.Errorf("%s has %q: put the statement in a function of package ledger", name, write)
			}
		}
		return err
	})
	if err != nil || own == 0 {
		t.Errorf("found %d writes in the ledger itself: %v", own, err)
	}
}
