package triage

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
)

// storyLength bounds each list of a Story.
const storyLength = 200

// Story is an incident with what led up to it and what followed.
type Story struct {
	Incident
	// Timeline is oldest first. Of many events it has the latest.
	Timeline []Moment `json:"timeline"`
	// Reach counts the origin's blast radius by kind.
	Reach map[ledger.Kind]int `json:"reach"`
	Heals []string            `json:"heals"`
	// Elsewhere is the first of the incidents of the same claim in the key's other banks.
	Elsewhere []Member `json:"elsewhere"`
	// Allowed are the newest actions in the radius that went through, and AllowedCount is of all.
	Allowed      []Allowed `json:"allowed_actions"`
	AllowedCount int       `json:"allowed_count"`
}

// Moment is a line of a timeline.
type Moment struct {
	At      time.Time       `json:"at"`
	Type    string          `json:"type"`
	Actor   string          `json:"actor"`
	Subject string          `json:"subject"`
	Detail  json.RawMessage `json:"detail,omitempty"`
	Note    string          `json:"note,omitempty"`
}

// Allowed is an action that an agent was free to take.
type Allowed struct {
	ID          ledger.Node `json:"id"`
	Kind        string      `json:"kind"`
	State       string      `json:"state"`
	RequestedBy string      `json:"requested_by"`
	CreatedAt   time.Time   `json:"created_at"`
}

// Story returns an incident of one of the key's banks.
func (d *Desk) Story(ctx context.Context, by ledger.Caller, id string) (Story, error) {
	origin, err := ledger.ParseIncidentID(id)
	if err != nil {
		return Story{}, err
	}
	found, err := d.incidents(ctx, &search{}, `i.origin = $1 AND b.name LIKE ANY($2)`, origin, by.Key.BankPatterns())
	if err != nil {
		return Story{}, err
	}
	if len(found) == 0 {
		return Story{}, fault.NotFound("there is no incident %q", id)
	}
	radius, _, err := d.Lineage.Radius(ctx, origin)
	if err != nil {
		return Story{}, err
	}
	story := Story{Incident: found[0], Reach: map[ledger.Kind]int{}}
	members, err := d.members(ctx, by, origin)
	if err != nil {
		return Story{}, err
	}
	members = slices.DeleteFunc(members, func(m Member) bool { return m.origin == origin })
	story.Elsewhere = members[:min(len(members), storyLength)]
	var actions []ledger.Node
	for _, node := range radius {
		if story.Reach[node.ID.Kind()]++; node.ID.Kind() == ledger.ActionNode {
			actions = append(actions, node.ID)
		}
	}
	const wentThrough = ` FROM actions WHERE id = ANY($1) AND state IN ('allowed', 'approved', 'redeemed')`
	var related []string
	batch := &pgx.Batch{}
	batch.Queue(`SELECT count(*)`+wentThrough, actions).QueryRow(scanInto(&story.AllowedCount))
	batch.Queue(`SELECT id, kind, state, requester, created_at`+wentThrough+` ORDER BY id DESC LIMIT $2`, actions, storyLength).
		Query(func(rows pgx.Rows) (err error) {
			story.Allowed, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Allowed])
			return err
		})
	batch.Queue(`SELECT `+healsSQL+`, array(SELECT 'purge_' || id FROM purges WHERE $1 = ANY(memories)
		UNION ALL SELECT 'hold_' || id FROM legal_holds WHERE node = $1)`, origin).QueryRow(scanInto(&story.Heals, &related))
	if err := ledger.Send(ctx, d.Ledger.DB, batch); err != nil {
		return Story{}, err
	}
	slices.Sort(actions)
	for _, action := range actions[max(0, len(actions)-storyLength):] {
		related = append(related, action.String())
	}
	story.Timeline, err = d.timeline(ctx, story.Incident, append(related, story.Heals...))
	return story, err
}

// announcements only repeat, for webhooks, the hit, the verdict or the sorting beside them.
var announcements = []string{"incident.opened", "incident.escalated", "action.held", "review.waiting"}

func (d *Desk) timeline(ctx context.Context, incident Incident, related []string) ([]Moment, error) {
	subjects := append([]string{incident.ID, incident.Origin.String()}, related...)
	events, err := d.Chain.List(ctx, audit.Filter{Banks: []string{"%"}, Bank: incident.Bank, Subjects: subjects}, ledger.PageRequest{Limit: storyLength})
	if err != nil {
		return nil, err
	}
	rows, err := d.Ledger.DB.Query(ctx, `
		SELECT a.created_at, 'memory.first_served', coalesce(k.person, ''), a.id, NULL::bytea
			FROM answers a LEFT JOIN api_keys k ON k.id = a.key_id WHERE a.id = (SELECT min(dst) FROM edges WHERE src = $1 AND dst`+ledger.IsAnswer+`)
		UNION ALL (SELECT at, type, person, 0, note FROM incident_notes WHERE origin = $1 ORDER BY id DESC LIMIT $2)`, incident.Origin, storyLength)
	if err != nil {
		return nil, err
	}
	moments, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (m Moment, err error) {
		var subject ledger.Node
		var note []byte
		if err := row.Scan(&m.At, &m.Type, &m.Actor, &subject, &note); err != nil {
			return m, err
		}
		if m.At, m.Subject = m.At.UTC(), subject.String(); subject == 0 {
			m.Subject = incident.ID
		}
		err = d.Ledger.Unseal(note, &m.Note)
		return m, err
	})
	noted := len(moments)
	for _, event := range slices.Backward(events.Items) {
		if slices.Contains(announcements, event.Type) {
			continue
		}
		// A note and its event share a transaction, and so a time.
		if i := slices.IndexFunc(moments[:noted], func(m Moment) bool { return m.Type == event.Type && m.At.Equal(event.At) }); i >= 0 {
			moments[i].Detail = event.Detail
			continue
		}
		moments = append(moments, Moment{At: event.At, Type: event.Type, Actor: event.Actor, Subject: event.Subject, Detail: event.Detail})
	}
	slices.SortStableFunc(moments, func(a, b Moment) int { return a.At.Compare(b.At) })
	// Each look at a page reads the vault. The audit chain has every one.
	return slices.CompactFunc(moments, func(a, b Moment) bool {
		return a.Type == "vault.read" && b.Type == a.Type && b.Actor == a.Actor
	}), err
}
