package sor

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// PendingImport is an import of invoices, or the like, whose changes are decided together.
type PendingImport struct {
	ID          string    `json:"id"`
	Set         string    `json:"set"`
	File        string    `json:"file"`
	RequestedBy string    `json:"requested_by"`
	RequestedAt time.Time `json:"requested_at"`
	// Pending counts the changes that still wait. The rest is about those alone.
	Pending int `json:"pending"`
	Warned  int `json:"warned"`
	// Totals is their amounts by currency.
	Totals       map[string]string   `json:"totals"`
	RequesterIDs []identity.PersonID `json:"requester_ids"`
	position     int64
}

// decidedTogether reports whether a set's records say only what is owed, and not where it goes.
// Nobody is rung about those, and nothing is gained by letting them cool off.
func decidedTogether(set *record.Set) bool {
	destinations := []record.Type{record.Account, record.Routing, record.Email, record.Phone, record.Contact, record.Domain}
	return set.Owner() != "" && !slices.ContainsFunc(set.FieldNames(), func(name string) bool {
		return slices.Contains(destinations, set.Fields[name].Type)
	})
}

const selectImports = `SELECT i.id, i.set_name, i.file, i.requested_by, i.requested_at, i.position, w.*
	FROM record_imports i, LATERAL (
		WITH waiting AS (
			SELECT c.request, r.state -> 'pending' -> 'data' AS data
			FROM record_changes c JOIN records r ON r.set_name = c.set_name AND r.id = c.request ->> 'record_id'
			WHERE c.request ->> 'import_id' = i.id AND c.state = 'pending')
		SELECT count(*) AS pending, count(*) FILTER (WHERE request -> 'warnings' <> '[]'),
			(SELECT coalesce(jsonb_object_agg(currency, total::text), '{}') FROM (
				SELECT data ->> 'currency' AS currency, sum((data ->> 'amount')::numeric) AS total FROM waiting
				WHERE data ? 'currency' AND data ->> 'amount' ~ '^[0-9]+(\.[0-9]+)?$' GROUP BY 1) t),
			(SELECT coalesce(jsonb_agg(DISTINCT person), '[]')
				FROM waiting, jsonb_array_elements(request -> 'requester_ids') person)
		FROM waiting) w `

func (s *Store) imports(ctx context.Context, where string, args ...any) ([]PendingImport, error) {
	rows, err := s.ledger.DB.Query(ctx, selectImports+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (i PendingImport, err error) {
		err = row.Scan(&i.ID, &i.Set, &i.File, &i.RequestedBy, &i.RequestedAt, &i.position,
			&i.Pending, &i.Warned, &i.Totals, &i.RequesterIDs)
		return i, err
	})
}

// PendingImports lists the imports that have changes waiting, newest first.
func (s *Store) PendingImports(ctx context.Context, page ledger.PageRequest) (ledger.Page[PendingImport], error) {
	imports, err := s.imports(ctx, `WHERE ($1::bigint = 0 OR i.position < $1)
		AND i.id IN (SELECT request ->> 'import_id' FROM record_changes WHERE state = 'pending')
		ORDER BY i.position DESC LIMIT $2`, page.After, page.Limit+1)
	return ledger.NewPage(imports, page, func(i PendingImport) int64 { return i.position }), err
}

// PendingImport returns one import, also once nothing of it waits.
func (s *Store) PendingImport(ctx context.Context, id string) (PendingImport, error) {
	imports, err := s.imports(ctx, `WHERE i.id = $1`, id)
	if err != nil {
		return PendingImport{}, err
	}
	if len(imports) == 0 {
		return PendingImport{}, fault.NotFound("there is no import %q", id)
	}
	return imports[0], nil
}

// ApproveImport puts an import's waiting changes in force at once. None of them may be the approver's own.
func (s *Store) ApproveImport(ctx context.Context, by ledger.Caller, id string, review Review) (PendingImport, error) {
	return s.decideImport(ctx, by, id, review, approved, func(w *session, r record.Record) (record.Record, error) {
		if slices.Contains(r.Pending.RequesterIDs, by.Key.PersonID) {
			return r, fault.Forbidden("same_person", "%s requested %s, so another person must approve this import",
				by.Key.Person, r.Label())
		}
		r.Pending.EffectiveAt = w.now
		return settle(w.set, r, w.now), nil
	})
}

// RejectImport ends an import's waiting changes.
func (s *Store) RejectImport(ctx context.Context, by ledger.Caller, id string, review Review) (PendingImport, error) {
	return s.decideImport(ctx, by, id, review, rejected, func(_ *session, r record.Record) (record.Record, error) {
		r.Pending = nil
		return r, nil
	})
}

func (s *Store) decideImport(ctx context.Context, by ledger.Caller, id string, review Review, outcome effect,
	apply func(*session, record.Record) (record.Record, error),
) (PendingImport, error) {
	file, err := s.PendingImport(ctx, id)
	if err != nil {
		return file, err
	}
	const waiting = `request ->> 'import_id' = $1 AND state = 'pending'`
	err = s.write(ctx, by, file.Set, func(w *session) error {
		records, err := selectRecords(ctx, w.tx, `set_name = $2
			AND id IN (SELECT request ->> 'record_id' FROM record_changes WHERE `+waiting+`)`, id, file.Set)
		if err != nil {
			return err
		}
		if len(records) == 0 {
			return fault.Conflict("not_pending", "nothing of import %s waits any more", id)
		}
		steps := make([]step, len(records))
		for i, r := range records {
			ledger.QueueEvent(w.batch, by, "record_change."+string(outcome), changeID(r),
				map[string]any{"set": r.Set, "record": r.ID, "version": r.Version + 1, "import": id})
			if r, err = apply(w, r); err != nil {
				return err
			}
			r.Version++
			steps[i] = step{after: r, effect: outcome}
		}
		state, effectiveAt := "rejected", (*time.Time)(nil)
		if outcome == approved {
			state, effectiveAt = "cooling_off", &w.now
		}
		w.batch.Queue(`UPDATE record_changes SET state = $2, effective_at = $3, decided_by = $4, decided_at = $5, note = $6
			WHERE `+waiting, id, state, effectiveAt, w.person, w.now, review.Note)
		return w.save(steps)
	})
	if err != nil {
		return file, err
	}
	return s.PendingImport(ctx, id)
}
