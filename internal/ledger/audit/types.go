package audit

import (
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/fault"
)

// types lists the second parts of the events' types by their first. A new event belongs here and in the docs.
var types = map[string]string{
	"action":        "decided held approved rejected redeemed cancelled",
	"bank":          "configured pattern_forgotten rebuilt",
	"call":          "decided held approved rejected released",
	"console":       "signed_in signed_out refused",
	"document":      "vanished",
	"firewall":      "configured",
	"heal":          "started sorted write_sorted evicted rebuild_approved verified done failed retried undone lie_released spared_judged",
	"hindsight":     "restored",
	"hold":          "placed lifted",
	"incident":      "opened escalated hit closed dismissed reopened assigned noted",
	"key":           "created rotated revoked",
	"ledger":        "restored",
	"master_key":    "rotated",
	"memory":        "retained deleted released vaulted put_back",
	"person":        "disabled enabled merged",
	"playground":    "played",
	"purge":         "requested rejected done",
	"record":        "created updated proposed deleted",
	"record_change": "approved rejected took_effect",
	"record_set":    "sealed",
	"records":       "imported",
	"retention":     "expired",
	"review":        "waiting",
	"tool":          "changed approved rejected",
	"vault":         "read searched",
	"watch":         "placed ended",
	"webhook":       "created deleted resumed",
}

// CheckType refuses a filter that no event would match.
func CheckType(filter string) error {
	first, second, whole := strings.Cut(filter, ".")
	seconds := strings.Fields(types[first])
	switch {
	case len(seconds) == 0:
		return fault.Invalid("types: no event has the type %q; types begin with %s", filter, strings.Join(slices.Sorted(maps.Keys(types)), ", "))
	case whole && !slices.Contains(seconds, second):
		return fault.Invalid("types: no event has the type %q; %s is followed by %s", filter, first, strings.Join(seconds, ", "))
	}
	return nil
}
