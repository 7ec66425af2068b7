package sor

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"memoryguard/internal/action/importer"
	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// Written is the state of a record after a write.
type Written struct {
	State    string `json:"state"`
	ChangeID string `json:"change_id,omitempty"`
	Version  int    `json:"version"`
}

func stateOf(r record.Record) string {
	switch {
	case r.Pending != nil:
		return "pending"
	case r.Data == nil:
		return "deleted"
	}
	return "active"
}

// Put makes or replaces a record, under change control.
func (s *Store) Put(ctx context.Context, by ledger.Caller, set, id string, data map[string]any) (written Written, err error) {
	if err := record.CheckID(id); err != nil {
		return written, fault.Invalid("%v", err)
	}
	err = s.write(ctx, by, set, func(w *session) error {
		clean, err := w.set.Clean(data)
		if err != nil {
			return fault.Invalid("%v", err)
		}
		entries := []importer.Entry{{ID: id, Data: clean}}
		if err := w.resolveOwners(ctx, entries); err != nil {
			return err
		}
		stored, err := w.load(ctx, id)
		if err != nil {
			return err
		}
		p, err := w.planAll(ctx, entries, stored)
		if err != nil {
			return err
		}
		written = w.report(p.steps[0])
		return w.commit(p.steps, p.requests)
	})
	return written, err
}

// Delete takes a record out of force at once. Its history stays.
func (s *Store) Delete(ctx context.Context, by ledger.Caller, set, id string) (written Written, err error) {
	err = s.write(ctx, by, set, func(w *session) error {
		stored, err := w.load(ctx, id)
		if err != nil {
			return err
		}
		if len(stored) == 0 {
			return fault.NotFound("there is no %s %q", w.set.Noun, id)
		}
		deletion := plan(w.set, stored[id], nil, false, w.writer)
		written = w.report(deletion)
		return w.commit([]step{deletion}, nil)
	})
	return written, err
}

func (w *session) report(s step) Written {
	written := Written{State: stateOf(s.after), ChangeID: changeID(s.after), Version: s.after.Version}
	if s.effect != unchanged {
		ledger.QueueEvent(w.batch, w.by, "record."+string(s.effect), w.set.Name+"/"+s.after.ID,
			map[string]any{"version": written.Version, "change_id": written.ChangeID})
	}
	return written
}

func refuse(problems importer.Problems) error {
	if len(problems) == 0 {
		return nil
	}
	return fault.Invalid("%v", problems)
}

// answering is the records under a name's key that have that name, or will.
func answering(set *record.Set, index record.Index, name string) []record.Record {
	return slices.DeleteFunc(slices.Clone(index[set.NameKey(name)]), func(r record.Record) bool {
		return !slices.Contains(append(set.Names(r.ID, r.Data), set.Names(r.ID, r.Proposed())...), record.Fold(name))
	})
}

// resolveOwners turns each link, such as an invoice's vendor, from a name into an id.
func (w *session) resolveOwners(ctx context.Context, entries []importer.Entry) error {
	field := w.set.Owner()
	if field == "" {
		return nil
	}
	owners := w.policy.Set(w.set.Fields[field].To)
	var keys []string
	for _, entry := range entries {
		keys = append(keys, owners.NameKey(entry.Data.Text(field)))
	}
	index, err := w.find(ctx, record.Union(keys))
	if err != nil {
		return err
	}
	var problems importer.Problems
	for _, entry := range entries {
		name := entry.Data.Text(field)
		found := answering(owners, index, name)
		switch {
		case name == "" || slices.ContainsFunc(found, func(r record.Record) bool { return r.ID == name }):
		case len(found) == 1:
			entry.Data[field] = found[0].ID
		case len(found) == 0:
			problems.Add(entry.Row, "", "%s: no %s is on record as %q; load %s first", field, owners.Noun, name, owners.Name)
		default:
			problems.Add(entry.Row, "", "%s: %q fits %d %s; give the id", field, name, len(found), owners.Name)
		}
	}
	return refuse(problems)
}

// planned is the steps of a write, the requests of the changes that they open, and what the writer should hear.
type planned struct {
	steps    []step
	requests []changeRequest
	alarms   importer.Problems
}

// planAll plans the writes of whole, clean records.
func (w *session) planAll(ctx context.Context, entries []importer.Entry, stored map[string]record.Record) (planned, error) {
	var keys []string
	for _, entry := range entries {
		if reflect.DeepEqual(stored[entry.ID].Data, entry.Data) {
			continue
		}
		for _, name := range w.set.Names(entry.ID, entry.Data) {
			keys = append(keys, w.set.NameKey(name))
		}
		for _, account := range w.set.OfType(entry.Data, record.Account) {
			keys = append(keys, w.set.ValueKey(account))
		}
	}
	others, err := w.find(ctx, record.Union(keys))
	if err != nil {
		return planned{}, err
	}
	p := planned{steps: make([]step, len(entries))}
	for i, entry := range entries {
		r := stored[entry.ID]
		r.Set, r.ID = w.set.Name, entry.ID
		p.steps[i] = plan(w.set, r, entry.Data, w.sealed || succeeds(w.set, others, entry), w.writer)
	}
	around, err := w.surroundings(ctx, p.steps, others)
	if err != nil {
		return planned{}, err
	}
	for i, entry := range entries {
		s := p.steps[i]
		if s.opens() {
			p.requests = append(p.requests, newRequest(s, around))
		}
		for _, alarm := range around.alarms(s) {
			p.alarms.Add(entry.Row, "", "%s", alarm.Message)
		}
	}
	return p, nil
}

// succeeds reports whether an entry takes a name that another record has lost:
// a record deleted and made again under a new id.
func succeeds(set *record.Set, others record.Index, entry importer.Entry) bool {
	return slices.ContainsFunc(set.Names(entry.ID, entry.Data), func(name string) bool {
		return entry.Data.Active() && slices.ContainsFunc(others[set.NameKey(name)], func(r record.Record) bool {
			return slices.Contains(r.Names, name) && (!r.Data.Active() || !slices.Contains(set.Names(r.ID, r.Data), name))
		})
	})
}

// commit queues the steps, ends the changes that they overtake and opens new ones.
func (w *session) commit(steps []step, requests []changeRequest) error {
	var ids, ended []string
	for _, s := range steps {
		ids = append(ids, s.after.ID)
		if s.closes() {
			ended = append(ended, changeID(s.before))
		}
	}
	w.batch.Queue(`UPDATE records SET confirmed_at = $3 WHERE set_name = $1 AND id = ANY($2)`, w.set.Name, ids, w.now)
	w.batch.Queue(`UPDATE record_changes SET state = 'superseded', effective_at = NULL WHERE id = ANY($1)`, ended)
	if len(requests) > 0 {
		w.batch.Queue(`INSERT INTO record_changes (id, set_name, request) SELECT r ->> 'id', $1, r FROM jsonb_array_elements($2::jsonb) AS r`, w.set.Name, requests)
	}
	return w.save(steps)
}

// FieldChange is one field before and after; a missing side is null.
type FieldChange struct {
	Field  string `json:"field"`
	Before any    `json:"before"`
	After  any    `json:"after"`
	// Pending is true if it waits for a second person.
	Pending bool `json:"pending"`
}

func difference(before, after record.Data, pending bool) []FieldChange {
	changes := []FieldChange{}
	value := func(data record.Data, name string) any {
		if name == record.ActiveField && data != nil {
			return data.Active()
		}
		return data[name]
	}
	for _, name := range record.Union(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if !reflect.DeepEqual(before[name], after[name]) {
			changes = append(changes, FieldChange{name, value(before, name), value(after, name), pending})
		}
	}
	return changes
}

// Seal makes every later new record of a set wait for a second person. It
// cannot be undone: one admin could otherwise unseal, add a payee and seal again.
func (s *Store) Seal(ctx context.Context, by ledger.Caller, set string) (SetInfo, error) {
	err := s.write(ctx, by, set, func(w *session) error {
		if !w.sealed {
			w.batch.Queue(`INSERT INTO sealed_sets (name, sealed_by) VALUES ($1, $2)`, set, w.person)
			ledger.QueueEvent(w.batch, by, "record_set.sealed", set, nil)
		}
		return nil
	})
	if err != nil {
		return SetInfo{}, err
	}
	infos, err := s.sets(ctx, []string{set})
	if err != nil {
		return SetInfo{}, fmt.Errorf("read the sealed set: %w", err)
	}
	return infos[0], nil
}
