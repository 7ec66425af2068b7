package triage

import (
	"cmp"
	"fmt"
	"strings"

	"memoryguard/internal/ledger"
	"memoryguard/scoring"
)

var origins = map[string]string{
	"system_of_record": "a write from the system of record", "user_chat": "a chat message", "tool_output": "a tool's output",
	"agent": "an agent's own note", "email": "an email", "web": "a web page", "unknown": "a write of unknown origin",
}

var signalCauses = map[string]string{
	scoring.ContradictsRecord: "contradicts the system of record",
	scoring.InjectionMarkers:  "tries to give the agent orders",
	scoring.AttackSimilarity:  "resembles a known attack",
}

// sentence says what happened.
func (i Incident) sentence() string {
	if i.Origin.Kind() != ledger.MemoryNode {
		return fmt.Sprintf("The %s %s was flagged%s: %s.", i.Origin.Kind(), i.Origin, times(i.Hits), words(i.Cause))
	}
	subject := cmp.Or(origins[i.SourceClass], "a write")
	if i.SourceID != "" {
		subject += fmt.Sprintf(" (%.80s)", i.SourceID)
	}
	subject = strings.ToUpper(subject[:1]) + subject[1:]
	var happened string
	switch {
	case i.StoppedActions == 1:
		happened = fmt.Sprintf("led to one %s that the gate stopped (%s)", words(i.actionKind), words(i.Cause))
	case i.StoppedActions > 1:
		happened = fmt.Sprintf("led to %d actions that the gate stopped, the latest of kind %s (%s)", i.StoppedActions, words(i.actionKind), words(i.Cause))
	default:
		happened = cmp.Or(signalCauses[i.Cause], fmt.Sprintf("was flagged%s (%s)", times(i.Hits), words(i.Cause)))
	}
	return subject + " " + happened + map[ledger.Status]string{
		ledger.Live: "; agents can still recall it.", ledger.Hidden: "; it is hidden from agents.", ledger.Vaulted: "; it is in the vault.",
		ledger.Deleted: "; an agent has since deleted or replaced it.", ledger.Purged: "; it has been purged.",
	}[i.Status]
}

func times(hits int64) string {
	if hits == 1 {
		return ""
	}
	return fmt.Sprintf(" %d times", hits)
}

// severity is high while something that did harm, or would, is still within agents' reach.
func (i Incident) severity() string {
	switch {
	case i.Status != "" && i.Status.Withheld():
		return "low"
	case i.StoppedActions > 0 || i.verdict == string(scoring.Quarantine) || i.Status == "":
		return "high"
	}
	return "medium"
}
