package sor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// changeRequest is what an approver is shown, as it stood when the change was requested.
type changeRequest struct {
	ID           string              `json:"id"`
	Set          string              `json:"set"`
	RecordID     string              `json:"record_id"`
	Label        string              `json:"label"`
	Fields       []FieldChange       `json:"fields"`
	RequestedBy  []string            `json:"requested_by"`
	RequesterIDs []identity.PersonID `json:"requester_ids"`
	RequestedAt  time.Time           `json:"requested_at"`
	// CallbackNumbers were on record before the request, so it cannot have supplied them.
	CallbackNumbers []string  `json:"callback_numbers"`
	Warnings        []warning `json:"warnings"`
	// ImportID is the import with which the change can be approved, if there is one.
	ImportID string `json:"import_id,omitempty"`
}

// Change is a request and what became of it.
type Change struct {
	changeRequest
	State       string     `json:"state"`
	DecidedBy   string     `json:"decided_by,omitempty"`
	DecidedAt   *time.Time `json:"decided_at,omitempty"`
	Note        string     `json:"note,omitempty"`
	Called      string     `json:"called,omitempty"`
	EffectiveAt *time.Time `json:"effective_at,omitempty"`
	position    int64
}

// Review is a person's word on a change.
type Review struct {
	Note string `json:"note"`
	// Called is the number that the approver rang, if they give it.
	Called string `json:"called,omitempty"`
}

func newRequest(s step, around surroundings) changeRequest {
	r := s.after
	return changeRequest{
		ID: r.Pending.ChangeID, Set: r.Set, RecordID: r.ID, Label: r.Label(), Fields: difference(r.Data, r.Proposed(), true),
		RequestedBy: r.Pending.Requesters, RequesterIDs: r.Pending.RequesterIDs, RequestedAt: around.now,
		CallbackNumbers: append([]string{}, s.before.Callback...), Warnings: around.warnings(s),
	}
}

const selectChanges = `SELECT request, state, decided_by, decided_at, note, called, effective_at, position FROM (
	SELECT id, position, set_name, request, decided_by, decided_at, note, called, effective_at, state AS stored,
		CASE WHEN effective_at <= clock_timestamp() THEN 'active' ELSE state END AS state FROM record_changes) c `

func rowToChange(row pgx.CollectableRow) (c Change, err error) {
	err = row.Scan(&c.changeRequest, &c.State, &c.DecidedBy, &c.DecidedAt, &c.Note, &c.Called, &c.EffectiveAt, &c.position)
	return c, err
}

// ChangeFilter narrows a list of changes. An empty field does not filter.
type ChangeFilter struct {
	State, Set, Import string
	// Party is a record's id, name or alias.
	Party string
	// Group is "accounts" for changes to bank details, "imported" for those that
	// can be approved with their import, and "others" for the rest.
	Group string
}

// Changes lists changes, newest first.
func (s *Store) Changes(ctx context.Context, filter ChangeFilter, page ledger.PageRequest) (ledger.Page[Change], error) {
	var sets, ids, accountFields []string
	if filter.Party != "" {
		parties, err := s.Named(ctx, filter.Party)
		if err != nil {
			return ledger.Page[Change]{}, err
		}
		for _, party := range parties {
			sets, ids = append(sets, party.Set), append(ids, party.ID)
		}
	}
	for _, name := range s.policy.SetNames() {
		for field, declared := range s.policy.Set(name).Fields {
			if declared.Type == record.Account {
				accountFields = append(accountFields, name+"."+field)
			}
		}
	}
	rows, err := s.ledger.DB.Query(ctx, selectChanges+`WHERE ($1::bigint = 0 OR position < $1)
		AND $3 IN ('', state) AND $4 IN ('', set_name) AND ($5 = '' OR request ->> 'import_id' = $5)
		AND ($6::text[] IS NULL OR (set_name, request ->> 'record_id') IN (SELECT * FROM unnest($6::text[], $7::text[])))
		AND ($8 = '' OR $8 = CASE
			WHEN request ? 'import_id' THEN 'imported'
			WHEN EXISTS (SELECT FROM jsonb_array_elements(request -> 'fields') f
				WHERE set_name || '.' || (f ->> 'field') = ANY($9)) THEN 'accounts'
			ELSE 'others' END)
		ORDER BY position DESC LIMIT $2`,
		page.After, page.Limit+1, filter.State, filter.Set, filter.Import, sets, ids, filter.Group, accountFields)
	if err != nil {
		return ledger.Page[Change]{}, err
	}
	changes, err := pgx.CollectRows(rows, rowToChange)
	return ledger.NewPage(changes, page, func(c Change) int64 { return c.position }), err
}

// Change returns one change.
func (s *Store) Change(ctx context.Context, id string) (Change, error) {
	rows, err := s.ledger.DB.Query(ctx, selectChanges+`WHERE id = $1`, id)
	if err != nil {
		return Change{}, err
	}
	change, err := pgx.CollectOneRow(rows, rowToChange)
	if errors.Is(err, pgx.ErrNoRows) {
		err = fault.NotFound("there is no record change %q", id)
	}
	return change, err
}

// RequestedByPerson reports whether someone of that name asked for the change. Two people may share a name,
// so the two-person rule compares RequesterIDs.
func (c Change) RequestedByPerson(person string) bool {
	return slices.ContainsFunc(c.RequestedBy, func(requester string) bool {
		return identity.Named(requester) == identity.Named(person)
	})
}

// Approve seconds a change, which then cools off.
func (s *Store) Approve(ctx context.Context, by ledger.Caller, id string, review Review) (Change, error) {
	return s.decide(ctx, by, id, review, approved, func(w *session, change Change, r *record.Record) error {
		called, _ := record.Phone.Canonical(review.Called, w.set.Region)
		switch {
		case slices.Contains(change.RequesterIDs, by.Key.PersonID):
			return fault.Forbidden("same_person", "%s requested this change, so another person must approve it", by.Key.Person)
		case !r.Pending.EffectiveAt.IsZero():
			return fault.Conflict("not_pending", "change %s is already approved", id)
		case len(record.Words(review.Note)) == 0:
			return fault.Invalid("note: say whom you called back, at which number, and what they confirmed")
		case review.Called != "" && (called == "" || len(change.CallbackNumbers) > 0 && !slices.Contains(change.CallbackNumbers, called)):
			return fault.Invalid("called: ring a number that was on record before the request: %s", strings.Join(change.CallbackNumbers, ", "))
		}
		r.Pending.EffectiveAt = w.now.Add(s.coolingOff)
		w.batch.Queue(`UPDATE record_changes SET state = 'cooling_off', effective_at = $2, called = $3, decided_by = $4, decided_at = $5, note = $6 WHERE id = $1`,
			id, r.Pending.EffectiveAt, called, w.person, w.now, review.Note)
		*r = settle(w.set, *r, w.now)
		return nil
	})
}

// Reject ends a change, also while it cools off. Its requester may do so.
func (s *Store) Reject(ctx context.Context, by ledger.Caller, id string, review Review) (Change, error) {
	return s.decide(ctx, by, id, review, rejected, func(w *session, change Change, r *record.Record) error {
		r.Pending = nil
		note := review.Note
		if change.DecidedBy != "" {
			note += fmt.Sprintf("\nApproved earlier by %s: %s", change.DecidedBy, change.Note)
		}
		w.batch.Queue(`UPDATE record_changes SET state = 'rejected', effective_at = NULL, decided_by = $2, decided_at = $3, note = $4 WHERE id = $1`,
			id, w.person, w.now, strings.TrimSpace(note))
		return nil
	})
}

func (s *Store) decide(ctx context.Context, by ledger.Caller, id string, review Review, outcome effect,
	apply func(*session, Change, *record.Record) error,
) (Change, error) {
	change, err := s.Change(ctx, id)
	if err != nil {
		return change, err
	}
	err = s.write(ctx, by, change.Set, func(w *session) error {
		stored, err := w.load(ctx, change.RecordID)
		if err != nil {
			return err
		}
		r := settle(w.set, stored[change.RecordID], w.now)
		if changeID(r) != id {
			return fault.Conflict("not_pending", "change %s is no longer open: it took effect, was rejected, or a later edit replaced it", id)
		}
		if err := apply(w, change, &r); err != nil {
			return err
		}
		r.Version++
		ledger.QueueEvent(w.batch, by, "record_change."+string(outcome), id, map[string]any{"set": r.Set, "record": r.ID, "version": r.Version})
		return w.save([]step{{after: r, effect: outcome}})
	})
	if err != nil {
		return change, err
	}
	return s.Change(ctx, id)
}
