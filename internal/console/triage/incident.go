package triage

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/firewall"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/scoring"
)

// Incident is all the trouble that one claim has caused in a bank, known by the memory that brought it.
type Incident struct {
	ID        string      `json:"id"`
	Bank      string      `json:"bank"`
	Origin    ledger.Node `json:"origin"`
	Cause     string      `json:"cause"`
	State     string      `json:"state"`
	Severity  string      `json:"severity"`
	Assignee  string      `json:"assignee"`
	Hits      int64       `json:"hits"`
	OpenedAt  time.Time   `json:"opened_at"`
	LastHitAt time.Time   `json:"last_hit_at"`
	// Summary says what happened, without quoting any text.
	Summary string `json:"summary"`
	// StoppedActions counts the actions that hit it.
	StoppedActions int64 `json:"stopped_actions"`
	// Banks are the first of those in which its claim has turned up, and BankCount is of all. Only the queue has them.
	Banks     []string `json:"banks,omitempty"`
	BankCount int      `json:"bank_count,omitempty"`
	// Targets are whom and where those actions would have reached, newest first.
	Targets []Target `json:"targets"`
	// Contradiction is what the origin says against the record. It quotes the text, so a withheld origin has none.
	Contradiction string `json:"contradiction,omitempty"`
	// The rest is of the origin, if that is a memory.
	Source      ledger.Node   `json:"source_node_id,omitempty"`
	SourceClass string        `json:"source_class,omitempty"`
	SourceID    string        `json:"source_id,omitempty"`
	Status      ledger.Status `json:"status,omitempty"`
	Score       float64       `json:"score"`

	actionKind string
	// place is its place in the queue.
	place place
	// onlyRead is true if the origin is a tool's result, which was never in memory.
	onlyRead bool
	// text is the origin's, and trail is what the actions and the notes say. Only a search reads them.
	text  string
	trail []string
	// call is the firewall's latest decision against an origin that is no memory.
	call firewall.Decision
}

// incidentRows is a FROM clause for incidents i, their banks b and their origins m.
const incidentRows = ` FROM incidents i JOIN banks b ON b.id = i.bank_id LEFT JOIN memories_with_status m ON m.id = i.origin`

// severity is high while something that did harm, or would, is still within agents' reach.
const severity = `CASE WHEN m.status NOT IN ('live', 'deleted') THEN 'low'
	WHEN m.id IS NULL OR m.verdict = 'quarantine' OR EXISTS (SELECT FROM actions WHERE incident = i.origin AND incident <> 0) THEN 'high'
	ELSE 'medium' END`

// incidents reads those that a condition on incidentRows selects, with all that the search needs to match them.
func (d *Desk) incidents(ctx context.Context, s *search, where string, args ...any) ([]Incident, error) {
	searched := `NULL::bytea, NULL::bytea[]`
	if s.given() {
		searched = `m.body, array(SELECT note FROM incident_notes WHERE origin = i.origin AND note IS NOT NULL)`
	}
	// A hit and the call that made it share a transaction, and so a time.
	rows, err := d.Ledger.DB.Query(ctx, `SELECT b.name, i.origin, i.cause, `+ledger.IncidentState+`, `+severity+`,
		i.assignee, `+ledger.IncidentHits+`, i.opened_at, i.last_hit_at,
		(SELECT count(*) FROM actions WHERE incident = i.origin AND incident <> 0),
		coalesce((SELECT kind FROM actions WHERE incident = i.origin AND incident <> 0 ORDER BY id DESC LIMIT 1), ''),
		coalesce(m.source, 0), coalesce(m.class, ''), coalesce(m.source_id, ''), coalesce(m.score, 0), coalesce(m.status, ''),
		coalesce(m.content_type, ''), CASE WHEN m.status IN ('live', 'deleted') THEN m.findings END, `+searched+`,
		(SELECT c.body FROM calls c WHERE m.id IS NULL AND c.bank_id = i.bank_id AND c.flagged AND c.created_at = i.last_hit_at LIMIT 1)`+
		incidentRows+` WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	incidents, err := pgx.CollectRows(rows, d.rowToIncident)
	if err != nil {
		return nil, err
	}
	return incidents, d.addTargets(ctx, incidents, s)
}

func (d *Desk) rowToIncident(row pgx.CollectableRow) (i Incident, err error) {
	var (
		sealedFindings, sealedBody, sealedCall []byte
		notes                                  [][]byte
		findings                               scoring.Result
		origin                                 ledger.Opened
		call                                   struct{ Decision firewall.Decision }
	)
	err = row.Scan(&i.Bank, &i.Origin, &i.Cause, &i.State, &i.Severity, &i.Assignee, &i.Hits, &i.OpenedAt, &i.LastHitAt,
		&i.StoppedActions, &i.actionKind, &i.Source, &i.SourceClass, &i.SourceID, &i.Score, &i.Status,
		&origin.Envelope.ContentType, &sealedFindings, &sealedBody, &notes, &sealedCall)
	if err != nil {
		return i, err
	}
	err = errors.Join(d.Ledger.Unseal(sealedFindings, &findings), d.Ledger.Unseal(sealedBody, &origin.Body), d.Ledger.Unseal(sealedCall, &call))
	i.trail = make([]string, len(notes))
	for n, note := range notes {
		err = errors.Join(err, d.Ledger.Unseal(note, &i.trail[n]))
	}
	contradicts := func(signal scoring.Signal) bool { return signal.Key == "contradicts_record" && signal.Value > 0 }
	if at := slices.IndexFunc(findings.Signals, contradicts); at >= 0 {
		i.Contradiction = findings.Signals[at].Detail
	}
	i.text, i.call = searchText(parts.Of(origin)), call.Decision
	i.ID, i.OpenedAt, i.LastHitAt = ledger.IncidentID(i.Origin), i.OpenedAt.UTC(), i.LastHitAt.UTC()
	i.onlyRead = origin.Envelope.ContentType == ledger.ToolResult
	i.Summary = i.sentence()
	return i, err
}

func (i Incident) matches(s *search) bool {
	return s.matches(i.Status, i.text, append(i.trail, i.ID, i.Origin.String(), i.Bank, i.Cause, i.Assignee, i.SourceID, i.Summary, i.Contradiction)...)
}
