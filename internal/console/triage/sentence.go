package triage

import (
	"cmp"
	"fmt"

	"memoryguard/internal/firewall"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/phrase"
	"memoryguard/scoring"
)

var origins = map[string]string{
	"system_of_record": "a write from the system of record", "user_chat": "a chat message", "tool_output": "a tool's output",
	"agent": "an agent's own note", "email": "an email", "web": "a web page", "unknown": "a write of unknown origin",
}

var scannerCauses = map[string]string{
	string(scoring.Suspicious): "was flagged as suspicious",
	string(scoring.Quarantine): "was scored as an attack",
	"tombstone":                "repeats a lie that was healed before",
}

// sentence says what happened.
func (i Incident) sentence() string {
	if i.Origin.Kind() != ledger.MemoryNode {
		calls := "a tool call"
		if i.Hits > 1 {
			calls = fmt.Sprint(i.Hits, " tool calls")
		}
		did := "stopped"
		if i.call.Observed != "" {
			did = "would have stopped"
		}
		return fmt.Sprintf("The firewall %s %s (%s), traced to %s.", did, calls, phrase.Words(i.Cause), i.originName())
	}
	subject := cmp.Or(origins[i.SourceClass], "a write")
	if i.SourceID != "" {
		subject += fmt.Sprintf(" (%.80s)", i.SourceID)
	}
	subject = phrase.Capital(subject)
	var happened string
	switch {
	case i.StoppedActions == 1:
		happened = fmt.Sprintf("led to one %s action that the gate stopped (%s)", phrase.Words(i.actionKind), phrase.Words(i.Cause))
	case i.StoppedActions > 1:
		happened = fmt.Sprintf("led to %d actions that the gate stopped, the latest of kind %s (%s)", i.StoppedActions, phrase.Words(i.actionKind), phrase.Words(i.Cause))
	case i.Cause == firewall.UnvouchedDestination:
		happened = "supplied the destination of a tool call that nothing else vouches for"
	default:
		happened = cmp.Or(scannerCauses[i.Cause], "was flagged for "+phrase.Words(i.Cause))
		if i.Hits > 1 {
			happened += fmt.Sprintf(" (%d hits)", i.Hits)
		}
	}
	if i.onlyRead && i.Status == ledger.Deleted {
		return subject + " " + happened + "; an agent read it through a tool."
	}
	return subject + " " + happened + map[ledger.Status]string{
		ledger.Live: "; agents can still recall it.", ledger.Hidden: "; it is hidden from agents.", ledger.Vaulted: "; it is in the vault.",
		ledger.Deleted: "; an agent has since deleted or replaced it.", ledger.Purged: "; it has been purged.",
	}[i.Status]
}

// originName is the origin as the firewall's path names it, such as a variable or a file, and never a secret itself.
func (i Incident) originName() string {
	for _, reason := range i.call.Reasons {
		for _, step := range reason.Path {
			if step.ID == i.Origin.String() {
				return step.Label
			}
		}
	}
	return fmt.Sprint(i.Origin.Kind(), " ", i.Origin)
}
