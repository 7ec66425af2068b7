package gate

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
)

// maxItems bounds a list of payees or recipients.
const maxItems = 1000

// Request is an action as a policy reads it.
type Request struct {
	policy *Policy
	kind   *kind
	items  []item
	// extras are the fields that the kind does not declare.
	extras []extra
	faults []Reason
}

// item is the declared fields of the action or, with `each`, of one entry of its list.
type item struct {
	prefix string
	values map[string][]value
}

type value struct{ path, raw, canonical string }

type extra struct{ path, name, text string }

// one is a single field's value; its raw text is empty if it is absent or malformed.
func (it item) one(name string) value {
	if values := it.values[name]; len(values) > 0 {
		return values[0]
	}
	return value{path: it.prefix + name}
}

// Read takes an action's kind and its fields as JSON. It cannot fail: what is
// malformed becomes a reason to block.
func (p *Policy) Read(kindName string, fields []byte) *Request {
	r := &Request{policy: p, kind: p.kinds[kindName]}
	object, err := record.ParseObject(fields)
	switch {
	case r.kind == nil:
		r.fault(codeUnknownKind, "kind", "the policy has no action kind %.80q", kindName)
	case err != nil:
		r.fault(codeInvalidField, "fields", "the fields cannot be read safely: %.200s", err)
	case r.kind.Each == "":
		r.readItem("", object)
	default:
		r.readEach(object)
	}
	return r
}

func (r *Request) fault(code, path, format string, args ...any) {
	r.faults = append(r.faults, Reason{Code: code, Field: path, Message: fmt.Sprintf(format, args...), Verdict: Block})
}

func (r *Request) readEach(object map[string]any) {
	each := r.kind.Each
	r.readExtras("", object, map[string]field{each: {}})
	list, isList := object[each].([]any)
	switch {
	case object[each] != nil && !isList || len(list) > maxItems:
		r.fault(codeInvalidField, each, "%s must be a list of at most %d objects", each, maxItems)
		return
	case len(list) == 0:
		r.fault(codeMissingField, each, "%s needs at least one entry", each)
	}
	for i, entry := range list {
		path := fmt.Sprintf("%s[%d]", each, i)
		if object, ok := entry.(map[string]any); ok {
			r.readItem(path+".", object)
		} else {
			r.fault(codeInvalidField, path, "%s must be an object", path)
		}
	}
}

func (r *Request) readItem(prefix string, object map[string]any) {
	it := item{prefix: prefix, values: map[string][]value{}}
	for _, name := range slices.Sorted(maps.Keys(r.kind.Fields)) {
		f, given, path := r.kind.Fields[name], object[name], prefix+name
		list, isList := given.([]any)
		text, isText := given.(string)
		switch {
		case given == nil, isList && len(list) == 0, isText && f.Type != record.Text && strings.TrimSpace(text) == "":
			if !f.Optional {
				r.fault(codeMissingField, path, "%s is required", path)
			}
		case !isList || !f.List:
			it.values[name] = r.readValue(nil, f.Type, path, given)
		case len(list) > maxItems:
			r.fault(codeInvalidField, path, "%s has more than %d entries", path, maxItems)
		default:
			for i, entry := range list {
				it.values[name] = r.readValue(it.values[name], f.Type, fmt.Sprintf("%s[%d]", path, i), entry)
			}
		}
	}
	r.items = append(r.items, it)
	r.checkMoney(it)
	r.readExtras(prefix, object, r.kind.Fields)
}

func (r *Request) readValue(values []value, t record.Type, path string, given any) []value {
	// A JSON number has no leading zeros and may have been rounded, so it is never an account or a phone.
	if number, ok := given.(json.Number); ok && slices.Contains([]record.Type{record.Amount, record.Name, record.Reference, record.Text}, t) {
		given = number.String()
	}
	raw, ok := given.(string)
	if !ok {
		r.fault(codeInvalidField, path, "%s must be a string", path)
		return values
	}
	canonical, err := t.Canonical(raw, r.policy.doc.Region)
	switch {
	case err != nil:
		r.fault(codeInvalidField, path, "%+.80q %v", raw, err)
		// A disguised account is still worth tracing to the memory that it came from.
		if t == record.Account && t.Mark(raw) != "" {
			r.faults[len(r.faults)-1].Claim = Claim{Type: t, Value: raw}
		}
	case t == record.Amount && canonical == "0":
		r.fault(codeInvalidField, path, "%s must be more than zero", path)
	default:
		return append(values, value{path, raw, canonical})
	}
	return values
}

func (r *Request) readExtras(prefix string, object map[string]any, declared map[string]field) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if _, ok := declared[name]; ok {
			continue
		}
		folded := record.FoldKey(name)
		_, respelled := declared[folded]
		if _, misplaced := r.kind.Fields[folded]; respelled {
			r.fault(codeInvalidField, prefix+name, "write %.80q as %q", name, folded)
		} else if misplaced {
			// An executor might read it as a default for, or in place of, the entries' own.
			r.fault(codeInvalidField, name, "%s belongs in each entry of %s", folded, r.kind.Each)
		} else if object[name] != nil {
			var text strings.Builder
			flatten(&text, map[string]any{name: object[name]})
			r.extras = append(r.extras, extra{prefix + name, name, text.String()})
		}
	}
}

// flatten writes a JSON value's keys and leaves as lines of text.
func flatten(out *strings.Builder, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			out.WriteString(strings.ReplaceAll(key, "_", " ") + ": ")
			flatten(out, value[key])
		}
	case []any:
		for _, entry := range value {
			flatten(out, entry)
		}
	default:
		fmt.Fprintf(out, "%v ;\n", value)
	}
}

// Text is all that the action says, for finding where it came from.
func (r *Request) Text() string {
	var text strings.Builder
	for _, it := range r.items {
		for _, name := range slices.Sorted(maps.Keys(it.values)) {
			for _, v := range it.values[name] {
				flatten(&text, map[string]any{name: v.raw})
			}
		}
	}
	for _, e := range r.extras {
		text.WriteString(e.text)
	}
	return text.String()
}

// Query says which records Decide needs.
func (r *Request) Query() record.Query {
	var q record.Query
	if r.kind == nil {
		return q
	}
	parties := map[string]*record.Set{}
	for _, c := range r.kind.Checks {
		set := r.policy.Set(c.Set)
		if c.Check == "confidential" {
			q.Keys = append(q.Keys, r.numbers().keys(set)...)
		}
		for _, it := range r.items {
			switch c.Check {
			case "record":
				parties[c.Field] = set
				q.Keys = append(q.Keys, r.partyKeys(set, c.Field, it)...)
			case "balance":
				keys := r.partyKeys(parties[c.Of], c.Of, it)
				for _, key := range keys {
					q.Owned = append(q.Owned, record.Owned{PartyKey: key, Prefix: set.OwnerKey(""), Suffix: scopeSuffix(c, it)})
				}
				q.Owned = append(q.Owned, record.Owned{PartyKey: keys[0], Prefix: set.OwnerKey(""), Suffix: amountSuffix(c, it)})
			}
		}
		for _, name := range append([]string{c.Staff}, c.Sets...) {
			if name != "" {
				for _, to := range r.recipients(c) {
					q.Keys = append(q.Keys, r.policy.Set(name).ValueKey(to.canonical))
				}
			}
		}
	}
	q.Keys = record.Union(q.Keys)
	return q
}

// partyKeys find the party that a field names: by that name and, in case it is a little off, by the account given.
func (r *Request) partyKeys(set *record.Set, name string, it item) []string {
	keys := []string{set.NameKey(it.one(name).raw)}
	if c, ok := r.accountCheck(name); ok && it.one(c.Field).raw != "" {
		keys = append(keys, set.ValueKey(it.one(c.Field).canonical))
	}
	return keys
}

// accountCheck is the check that matches an account against the party that a field names.
func (r *Request) accountCheck(name string) (check, bool) {
	for _, c := range r.kind.Checks {
		if c.Check == "match" && c.Of == name && r.kind.Fields[c.Field].Type == record.Account {
			return c, true
		}
	}
	return check{}, false
}
