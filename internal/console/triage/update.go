package triage

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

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

// Update changes all of the incidents, in each of the key's banks that has their claims or, if one is not the key's to see, none.
func (d *Desk) Update(ctx context.Context, by ledger.Caller, update IncidentUpdate) (page ledger.Page[Incident], err error) {
	act, known := incidentActs[update.Action]
	switch update.Note, update.Assignee = strings.TrimSpace(update.Note), singleSpaced(update.Assignee); {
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
		page.Items, err = d.incidents(ctx, &search{},
			`i.origin = ANY($1) AND b.name LIKE ANY($2) ORDER BY i.origin`, origins, by.Key.BankPatterns())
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
	members, err := d.members(ctx, by, origins...)
	if err != nil {
		return page, err
	}
	if act.state != "" {
		members = standingWith(members, origins)
	}
	if err := ledger.Retry(ctx, func() error { return ledger.Send(ctx, d.Ledger.DB, d.updating(by, update, members)) }); err != nil {
		return page, err
	}
	err = read()
	return page, err
}

func (d *Desk) updating(by ledger.Caller, update IncidentUpdate, members []Member) *pgx.Batch {
	act, batch, detail := incidentActs[update.Action], &pgx.Batch{}, map[string]any{}
	origins := make([]ledger.Node, len(members))
	for i, member := range members {
		origins[i] = member.origin
	}
	if act.state != "" {
		ledger.QueueIncidentState(batch, origins, act.state)
	}
	if update.Action == "assign" {
		ledger.QueueAssignee(batch, origins, update.Assignee)
		detail["assignee"] = update.Assignee
	}
	if update.Note != "" {
		batch.Queue(`INSERT INTO incident_notes (origin, bank_id, type, person, note)
			SELECT origin, bank_id, $2, $3, $4 FROM incidents WHERE origin = ANY($1)`, origins, act.event, by.Key.Person, d.Ledger.Seal(update.Note))
	}
	for _, member := range members {
		by.Bank.Name = member.Bank
		ledger.QueueEvent(batch, by, act.event, member.ID, detail)
	}
	return batch
}

// singleSpaced evens out a name's spacing, which does not make it another person's.
func singleSpaced(name string) string { return strings.Join(strings.Fields(name), " ") }

// Assignee is a person who can work incidents.
type Assignee struct {
	Name string `json:"name"`
}

// Assignees lists, by name, the analysts and admins who share a bank with the caller.
// A person whose keys spell their name in several ways has the first key's spelling.
func (d *Desk) Assignees(ctx context.Context, by ledger.Caller) (ledger.Page[Assignee], error) {
	page := ledger.Page[Assignee]{Items: []Assignee{}}
	banks, err := ledger.Column[string](ctx, d.Ledger.DB,
		`SELECT name FROM banks b WHERE name LIKE ANY($1) AND EXISTS (SELECT FROM incidents WHERE bank_id = b.id)`, by.Key.BankPatterns())
	if err != nil {
		return page, err
	}
	rows, err := d.Ledger.DB.Query(ctx, `SELECT DISTINCT first_value(person) OVER (PARTITION BY person_id ORDER BY id), banks FROM api_keys
		WHERE role IN ('analyst', 'admin') AND revoked_at IS NULL AND coalesce(expires_at > now(), true) ORDER BY 1`)
	if err != nil {
		return page, err
	}
	var key identity.Key
	_, err = pgx.ForEachRow(rows, []any{&key.Person, &key.Banks}, func() error {
		if slices.ContainsFunc(banks, key.Reaches) {
			page.Items = append(page.Items, Assignee{key.Person})
		}
		return nil
	})
	page.Items = slices.Compact(page.Items)
	return page, err
}
