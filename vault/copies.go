package vault

import (
	"cmp"
	"slices"
)

// effect is what a purge does to a copy.
type effect string

const (
	erase effect = "erase"
	mask  effect = "mask"
	keep  effect = "keep"
)

// reason is why a copy is kept. Places give more of them.
type reason string

const (
	legalHold      reason = "legal_hold"
	quotedSentence reason = "quoted_sentence"
	notListed      reason = "not_listed"
	sharedSource   reason = "shared_source"
	notShown       reason = "not_shown"
)

// strongest names a legal hold where there is one, since only an admin can end that.
func strongest(a, b reason) reason {
	if b == legalHold {
		return b
	}
	return cmp.Or(a, b)
}

// copyGroup names the things in one part of which a purge does the same.
type copyGroup struct {
	Part   string   `json:"part"`
	Effect effect   `json:"effect"`
	Why    reason   `json:"why,omitempty"`
	IDs    []string `json:"ids"`
	// Rows tell apart the notes of one incident. The ledger has them, and the API does not.
	Rows []int64 `json:"rows,omitempty"`
}

// A fate is what becomes of one row.
type fate struct {
	part   string
	row    int64
	id     string
	effect effect
	why    reason
	// masked is the row's new content.
	masked any
}

// group lists fates for people: what goes, then what is masked, then what stays.
func group(fates []fate) []copyGroup {
	groups := []copyGroup{}
	for _, wanted := range []effect{erase, mask, keep} {
		for _, f := range fates {
			if f.effect != wanted {
				continue
			}
			i := slices.IndexFunc(groups, func(g copyGroup) bool {
				return g.Part == f.part && g.Effect == f.effect && g.Why == f.why
			})
			if i < 0 {
				i = len(groups)
				groups = append(groups, copyGroup{Part: f.part, Effect: f.effect, Why: f.why})
			}
			groups[i].IDs, groups[i].Rows = append(groups[i].IDs, f.id), append(groups[i].Rows, f.row)
		}
	}
	for i := range groups {
		// By length first, so that ans_9 comes before ans_10.
		slices.SortFunc(groups[i].IDs, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
		groups[i].IDs = slices.Compact(groups[i].IDs)
	}
	return groups
}

// withinShown keeps whatever the approver was not shown as going in that way.
func withinShown(fates []fate, shown []copyGroup) []fate {
	type step struct {
		part   string
		row    int64
		effect effect
	}
	approved := map[step]bool{}
	for _, g := range shown {
		for _, row := range g.Rows {
			approved[step{g.Part, row, g.Effect}] = true
		}
	}
	within := slices.Clone(fates)
	for i, f := range within {
		if f.effect != keep && !approved[step{f.part, f.row, f.effect}] {
			within[i].effect, within[i].why = keep, notShown
		}
	}
	return within
}
