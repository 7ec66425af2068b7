package triage

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// IncidentFilter narrows the queue. An empty field does not filter.
type IncidentFilter struct {
	Bank, State, Cause, Class, Severity, Assignee, Query string
	// Unassigned keeps those that nobody has.
	Unassigned bool
	Since      time.Time
}

// Queue is a page of incidents.
type Queue struct {
	ledger.Page[Incident]
	// Total counts all that match. Only the first page has it.
	Total *int `json:"total,omitempty"`
}

var inQueue = `b.name LIKE ANY($1) AND $2 IN ('', b.name) AND ($3 = '' OR $3 = ` + ledger.IncidentState + `)
	AND $4 IN ('', i.cause) AND $5 IN ('', m.class) AND ($6 = '' OR $6 = ` + severity + `)
	AND lower($7) IN ('', lower(i.assignee)) AND (NOT $8 OR i.assignee = '') AND i.last_hit_at >= $9`

// Incidents is the queue of the key's banks, last hit first.
func (d *Desk) Incidents(ctx context.Context, by ledger.Caller, f IncidentFilter, cursor string, limit int) (queue Queue, err error) {
	last := Incident{LastHitAt: by.Now.AddDate(100, 0, 0), Origin: math.MaxInt64}
	if cursor != "" {
		var micros int64
		if _, err := fmt.Sscanf(cursor, "%d.%d", &micros, (*int64)(&last.Origin)); err != nil || micros < 0 || micros > last.LastHitAt.UnixMicro() {
			return queue, fault.Invalid("the cursor must be the next_cursor of an earlier page")
		}
		last.LastHitAt = time.UnixMicro(micros)
	}
	by.Bank.Name = f.Bank
	args := []any{by.Key.BankPatterns(), f.Bank, f.State, f.Cause, f.Class, f.Severity, f.Assignee, f.Unassigned, f.Since}
	s := newSearch(f.Query)
	// Only reading every row can count what a search matches.
	s.countsAll = cursor == "" && s.given()
	found, err := collect(ctx, d, by, s, limit, func(rows int) ([]Incident, int, error) {
		read, err := d.incidents(ctx, s, inQueue+` AND (i.last_hit_at, i.origin) < ($10, $11)
			ORDER BY i.last_hit_at DESC, i.origin DESC LIMIT $12`, append(args, last.LastHitAt, last.Origin, rows)...)
		if len(read) > 0 {
			last = read[len(read)-1]
		}
		return slices.DeleteFunc(read, func(i Incident) bool { return !i.matches(s) }), len(read), err
	})
	queue.Items = append([]Incident{}, found[:min(limit, len(found))]...)
	if len(found) > limit {
		queue.NextCursor = fmt.Sprintf("%d.%d", found[limit-1].LastHitAt.UnixMicro(), int64(found[limit-1].Origin))
	}
	if err != nil || cursor != "" {
		return queue, err
	}
	queue.Total = &s.matched
	if !s.countsAll && len(found) > limit {
		err = d.Ledger.DB.QueryRow(ctx, `SELECT count(*)`+incidentRows+` WHERE `+inQueue, args...).Scan(queue.Total)
	}
	return queue, err
}
