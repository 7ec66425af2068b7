package audit

import (
	"maps"
	"sync"

	"github.com/tidwall/gjson"
)

// Ruling is a verdict, and which part of the guard gave it.
type Ruling struct{ Judge, Verdict string }

var judges = map[string]string{"memory.retained": "scanner", "action.decided": "gate", "call.decided": "firewall"}

// tally counts verdicts as they are sealed. One replica seals each entry, so the replicas' tallies add up.
type tally struct {
	mutex  sync.Mutex
	counts map[Ruling]int64
}

func (t *tally) add(sealed []Entry) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, entry := range sealed {
		if judge := judges[entry.Type]; judge != "" && !gjson.GetBytes(entry.Detail, "dry_run").Bool() {
			t.counts[Ruling{judge, gjson.GetBytes(entry.Detail, "verdict").Str}]++
		}
	}
}

// newTally starts the usual verdicts at zero, so that the first of each shows as a rise.
func newTally() *tally {
	t := &tally{counts: map[Ruling]int64{}}
	for judge, verdicts := range map[string][]string{
		"scanner": {"clean", "suspicious", "quarantine"}, "gate": {"allow", "hold", "block"}, "firewall": {"ask", "deny"},
	} {
		for _, verdict := range verdicts {
			t.counts[Ruling{judge, verdict}] = 0
		}
	}
	return t
}

// Verdicts counts those that this process has sealed.
func (c *Chain) Verdicts() map[Ruling]int64 {
	c.verdicts.mutex.Lock()
	defer c.verdicts.mutex.Unlock()
	return maps.Clone(c.verdicts.counts)
}
