package triage

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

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

// place is where a row stands in the queue, and is a cursor.
type place struct {
	LastHitAt time.Time
	First     ledger.Node
}

func (p place) cursor() string { return fmt.Sprintf("%d.%d", p.LastHitAt.UnixMicro(), int64(p.First)) }

func parsePlace(cursor string, now time.Time) (place, error) {
	p := place{LastHitAt: now.AddDate(100, 0, 0), First: math.MaxInt64}
	if cursor == "" {
		return p, nil
	}
	var micros int64
	if _, err := fmt.Sscanf(cursor, "%d.%d", &micros, (*int64)(&p.First)); err != nil || micros < 0 || micros > p.LastHitAt.UnixMicro() {
		return p, fault.Invalid("the cursor must be the next_cursor of an earlier page")
	}
	p.LastHitAt = time.UnixMicro(micros)
	return p, nil
}

// Incidents is the queue of the key's banks, last hit first. A claim has one row, however many of them it is in.
func (d *Desk) Incidents(ctx context.Context, by ledger.Caller, f IncidentFilter, cursor string, limit int) (queue Queue, err error) {
	last, err := parsePlace(cursor, by.Now)
	if err != nil {
		return queue, err
	}
	by.Bank.Name = f.Bank
	args := []any{by.Key.BankPatterns(), f.Bank, f.State, f.Cause, f.Class, f.Severity, singleSpaced(f.Assignee), f.Unassigned, f.Since}
	s := newSearch(f.Query)
	// Only reading every row can count what a search matches.
	s.countsAll = cursor == "" && s.given()
	found, err := collect(ctx, d, by, s, limit, func(rows int) ([]Incident, int, error) {
		groups, err := d.groups(ctx, append(args, last.LastHitAt, last.First, rows)...)
		if len(groups) == 0 {
			return nil, 0, err
		}
		last = groups[len(groups)-1].place
		matched, err := d.rowsOf(ctx, s, groups)
		return matched, len(groups), err
	})
	queue.Items = append([]Incident{}, found[:min(limit, len(found))]...)
	if len(found) > limit {
		queue.NextCursor = found[limit-1].place.cursor()
	}
	if err != nil || cursor != "" {
		return queue, err
	}
	queue.Total = &s.matched
	if !s.countsAll && len(found) > limit {
		err = d.Ledger.DB.QueryRow(ctx, `SELECT count(DISTINCT `+ledger.IncidentKey+`)`+incidentRows+` WHERE `+inQueue, args...).Scan(queue.Total)
	}
	return queue, err
}

// namedBanks bounds those that a row names.
const namedBanks = 20

// group is what passes the filter of one claim, in all banks.
type group struct {
	place
	// Origins has the most pressing first: open before the rest, then by severity, then the oldest.
	Origins []ledger.Node
	Banks   []string
	Hits    int64
}

func (d *Desk) groups(ctx context.Context, args ...any) ([]group, error) {
	rows, err := d.Ledger.DB.Query(ctx, `SELECT max(i.last_hit_at), min(i.origin),
			array_agg(i.origin ORDER BY $3 = '' AND `+ledger.IncidentState+` <> 'open',
				array_position('{high,medium,low}'::text[], `+severity+`), i.origin),
			array_agg(DISTINCT b.name), sum(`+ledger.IncidentHits+`)::bigint`+incidentRows+` WHERE `+inQueue+`
		GROUP BY `+ledger.IncidentKey+` HAVING (max(i.last_hit_at), min(i.origin)) < ($10, $11) ORDER BY 1 DESC, 2 DESC LIMIT $12`, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (g group, err error) {
		err = row.Scan(&g.LastHitAt, &g.First, &g.Origins, &g.Banks, &g.Hits)
		return g, err
	})
}

// rowsOf gives each group that the search matches in any bank, as its most pressing member.
func (d *Desk) rowsOf(ctx context.Context, s *search, groups []group) (rows []Incident, err error) {
	var origins []ledger.Node
	for _, g := range groups {
		origins = append(origins, g.Origins[0])
		if s.given() {
			origins = append(origins, g.Origins[1:]...)
		}
	}
	members, matched := map[ledger.Node]Incident{}, map[ledger.Node]bool{}
	for some := range slices.Chunk(origins, 500) {
		read, err := d.incidents(ctx, s, `i.origin = ANY($1)`, some)
		if err != nil {
			return nil, err
		}
		for _, member := range read {
			matched[member.Origin] = member.matches(s)
			member.text, member.trail = "", nil
			members[member.Origin] = member
		}
	}
	for _, g := range groups {
		if slices.ContainsFunc(g.Origins, func(origin ledger.Node) bool { return matched[origin] }) {
			row := members[g.Origins[0]]
			row.place, row.Hits, row.LastHitAt = g.place, g.Hits, g.LastHitAt.UTC()
			row.Banks, row.BankCount = g.Banks[:min(len(g.Banks), namedBanks)], len(g.Banks)
			rows = append(rows, row)
		}
	}
	return rows, nil
}
