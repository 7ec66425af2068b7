package stack

import (
	"os"
	"strings"
	"testing"
)

func TestComposeRunsThePinnedHindsight(t *testing.T) {
	compose, err := os.ReadFile("../../deploy/compose.yaml")
	if image := "/hindsight-api:" + HindsightRelease() + "\n"; err != nil || !strings.Contains(string(compose), image) {
		t.Errorf("deploy/compose.yaml lacks %q (%v)", image, err)
	}
}
