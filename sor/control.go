package sor

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"memoryguard/internal/action/record"
	"memoryguard/internal/identity"
)

// effect is what a write does to one record.
type effect string

const (
	created    effect = "created"
	updated    effect = "updated"
	proposed   effect = "proposed"
	deleted    effect = "deleted"
	unchanged  effect = "unchanged"
	approved   effect = "approved"
	rejected   effect = "rejected"
	tookEffect effect = "took_effect"
)

// step is the plan for one record.
type step struct {
	before, after record.Record
	effect        effect
}

// opens reports whether the step starts a change, and closes whether it ends one.
func (s step) opens() bool { return changeID(s.after) != "" && changeID(s.after) != changeID(s.before) }
func (s step) closes() bool {
	return changeID(s.before) != "" && changeID(s.after) != changeID(s.before)
}

func changeID(r record.Record) string {
	if r.Pending == nil {
		return ""
	}
	return r.Pending.ChangeID
}

// writer is who writes, when, and how they name a new change.
type writer struct {
	person   string
	personID identity.PersonID
	now      time.Time
	newID    func() string
}

// plan applies change control to one write. What takes rights away is in force
// at once; what could let a new action through waits for a second person.
// Nil data deletes. vetNew says that a record never seen before must wait too.
func plan(set *record.Set, stored record.Record, data record.Data, vetNew bool, w writer) step {
	before := settle(set, stored, w.now)
	after := before
	after.Data, after.Pending = data, nil
	if data != nil && (before.Version > 0 || vetNew) {
		after.Data = withoutGains(set, before.Data, data)
		if waiting := gains(set, after.Data, data); len(waiting) > 0 {
			after.Pending = propose(set, before, data, waiting, w)
		}
	}
	if before.Version == 0 {
		after.CreatedAt = w.now
	}
	after = remember(set, after, w.now)
	s := step{before: before, after: after, effect: updated}
	switch {
	case reflect.DeepEqual(before.Data, after.Data) && reflect.DeepEqual(before.Pending, after.Pending):
		return step{before: before, after: before, effect: unchanged}
	case data == nil:
		s.effect = deleted
	case s.opens():
		s.effect = proposed
	case before.Version == 0:
		s.effect = created
	}
	s.after.Version++
	return s
}

// settle is the record as it stands now, with a change that has cooled off folded in.
func settle(set *record.Set, r record.Record, now time.Time) record.Record {
	if current := r.At(now); r.Pending != nil && current.Pending == nil {
		return remember(set, current, r.Pending.EffectiveAt)
	}
	return r
}

// remember notes the names and phone numbers that are in force from a time.
func remember(set *record.Set, r record.Record, since time.Time) record.Record {
	r.Names = record.Union(r.Names, set.Names(r.ID, r.Data))
	var phones []string
	for _, contact := range set.OfType(r.Data, record.Phone, record.Contact) {
		if record.DomainOf(contact) == "" {
			phones = append(phones, contact)
		}
	}
	if len(phones) > 0 && !slices.Equal(phones, r.Callback) {
		r.Callback = phones
		if !since.Equal(r.CreatedAt) {
			r.CallbackChanged = since
		}
	}
	return r
}

// propose keeps the open change if it gains exactly the same, so that a
// scheduled import does not void its approval. Any other edit does.
func propose(set *record.Set, before record.Record, data record.Data, waiting []gain, w writer) *record.Pending {
	pending := &record.Pending{Data: data, Requesters: []string{w.person}, RequesterIDs: []identity.PersonID{w.personID}}
	if open := before.Pending; open != nil {
		earlier := gains(set, before.Data, open.Data)
		if slices.Equal(earlier, waiting) {
			kept := *open
			kept.Data = data
			return &kept
		}
		// Whoever asked for a value cannot second it because another has asked again.
		if slices.ContainsFunc(earlier, func(g gain) bool { return slices.Contains(waiting, g) }) {
			pending.Requesters = record.Union(open.Requesters, pending.Requesters)
			pending.RequesterIDs = record.Union(open.RequesterIDs, pending.RequesterIDs)
		}
	}
	pending.ChangeID = w.newID()
	return pending
}

// gain is something that new data would allow and the old did not.
type gain struct {
	field string
	value record.Value
}

// gains lists them in a fixed order. Coming into being is a gain with no field.
func gains(set *record.Set, old, data record.Data) []gain {
	var all []gain
	if old == nil {
		all = append(all, gain{})
	}
	for _, name := range set.FieldNames() {
		field, held := set.Fields[name], set.Canonical(old, name)
		switch {
		case field.Unprotected:
		case field.Type == record.Flag:
			if data.Flag(name) && !old.Flag(name) {
				all = append(all, gain{field: name})
			}
		case field.Type == record.Amount:
			was, _ := decimal.NewFromString(old.Text(name))
			is, err := decimal.NewFromString(data.Text(name))
			// An amount is a ceiling: raising it gains, and so does dropping it.
			if old == nil || len(held) > 0 && (err != nil || is.GreaterThan(was)) {
				all = append(all, gain{name, record.Value{Text: data.Text(name)}})
			}
		default:
			values := set.Canonical(data, name)
			if field.Type == record.Reference && len(values) == 0 && len(held) > 0 {
				values = []record.Value{{}} // the id would become the number
			}
			slices.SortFunc(values, record.Value.Compare)
			for _, value := range values {
				if !slices.Contains(held, value) {
					all = append(all, gain{name, value})
				}
			}
		}
	}
	return all
}

// withoutGains is the data with each field that gains left as it was.
func withoutGains(set *record.Set, old, data record.Data) record.Data {
	if old == nil {
		return nil
	}
	safe := maps.Clone(data)
	for _, g := range gains(set, old, data) {
		delete(safe, g.field)
		if value, ok := old[g.field]; ok {
			safe[g.field] = value
		}
	}
	return safe
}
