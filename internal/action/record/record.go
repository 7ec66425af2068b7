// Package record says what a record is: a set's fields, the canonical form of
// each value, and the keys under which a record is found. It does no I/O.
package record

import (
	"cmp"
	"slices"
	"time"

	"memoryguard/internal/identity"
)

// Data is a record's fields, in the JSON shape that the API takes and gives.
type Data map[string]any

// Value is one value of a field. Only an account has a routing code.
type Value struct{ Text, Routing string }

// Compare orders values.
func (v Value) Compare(other Value) int {
	return cmp.Or(cmp.Compare(v.Text, other.Text), cmp.Compare(v.Routing, other.Routing))
}

// Record is one entry of a set.
type Record struct {
	Set     string `json:"set"`
	ID      string `json:"id"`
	Version int    `json:"version"`
	// Data is nil while the record is deleted or awaits its first approval.
	Data    Data     `json:"data"`
	Pending *Pending `json:"pending,omitempty"`
	// Names is every name that the record has answered to.
	Names []string `json:"names,omitempty"`
	// Vetted is set once a second person has approved the record or a change to it.
	Vetted bool `json:"vetted,omitempty"`
	// Callback is the last phone numbers in force; they outlast their removal.
	Callback        []string  `json:"callback,omitempty"`
	CallbackChanged time.Time `json:"callback_changed,omitzero"`
	CreatedAt       time.Time `json:"created_at"`
	// ConfirmedAt is when the record was last written, changed or not.
	ConfirmedAt time.Time `json:"-"`
}

// Pending is what a record becomes once a change is approved and has cooled off.
type Pending struct {
	ChangeID     string              `json:"change_id"`
	Data         Data                `json:"data"`
	Requesters   []string            `json:"requesters"`
	RequesterIDs []identity.PersonID `json:"requester_ids"`
	// EffectiveAt is zero until the approval.
	EffectiveAt time.Time `json:"effective_at,omitzero"`
}

// At is the record as it stands at a time. Cooling-off ends by the clock
// alone, so no job has to run and every replica agrees.
func (r Record) At(now time.Time) Record {
	if p := r.Pending; p != nil && !p.EffectiveAt.IsZero() && !now.Before(p.EffectiveAt) {
		r.Data, r.Pending, r.Vetted = p.Data, nil, true
	}
	return r
}

// Proposed is the data that awaits approval or is cooling off, or nil.
func (r Record) Proposed() Data {
	if r.Pending == nil {
		return nil
	}
	return r.Pending.Data
}

// Label names the record in a message.
func (r Record) Label() string {
	return cmp.Or(r.Data.Text("name"), r.Data.Text("number"), r.Proposed().Text("name"), r.ID)
}

// ActiveField is the flag that every record has. It is true unless given.
const ActiveField = "active"

// Active reports whether the data exists and is not switched off.
func (d Data) Active() bool { return d != nil && d[ActiveField] != false }

// Flag is a field of type flag.
func (d Data) Flag(field string) bool {
	if field == ActiveField {
		return d.Active()
	}
	return d[field] == true
}

// Text is a single field's value, or "".
func (d Data) Text(field string) string {
	text, _ := d[field].(string)
	return text
}

// Texts is a field's values without routing codes.
func (d Data) Texts(field string) []string {
	var texts []string
	for _, value := range d.Values(field) {
		texts = append(texts, value.Text)
	}
	return texts
}

// Values is a field's values, whether it holds one or a list.
func (d Data) Values(field string) []Value {
	var values []Value
	for _, item := range asList(d[field]) {
		switch item := item.(type) {
		case string:
			values = append(values, Value{Text: item})
		case map[string]any:
			values = append(values, Value{Text: Data(item).Text("number"), Routing: Data(item).Text("routing")})
		}
	}
	return values
}

// Accounts is a field's accounts, each with its number, routing and bank.
func (d Data) Accounts(field string) []map[string]any {
	var accounts []map[string]any
	for _, item := range asList(d[field]) {
		if account, ok := item.(map[string]any); ok {
			accounts = append(accounts, account)
		}
	}
	return accounts
}

func asList(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

// Union is the distinct strings of the lists, sorted.
func Union[T cmp.Ordered](lists ...[]T) []T {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}
