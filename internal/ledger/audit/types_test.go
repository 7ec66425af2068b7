package audit

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualListsEveryType(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/vault-and-audit.md")
	if err != nil {
		t.Fatal(err)
	}
	for first, seconds := range types {
		row := "| `" + first + "` | `" + strings.ReplaceAll(seconds, " ", "`, `") + "` |"
		if !strings.Contains(string(manual), row) {
			t.Errorf("the manual lacks the row %s", row)
		}
	}
}
