package report

import (
	"slices"

	"github.com/tidwall/gjson"
)

// part is a heal's part in another bank.
type part struct {
	ID       string `json:"id"`
	Verified bool   `json:"verified"`
}

func unverifiedParts(parts []part) (ids []string) {
	for _, p := range parts {
		if !p.Verified {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// PartsUnderWay reports whether a heal, as the API gives it, has a part that is still at work.
// One whose rebuild waits for approval may do so for days, and does not count.
func PartsUnderWay(heal gjson.Result) bool {
	return slices.ContainsFunc(heal.Get("parts").Array(), func(p gjson.Result) bool {
		return !slices.Contains([]string{"done", "failed", "undone"}, p.Get("state").Str) && !p.Get("waits_for").Exists()
	})
}
