package triage

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/ledger"
)

// Incident is all the trouble that one origin has caused.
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
	// The rest is of the origin, if that is a memory.
	Source      ledger.Node   `json:"source_node_id,omitempty"`
	SourceClass string        `json:"source_class,omitempty"`
	SourceID    string        `json:"source_id,omitempty"`
	Status      ledger.Status `json:"status,omitempty"`
	Score       float64       `json:"score"`

	actionKind, verdict string
	// call is the firewall's latest decision against an origin that is no memory.
	call firewall.Decision
}

// IncidentFilter narrows the queue. An empty field does not filter.
type IncidentFilter struct {
	Bank, State, Cause, Class, Assignee, Query string
	Since                                      time.Time
}

// incidents returns those that match the search, and the last that it read.
func (d *Desk) incidents(ctx context.Context, s *search, where string, args ...any) (matched []Incident, last Incident, read int, err error) {
	body := `NULL::bytea`
	if len(s.words) > 0 {
		body = `m.body`
	}
	// A hit and the call that made it share a transaction, and so a time.
	rows, err := d.Ledger.DB.Query(ctx, `SELECT b.name, i.origin, i.cause, `+ledger.IncidentState+`,
		i.assignee, i.hits, i.opened_at, i.last_hit_at,
		(SELECT count(*) FROM actions WHERE incident = i.origin AND incident <> 0),
		coalesce((SELECT kind FROM actions WHERE incident = i.origin AND incident <> 0 ORDER BY id DESC LIMIT 1), ''),
		coalesce(m.source, 0), coalesce(m.class, ''), coalesce(m.source_id, ''), coalesce(m.score, 0), coalesce(m.verdict, ''),
		coalesce((SELECT status FROM memories_with_status WHERE id = i.origin), ''), `+body+`,
		(SELECT c.body FROM calls c WHERE m.id IS NULL AND c.bank_id = i.bank_id AND c.flagged AND c.created_at = i.last_hit_at LIMIT 1)
		FROM incidents i JOIN banks b ON b.id = i.bank_id LEFT JOIN memories m ON m.id = i.origin WHERE `+where, args...)
	if err != nil {
		return nil, last, 0, err
	}
	var sealed, sealedCall []byte
	i := &last
	_, err = pgx.ForEachRow(rows, []any{
		&i.Bank, &i.Origin, &i.Cause, &i.State, &i.Assignee, &i.Hits, &i.OpenedAt, &i.LastHitAt, &i.StoppedActions, &i.actionKind,
		&i.Source, &i.SourceClass, &i.SourceID, &i.Score, &i.verdict, &i.Status, &sealed, &sealedCall,
	}, func() error {
		read++
		var body ledger.Body
		var call struct{ Decision firewall.Decision }
		if err := errors.Join(d.Ledger.Unseal(sealed, &body), d.Ledger.Unseal(sealedCall, &call)); err != nil {
			return err
		}
		i.call = call.Decision
		i.ID, i.Summary, i.Severity = ledger.IncidentID(i.Origin), i.sentence(), i.severity()
		if s.matches(i.Status, body.Text, i.ID, i.Origin.String(), i.Bank, i.Cause, i.Assignee, i.SourceID, i.Summary) {
			matched = append(matched, *i)
		}
		return nil
	})
	return matched, last, read, err
}

// Incidents is the queue of the key's banks, last hit first.
func (d *Desk) Incidents(ctx context.Context, by ledger.Caller, f IncidentFilter, cursor string, limit int) (page ledger.Page[Incident], err error) {
	last := Incident{LastHitAt: by.Now.AddDate(100, 0, 0), Origin: math.MaxInt64}
	if cursor != "" {
		var micros int64
		if _, err := fmt.Sscanf(cursor, "%d.%d", &micros, (*int64)(&last.Origin)); err != nil || micros < 0 || micros > last.LastHitAt.UnixMicro() {
			return page, fault.Invalid("the cursor must be the next_cursor of an earlier page")
		}
		last.LastHitAt = time.UnixMicro(micros)
	}
	by.Bank.Name = f.Bank
	s := newSearch(f.Query)
	found, err := collect(ctx, d, by, s, limit, func(rows int) (matched []Incident, read int, err error) {
		matched, last, read, err = d.incidents(ctx, s, `(i.last_hit_at, i.origin) < ($1, $2) AND b.name LIKE ANY($4) AND $5 IN ('', b.name)
			AND ($6 = '' OR $6 = `+ledger.IncidentState+`)
			AND $7 IN ('', i.cause) AND $8 IN ('', m.class) AND lower($9) IN ('', lower(i.assignee)) AND i.last_hit_at >= $10
			ORDER BY i.last_hit_at DESC, i.origin DESC LIMIT $3`,
			last.LastHitAt, last.Origin, rows, by.Key.BankPatterns(), f.Bank, f.State, f.Cause, f.Class, f.Assignee, f.Since)
		return matched, read, err
	})
	if page.Items = append([]Incident{}, found[:min(limit, len(found))]...); len(found) > limit {
		page.NextCursor = fmt.Sprintf("%d.%d", found[limit-1].LastHitAt.UnixMicro(), int64(found[limit-1].Origin))
	}
	return page, err
}

// IncidentUpdate is one act on many incidents.
type IncidentUpdate struct {
	IDs      []string `json:"ids"`
	Action   string   `json:"action"`
	Assignee string   `json:"assignee,omitempty"`
	Note     string   `json:"note,omitempty"`
}

var incidentActs = map[string]struct{ event, state string }{
	"close": {"incident.closed", "closed"}, "dismiss": {"incident.dismissed", "dismissed"}, "reopen": {"incident.reopened", "open"},
	"assign": {event: "incident.assigned"}, "note": {event: "incident.noted"},
}

// Update changes all of the incidents or, if one is not the key's to see, none.
func (d *Desk) Update(ctx context.Context, by ledger.Caller, update IncidentUpdate) (page ledger.Page[Incident], err error) {
	act, known := incidentActs[update.Action]
	switch update.Note, update.Assignee = strings.TrimSpace(update.Note), strings.TrimSpace(update.Assignee); {
	case !known:
		return page, fault.Invalid("action: %q is not known", update.Action)
	case update.Action == "note" && update.Note == "":
		return page, fault.Invalid("note: it is empty")
	case update.Action != "assign" && update.Assignee != "":
		return page, fault.Invalid("assignee: it goes only with the action assign")
	}
	origins := make([]ledger.Node, len(update.IDs))
	for i, id := range update.IDs {
		if origins[i], err = ledger.ParseIncidentID(id); err != nil {
			return page, err
		}
	}
	read := func() error {
		page.Items, _, _, err = d.incidents(ctx, &search{}, `i.origin = ANY($1) AND b.name LIKE ANY($2) ORDER BY i.origin`, origins, by.Key.BankPatterns())
		return err
	}
	if err := read(); err != nil {
		return page, err
	}
	for i, origin := range origins {
		if !slices.ContainsFunc(page.Items, func(found Incident) bool { return found.Origin == origin }) {
			return page, fault.NotFound("there is no incident %q", update.IDs[i])
		}
	}
	if err := ledger.Retry(ctx, func() error {
		batch := &pgx.Batch{}
		if act.state != "" {
			ledger.QueueIncidentState(batch, origins, act.state)
		}
		if update.Action == "assign" {
			ledger.QueueAssignee(batch, origins, update.Assignee)
		}
		if update.Note != "" {
			batch.Queue(`INSERT INTO incident_notes (origin, bank_id, type, person, note)
				SELECT origin, bank_id, $2, $3, $4 FROM incidents WHERE origin = ANY($1)`, origins, act.event, by.Key.Person, d.Ledger.Seal(update.Note))
		}
		detail := map[string]any{}
		if update.Action == "assign" {
			detail["assignee"] = update.Assignee
		}
		for _, incident := range page.Items {
			by.Bank.Name = incident.Bank
			ledger.QueueEvent(batch, by, act.event, incident.ID, detail)
		}
		return ledger.Send(ctx, d.Ledger.DB, batch)
	}); err != nil {
		return page, err
	}
	err = read()
	return page, err
}
