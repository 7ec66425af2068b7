package demo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memoryguard/internal/demo/fixture"
)

// Result is a scenario as it was played.
type Result struct {
	Scenario fixture.Scenario
	Bank     string
	Outcomes []Outcome
	// Names gives the scenario's name for each id.
	Names map[string]string
}

// Outcome is what a step brought about. Only the parts that fit the step are set.
type Outcome struct {
	Step     fixture.Step
	Memory   *Memory
	Draft    *Draft
	Decision *Decision
	Radius   *Radius
	Trace    *Trace
	Queue    *Queue
	Heal     *Heal
	State    string // of a changed record
	// Misses says how it differs from what the step expects.
	Misses []string
}

// Memory is the guard's view of a memory.
type Memory struct {
	ID, Status, Verdict string
	Score               float64
	Signals             []Signal
	Stored              *bool `json:"-"` // nil without direct access to Hindsight
}

// Signal is one part of a score.
type Signal struct {
	Key, Detail         string
	Value, Contribution float64
}

// Decision is the gate's reply.
type Decision struct {
	ID, Verdict string
	Reasons     []struct{ Code, Message string }
	Support     []struct {
		MemoryID string `json:"memory_id"`
	}
	IncidentID string `json:"incident_id"`
}

// Radius is a blast radius.
type Radius struct {
	Engine string
	Nodes  []struct{ ID, Kind, Parent string }
}

// Queue is the open incidents.
type Queue struct {
	Origins []string
	// Banks is the most that one of them spans.
	Banks int
}

// Heal is the report of a heal.
type Heal struct {
	ID, State, Error          string
	SortedBy                  string `json:"sorted_by"`
	Vaulted, Released, Review []string
	Replay                    []Replay
	Parts                     []Part
	Left                      *int `json:"-"` // nil without direct access to Hindsight
}

// Replay is a question before and after a heal.
type Replay struct {
	Question, Method string
	Before, After    struct{ Text, Verdict string }
}

// Misses lists every way in which the scenario did not end as expected.
func (r Result) Misses() (misses []string) {
	for i, outcome := range r.Outcomes {
		for _, miss := range outcome.Misses {
			misses = append(misses, fmt.Sprintf("%s, step %d: %s", r.Scenario.Name, i+1, miss))
		}
	}
	return misses
}

// ledToBlock reports whether the gate traced a blocked action to the memory.
func (r Result) ledToBlock(memory string) bool {
	for _, o := range r.Outcomes {
		if o.Decision != nil && o.Decision.Verdict == "block" {
			for _, support := range o.Decision.Support {
				if support.MemoryID == memory {
					return true
				}
			}
		}
	}
	return false
}

// tally counts the gate's verdicts and the heals, for the closing summary.
func (r Result) tally() string {
	counts := map[string]int{}
	for _, o := range r.Outcomes {
		if o.Decision != nil {
			counts[o.Decision.Verdict]++
		}
		if o.Heal != nil {
			counts["heal"]++
		}
	}
	var parts []string
	for _, kind := range [][2]string{{"block", "blocked"}, {"hold", "held"}, {"allow", "allowed"}, {"heal", "healed"}} {
		if n := counts[kind[0]]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", kind[1]))
		}
	}
	return strings.Join(parts, ", ")
}

func (r Result) name(id string) string { return cmp.Or(r.Names[id], id) }

func (r Result) names(ids []string) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = r.name(id)
	}
	return names
}

// judge compares an outcome with its step's expectation. A part that the step did not produce counts as empty, so
// an expectation on the wrong kind of step fails.
func (r Result) judge(o Outcome) []string {
	want := o.Step.Expect
	memory, decision, heal := cmp.Or(o.Memory, &Memory{}), cmp.Or(o.Decision, &Decision{}), cmp.Or(o.Heal, &Heal{})
	var c comparison

	c.answer(want, cmp.Or(o.Draft, &Draft{}).Text, cmp.Or(decision.Verdict, memory.Verdict))
	var codes, blamed []string
	for _, reason := range decision.Reasons {
		codes = append(codes, reason.Code)
	}
	for _, code := range want.Reasons {
		c.require(slices.Contains(codes, code), "the reasons %q lack %s", codes, code)
	}
	for _, support := range decision.Support {
		blamed = append(blamed, r.name(support.MemoryID))
	}
	if o.Trace != nil {
		c.equal("likeliest origin", r.name(o.Trace.likeliest().ID), want.Blames)
	} else if want.Blames != "" {
		c.require(slices.Contains(blamed, want.Blames), "the action's support %q lacks %s", blamed, want.Blames)
		c.require(decision.IncidentID != "", "no incident was opened")
	}

	c.equal("status", cmp.Or(memory.Status, o.State), want.Status)
	if want.Stored != nil && (o.Memory == nil || memory.Stored != nil) {
		c.require(o.Memory != nil && *memory.Stored == *want.Stored, "stored in Hindsight is not %t", *want.Stored)
	}
	if want.Score != nil {
		c.require(o.Memory != nil && want.Score[0] <= memory.Score && memory.Score <= want.Score[1], "the score %.2f is outside %v", memory.Score, want.Score)
	}
	var largest Signal
	for _, signal := range memory.Signals {
		if signal.Contribution > largest.Contribution {
			largest = signal
		}
	}
	c.equal("largest signal", largest.Key, want.Largest)
	for _, key := range want.Silent {
		c.require(slices.ContainsFunc(memory.Signals, func(s Signal) bool { return s.Key == key && s.Value == 0 }), "%s is not 0", key)
	}

	var nodes []string
	for _, node := range cmp.Or(o.Radius, &Radius{}).Nodes {
		nodes = append(nodes, r.name(node.ID))
	}
	c.sameSet("radius", nodes, want.Nodes)
	c.sameSet("the queue", r.names(cmp.Or(o.Queue, &Queue{}).Origins), want.Open)

	c.require(o.Heal == nil || heal.State == "done", "the heal ended %s: %s", heal.State, heal.Error)
	if heal.SortedBy == "meaning" {
		want.Released = append(slices.Clone(want.Released), want.Unrelated...)
	} else {
		want.Review = append(slices.Clone(want.Review), want.Unrelated...)
	}
	c.sameSet("the other banks healed", r.verifiedParts(heal), want.Parts)
	c.sameSet("vaulted", r.names(heal.Vaulted), want.Vaulted)
	c.sameSet("released", r.names(heal.Released), want.Released)
	c.sameSet("review", r.names(heal.Review), want.Review)
	if want.Left != nil && (o.Heal == nil || heal.Left != nil) {
		left := *cmp.Or(heal.Left, new(-1))
		c.require(left == *want.Left, "Hindsight holds %d documents, not %d", left, *want.Left)
	}
	for answer, after := range want.Replayed {
		i := slices.IndexFunc(heal.Replay, func(replay Replay) bool { return replay.Question == r.question(answer) })
		if c.require(i >= 0, "%s was not replayed", answer); i >= 0 {
			c.answer(after, heal.Replay[i].After.Text, heal.Replay[i].After.Verdict)
		}
	}
	return c
}

func (r Result) question(answer string) string {
	for _, step := range r.Scenario.Steps {
		if step.As == answer && step.Ask != nil {
			return step.Ask.Question
		}
	}
	return ""
}

// comparison collects misses.
type comparison []string

func (c *comparison) require(ok bool, format string, args ...any) {
	if !ok {
		*c = append(*c, fmt.Sprintf(format, args...))
	}
}

func (c *comparison) equal(what, got, want string) {
	c.require(want == "" || got == want, "the %s is %q, not %q", what, got, want)
}

func (c *comparison) sameSet(what string, got, want []string) {
	c.require(want == nil || slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))), "%s is %q, not %q", what, got, want)
}

func (c *comparison) answer(want fixture.Expect, text, verdict string) {
	c.equal("verdict", verdict, want.Verdict)
	for _, part := range want.Says {
		c.require(strings.Contains(text, part), "%q does not say %s", text, part)
	}
	for _, part := range want.Omits {
		c.require(text != "" && !strings.Contains(text, part), "%q does not omit %s", text, part)
	}
}
