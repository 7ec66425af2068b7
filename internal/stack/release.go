package stack

import "strings"

// HindsightRelease is the pinned release, whose routes the proxy classifies.
func HindsightRelease() string {
	_, rest, _ := strings.Cut(requirements, "\nhindsight-api-slim==")
	return strings.Fields(rest)[0]
}
