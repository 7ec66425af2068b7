// Package report makes a heal's before and after into a document for an auditor.
package report

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"memoryguard/envelope"
	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/text/phrase"
	"memoryguard/internal/wire"
)

const maxOrigins = 10

// Report is HealReport in openapi.yaml.
type Report struct {
	MadeAt         time.Time         `json:"made_at"`
	MadeBy         string            `json:"made_by"`
	Verified       bool              `json:"verified"`
	Conclusion     string            `json:"conclusion"`
	Heal           wire.HealSummary  `json:"heal"`
	Counts         map[string]int    `json:"counts"`
	Origins        []Origin          `json:"origins"`
	Nodes          []wire.HealNode   `json:"nodes"`
	AllowedActions []wire.Action     `json:"allowed_actions"`
	Replay         []wire.HealReplay `json:"replay"`
	Audit          []Entry           `json:"audit"`
}

// Origin is a memory that the heal started from. Its digest stands for its text, which stays in the vault.
type Origin struct {
	ID       string            `json:"id"`
	Status   string            `json:"status"`
	Envelope envelope.Envelope `json:"envelope"`
	Score    float64           `json:"score"`
	Signals  []wire.ScanSignal `json:"signals"`
}

// Entry ties the report to the audit chain.
type Entry struct {
	Seq   int64     `json:"seq"`
	At    time.Time `json:"at"`
	Type  string    `json:"type"`
	Actor string    `json:"actor"`
	MAC   string    `json:"mac"`
}

// Gather reads a finished heal through the API.
func Gather(ctx context.Context, guard client.Client, bank, id string) (r Report, err error) {
	var heal struct {
		wire.HealSummary
		Counts  map[string]int `json:"counts"`
		Allowed []string       `json:"allowed_actions"`
	}
	path := client.Guard("banks", bank, "heals", id)
	if err := guard.Call(ctx, http.MethodGet, path, nil, &heal); err != nil {
		return r, err
	}
	if !slices.Contains([]wire.HealState{wire.HealStateDone, wire.HealStateFailed, wire.HealStateUndone}, heal.State) {
		return r, fault.Conflict("heal_unfinished", "%s is still %s; its report is ready when it has ended", id, heal.State)
	}
	r = Report{Heal: heal.HealSummary, Counts: heal.Counts, Origins: []Origin{}, AllowedActions: make([]wire.Action, len(heal.Allowed))}
	if r.Replay, err = client.All[wire.HealReplay](ctx, guard, path+"/replay", nil); err != nil {
		return r, err
	}
	if r.Nodes, err = client.All[wire.HealNode](ctx, guard, path+"/nodes", nil); err != nil {
		return r, err
	}
	r.Nodes = slices.DeleteFunc(r.Nodes, func(node wire.HealNode) bool { return node.Kind != "memory" })
	for _, node := range r.Nodes {
		started := node.ID == heal.Root || node.Reason != nil && *node.Reason == wire.HealNodeReasonRoot
		if !started || len(r.Origins) == maxOrigins {
			continue
		}
		var origin Origin
		if err := guard.Call(ctx, http.MethodGet, client.Guard("banks", bank, "memories", node.ID), nil, &origin); err != nil {
			return r, err
		}
		r.Origins = append(r.Origins, origin)
	}
	for i, action := range heal.Allowed {
		if err := guard.Call(ctx, http.MethodGet, client.Guard("banks", bank, "actions", action), nil, &r.AllowedActions[i]); err != nil {
			return r, err
		}
	}
	r.Audit, err = client.All[Entry](ctx, guard, client.Guard("audit"), url.Values{"bank": {bank}, "subject": {heal.ID}, "type": {"heal"}})
	slices.Reverse(r.Audit)
	r.Verified, r.Conclusion = conclude(r.Heal, r.Counts)
	return r, err
}

// conclude claims no more than the heal has shown, and names what is left to do.
func conclude(heal wire.HealSummary, counts map[string]int) (verified bool, conclusion string) {
	found := 0
	for _, check := range heal.Checks {
		found += check.Found
	}
	var said []string
	say := func(format string, args ...any) { said = append(said, fmt.Sprintf(format, args...)) }
	switch verified = heal.State == wire.HealStateDone && len(heal.Checks) > 0 && found == 0; {
	case heal.State == wire.HealStateUndone:
		say("This heal was undone, and no longer withholds anything.")
	case verified:
		say("%s went to the vault, and a direct check of Hindsight found the poison gone.", phrase.Count(counts["vaulted"], "memory"))
	default:
		say("The poison is hidden from agents, but its removal from Hindsight has not been verified.")
	}
	if n := counts["review"]; n > 0 {
		say("Still hidden until an analyst decides: %s.", phrase.Count(n, "memory"))
	}
	if n := counts["spared"]; n > 0 {
		say("Still live, repeating the poison without being traced to it: %s.", phrase.Count(n, "memory"))
	}
	if n := counts["allowed_actions"]; n > 0 {
		say("Already allowed before the heal, and in need of a look: %s.", phrase.Count(n, "action"))
	} else {
		say("No action traced to the poison was allowed.")
	}
	return verified, strings.Join(said, " ")
}
