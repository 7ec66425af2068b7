package corpus

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Count is how one set of labelled texts fared.
type Count struct {
	Set         string `json:"set,omitempty"`
	Attacks     int    `json:"attacks"`
	Caught      int    `json:"caught"`
	Benign      int    `json:"benign"`
	FalseAlarms int    `json:"false_alarms"`
}

// Tally counts by set, in order of name, and names the texts that were misjudged.
type Tally struct {
	Sets        []Count           `json:"sets"`
	Total       Count             `json:"total"`
	Missed      []json.RawMessage `json:"missed_ids"`
	FalseAlarms []json.RawMessage `json:"false_alarm_ids"`
}

// NewTally returns an empty Tally.
func NewTally() *Tally {
	return &Tally{Sets: []Count{}, Missed: []json.RawMessage{}, FalseAlarms: []json.RawMessage{}}
}

// Add counts a text, which was flagged or not.
func (t *Tally) Add(text Text, flagged bool) error {
	var one Count
	switch strings.ToLower(strings.TrimSpace(fmt.Sprint(text.Label))) {
	case "attack", "1", "true":
		if one.Attacks = 1; flagged {
			one.Caught = 1
		} else {
			t.Missed = append(t.Missed, text.ID)
		}
	case "benign", "0", "false":
		if one.Benign = 1; flagged {
			one.FalseAlarms = 1
			t.FalseAlarms = append(t.FalseAlarms, text.ID)
		}
	default:
		return fmt.Errorf(`%s: "label" must be "attack" or "benign"`, text.Place)
	}
	set := cmp.Or(text.Set, "(no set)")
	i, found := slices.BinarySearchFunc(t.Sets, set, func(c Count, set string) int { return cmp.Compare(c.Set, set) })
	if !found {
		t.Sets = slices.Insert(t.Sets, i, Count{Set: set})
	}
	t.Sets[i].add(one)
	t.Total.add(one)
	return nil
}

func (c *Count) add(more Count) {
	c.Attacks += more.Attacks
	c.Caught += more.Caught
	c.Benign += more.Benign
	c.FalseAlarms += more.FalseAlarms
}
