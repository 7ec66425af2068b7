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
	Unread   []UnreadPart      `json:"unread,omitempty"`
}

// UnreadPart is a part of an origin of which the score says nothing.
type UnreadPart struct {
	Name string `json:"name"`
	Why  string `json:"unread"`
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
		Counts   map[string]int        `json:"counts"`
		Allowed  []string              `json:"allowed_actions"`
		Withheld []wire.HealWithholder `json:"still_withheld"`
		Parts    []part                `json:"parts"`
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
	r.Verified, r.Conclusion = heal.Verified, conclude(r.Heal, r.Counts, heal.Withheld, heal.Parts)
	return r, err
}

// conclude claims no more than is true now, and names what is left to do.
func conclude(heal wire.HealSummary, counts map[string]int, withheld []wire.HealWithholder, parts []part) string {
	unverified := unverifiedParts(parts)
	var said []string
	say := func(format string, args ...any) { said = append(said, fmt.Sprintf(format, args...)) }
	sayOf := func(count, format string) {
		if counts[count] > 0 {
			say(format, phrase.Count(counts[count], "memory"))
		}
	}
	switch {
	case heal.State == wire.HealStateUndone:
		say("This heal was undone, and no longer withholds anything.")
	case heal.Verified:
		say("%s went to the vault, and a direct check of Hindsight found the poison gone.", phrase.Count(counts["vaulted"], "memory"))
	case counts["returned"]+counts["spared"] > 0:
		say("Agents can still recall text that repeats the lie.")
	case heal.State == wire.HealStateDone && len(heal.Checks) > 0 && heal.Banks != nil:
		say("The poison is gone from this bank, but not every bank that the heal covers is verified.")
	default:
		say("The poison is hidden from agents, but its removal from Hindsight has not been verified.")
	}
	if len(parts) > 0 {
		say("It also found the lie in %s, each with a report of its own.", phrase.Count(len(parts), "other bank"))
	}
	if len(unverified) > 0 && heal.State != wire.HealStateUndone {
		say("Not verified there: %s.", strings.Join(unverified, ", "))
	}
	for _, other := range withheld {
		say("%s", StillWithheld(other))
	}
	if heal.State != wire.HealStateUndone {
		sayOf("returned", "Vaulted for the lie, and released by an analyst since: %s.")
	}
	sayOf("spared", "Still live until an analyst says whether it is a warning or the lie: %s.")
	sayOf("review", "Still hidden until an analyst decides: %s.")
	if n := counts["allowed_actions"]; n > 0 {
		say("Already allowed before the heal, and in need of a look: %s.", phrase.Count(n, "action"))
	} else {
		say("No action traced to the poison was allowed.")
	}
	return strings.Join(said, " ")
}

// StillWithheld says what an undo could not give back.
func StillWithheld(other wire.HealWithholder) string {
	by := "the guard's own decision at the door"
	if other.HealID != nil {
		by = *other.HealID
	}
	return fmt.Sprintf("Still withheld by %s: %s.", by, phrase.Count(other.Memories, "memory"))
}

// Ending is an action's state as a reader would say it.
func Ending(kind, state string) string {
	switch {
	case state != string(wire.ActionStateRedeemed):
		return state
	case kind == "payment":
		return "paid"
	}
	return "carried out"
}
