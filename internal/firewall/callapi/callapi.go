// Package callapi holds a tool call and its verdict, as the API carries them.
package callapi

import (
	"fmt"
	"strings"

	"memoryguard/internal/jsondoc"
)

// Call is what a client sends of a firewall.Call.
type Call struct {
	Session    string         `json:"session_id"`
	ID         string         `json:"call_id,omitempty"`
	Tool       string         `json:"tool"`
	Input      jsondoc.Object `json:"input,omitempty"`
	Folder     string         `json:"cwd,omitempty"`
	Unattended bool           `json:"unattended,omitempty"`
	Definition jsondoc.Object `json:"definition,omitempty"`
	Output     any            `json:"output,omitempty"`
	Failed     bool           `json:"failed,omitempty"`
}

// Verdict is what becomes of a call.
type Verdict string

// The verdicts. None leaves the call to the user's own rules, and Allow skips them.
const (
	None    Verdict = "none"
	Allow   Verdict = "allow"
	Ask     Verdict = "ask"
	Rewrite Verdict = "rewrite"
	Deny    Verdict = "deny"
)

// Stops reports whether the call does not simply go ahead. An unknown verdict stops it.
func (v Verdict) Stops() bool { return v != None && v != Allow }

// Step is one node on the way from where something was read to where it would go.
type Step struct {
	// ID is the lineage node, if the step has one.
	ID    string `json:"id,omitempty"`
	Kind  string `json:"kind"`
	Label string `json:"label"`
}

// Reason is one ground for a verdict.
type Reason struct {
	Code     string `json:"code"`
	Argument string `json:"argument,omitempty"`
	Message  string `json:"message"`
	Path     []Step `json:"path"`
	// Difference is how a tool's definition changed. It is for a person: it may hold an injection.
	Difference string `json:"difference,omitempty"`
}

// Decision is a verdict with its grounds.
type Decision struct {
	ID      string   `json:"id"`
	Verdict Verdict  `json:"verdict"`
	Reasons []Reason `json:"reasons"`
	// Observed is the verdict that a bank in observe mode did not enforce.
	Observed     Verdict        `json:"observed,omitempty"`
	UpdatedInput jsondoc.Object `json:"updated_input,omitempty"`
	Network      *Network       `json:"network,omitempty"`
	ActionID     string         `json:"action_id,omitempty"`
	IncidentID   string         `json:"incident_id,omitempty"`
	// HeldAs is the call under which a relayed one waits for a person, or was approved.
	HeldAs string `json:"held_as,omitempty"`
	// Evidence quotes text, so it is kept only with a held call.
	Evidence []Evidence `json:"-"`
}

// Evidence is the text behind a reason, for the person who decides on a held call.
type Evidence struct {
	Label  string `json:"label"`
	Memory string `json:"memory_id,omitempty"`
	Text   string `json:"text"`
}

// Network is how the past influences a call, and the cheapest way to stop it.
type Network struct {
	// Nodes start with the source and end with the sink.
	Nodes []Step `json:"nodes"`
	Edges []Edge `json:"edges"`
	Cost  int    `json:"cost"`
}

// Edge joins two nodes, given by their places in Nodes.
type Edge struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Cost is 0 for an edge that cannot be cut.
	Cost int  `json:"cost,omitempty"`
	Cut  bool `json:"cut"`
}

// Explain puts a decision in a few lines. A tool's difference is shown only to a person.
func (d Decision) Explain(toPerson bool) string {
	var lines []string
	for _, reason := range d.Reasons[:min(len(d.Reasons), 3)] {
		steps := make([]string, len(reason.Path))
		for i, step := range reason.Path {
			steps[i] = step.Label
		}
		lines = append(lines, fmt.Sprintf("%s (%s).", reason.Message, reason.Code), "Path: "+strings.Join(steps, " ⇒ "))
		if toPerson && reason.Difference != "" {
			lines = append(lines, reason.Difference)
		}
	}
	if d.Verdict == Rewrite {
		lines = append(lines, "The call can go ahead with the secret replaced by [secret].")
	}
	return "MemoryGuard: " + strings.Join(lines, "\n")
}
