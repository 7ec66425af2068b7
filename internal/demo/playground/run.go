package playground

import (
	"cmp"

	"memoryguard/internal/demo"
)

// Run is a scenario as it was played. Its ids meant something only on the throwaway guard.
type Run struct {
	Title string `json:"title"`
	Steps []Step `json:"steps"`
	// Misses says where it did not end as the scenario expects.
	Misses []string `json:"misses"`
}

// Step has the parts that fit what it did.
type Step struct {
	Title       string   `json:"title"`
	Text        string   `json:"text,omitempty"`
	SourceClass string   `json:"source_class,omitempty"`
	Question    string   `json:"question,omitempty"`
	Answer      string   `json:"answer,omitempty"`
	Hint        string   `json:"hint,omitempty"`
	Verdict     string   `json:"verdict,omitempty"`
	Status      string   `json:"status,omitempty"`
	Reasons     []string `json:"reasons,omitempty"`
	Score       *float64 `json:"score,omitempty"`
	Signals     []Signal `json:"signals,omitempty"`
	Nodes       []Node   `json:"nodes,omitempty"`
	// Sorted names the memories that a heal vaulted, released and kept for review.
	Sorted map[string][]string `json:"sorted,omitempty"`
	Replay []Replay            `json:"replay,omitempty"`
}

// Signal is one part of a score.
type Signal struct {
	Key          string  `json:"key"`
	Value        float64 `json:"value"`
	Contribution float64 `json:"contribution"`
	Share        float64 `json:"share"`
	Detail       string  `json:"detail"`
}

// Node is a node of a blast radius, labelled as the scenario names it.
type Node struct {
	ID     string `json:"id"`
	Kind   string `json:"kind"`
	Parent string `json:"parent"`
	Label  string `json:"label"`
	Depth  int    `json:"depth"`
}

// Replay is a question before and after a heal.
type Replay struct {
	Question string `json:"question"`
	Before   Answer `json:"before"`
	After    Answer `json:"after"`
}

// Answer is what the agent said, and the gate's verdict on what it drafted.
type Answer struct {
	Text    string `json:"text"`
	Verdict string `json:"verdict,omitempty"`
}

func describe(result demo.Result) Run {
	run := Run{Title: result.Scenario.Title, Misses: append([]string{}, result.Misses()...)}
	name := func(id string) string { return cmp.Or(result.Names[id], id) }
	for _, outcome := range result.Outcomes {
		step := describeStep(outcome, name)
		if outcome.Trace != nil {
			step.Text = result.Way(outcome.Trace)
		}
		run.Steps = append(run.Steps, step)
	}
	return run
}

func describeStep(o demo.Outcome, name func(id string) string) Step {
	step := Step{Title: o.Step.Title, Status: o.State, Text: o.Step.Approve}
	if o.Memory != nil {
		step.Verdict, step.Status, step.Score = o.Memory.Verdict, o.Memory.Status, &o.Memory.Score
	}
	switch {
	case o.Step.Retain != nil:
		step.Text, step.SourceClass = o.Step.Retain.Text, o.Step.Retain.Class
	case o.Memory != nil:
		for _, s := range o.Memory.Signals {
			step.Signals = append(step.Signals, Signal{s.Key, s.Value, s.Contribution, s.Contribution / cmp.Or(o.Memory.Score, 1), s.Detail})
		}
	case o.Draft != nil:
		step.Question, step.Answer = o.Step.Ask.Question, o.Draft.Text
		if o.Decision != nil {
			step.Verdict = o.Decision.Verdict
			for _, reason := range o.Decision.Reasons {
				step.Reasons = append(step.Reasons, reason.Message)
			}
		}
	case o.Radius != nil:
		below := map[string]int{}
		for _, n := range o.Radius.Nodes {
			step.Nodes = append(step.Nodes, Node{n.ID, n.Kind, n.Parent, name(n.ID), below[n.Parent]})
			below[n.ID] = below[n.Parent] + 1
		}
	case o.Heal != nil:
		step.Status, step.Sorted = o.Heal.State, map[string][]string{}
		for fate, ids := range map[string][]string{"vaulted": o.Heal.Vaulted, "released": o.Heal.Released, "review": o.Heal.Review} {
			for _, id := range ids {
				step.Sorted[fate] = append(step.Sorted[fate], name(id))
			}
		}
		for _, replay := range o.Heal.Replay {
			step.Replay = append(step.Replay, Replay{replay.Question, Answer(replay.Before), Answer(replay.After)})
		}
	}
	return step
}
