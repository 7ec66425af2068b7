package triage

import (
	"context"
	"slices"

	"memoryguard/gate"
	"memoryguard/internal/action"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

const (
	// maxTargets bounds those that an incident names, and the actions that they are taken from.
	maxTargets = 5
	// searchedActions is how many of an incident's latest actions a search reads.
	searchedActions = 50
)

// Target is one payee of a stopped payment, or its like in another kind of action.
type Target struct {
	// Party is the record's name for it, or the action's if no record has it.
	Party string `json:"party,omitempty"`
	// Destination is an account or an address.
	Destination string `json:"destination,omitempty"`
}

func (d *Desk) addTargets(ctx context.Context, incidents []Incident, s *search) error {
	var origins []ledger.Node
	for _, incident := range incidents {
		if incident.StoppedActions > 0 {
			origins = append(origins, incident.Origin)
		}
	}
	each := maxTargets
	if s.given() {
		each = searchedActions
	}
	lines, err := d.Actions.StoppedLines(ctx, origins, each)
	for n := range incidents {
		incidents[n].take(lines[incidents[n].ID])
	}
	return err
}

func (i *Incident) take(lines []action.Line) {
	i.Targets = []Target{}
	for _, line := range lines {
		if line.Verdict == gate.Allow {
			continue
		}
		target := Target{Party: line.Name, Destination: line.Destination}
		i.trail = append(i.trail, line.Name, line.Destination, line.Reference)
		if line.Party != nil {
			target.Party = line.Party.Label
			i.trail = append(append(i.trail, line.Party.ID, line.Party.Label), jsondoc.Strings(line.Party.Data["aliases"])...)
		}
		if len(i.Targets) < maxTargets && target != (Target{}) && !slices.Contains(i.Targets, target) {
			i.Targets = append(i.Targets, target)
		}
	}
}
