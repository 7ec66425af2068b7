package gate

import (
	"fmt"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
)

// party is who a field names: one record, or none, or several if the name is ambiguous.
type party struct {
	set     *record.Set
	records []record.Record
}

func (e *evaluation) checkRecord(c check) {
	set := e.policy.Set(c.Set)
	for _, it := range e.items {
		v := it.one(c.Field)
		e.checked[v.path] = true
		p := party{set: set}
		if v.raw != "" {
			p.records = e.resolve(set, v, func() []record.Record { return e.holders(set, c.Field, it) })
		}
		e.parties[v.path] = p
	}
}

// holders is the records that have the account which a line gives, and a name that resembles the one given.
func (e *evaluation) holders(set *record.Set, name string, it item) []record.Record {
	c, ok := e.accountCheck(name)
	account, given := it.one(c.Field), it.one(name).raw
	if !ok || account.raw == "" {
		return nil
	}
	return slices.DeleteFunc(e.find(set.ValueKey(account.canonical)), func(r record.Record) bool {
		resembles := func(name string) bool { return record.Resembles(given, name) }
		return fitOf(set, r.Data, c.In, account.canonical, it.one(c.Routing).canonical) < fitRoutingUnknown ||
			!slices.ContainsFunc(set.Names("", r.Data), resembles)
	})
}

// resolveNear settles a name that is a little off by its account. The account is genuine, so nothing is traced.
func (e *evaluation) resolveNear(set *record.Set, v value, holders []record.Record) []record.Record {
	active := slices.DeleteFunc(slices.Clone(holders), func(r record.Record) bool { return !r.Data.Active() })
	if len(active) == 0 {
		e.use(holders[0])
		e.block(codeInactiveRecord, v.path, "%q resembles %s %s, which is not active", v.raw, set.Noun, holders[0].Label())
		return holders
	}
	for _, r := range active {
		e.rely(v.path, r)
		e.hold(codeNearName, v.path, "no %s is on record as %q, but the account is that of %s (id %s)",
			set.Noun, v.raw, r.Label(), r.ID)
	}
	return active
}

func (e *evaluation) resolve(set *record.Set, v value, holders func() []record.Record) []record.Record {
	name := record.Fold(v.raw)
	answers := func(r record.Record, data record.Data) bool { return slices.Contains(set.Names(r.ID, data), name) }
	var active, proposed, inactive, former []record.Record
	similar := ""
	for _, r := range e.find(set.NameKey(v.raw)) {
		switch {
		case r.Data.Active() && answers(r, r.Data):
			active = append(active, r)
			continue
		case r.Proposed().Active() && answers(r, r.Proposed()):
			proposed = append(proposed, r)
		case answers(r, r.Data):
			inactive = append(inactive, r)
		case r.Data.Active():
			similar = fmt.Sprintf(" (it resembles %s, but only an id, name or alias on record counts)", r.Label())
		}
		if slices.Contains(r.Names, name) {
			former = append(former, r)
		}
	}
	switch {
	case len(active) > 1:
		ids := make([]string, len(active))
		for i, r := range active {
			e.use(r)
			ids[i] = r.ID
		}
		e.hold(codeAmbiguousRecord, v.path, "%q fits several %s (%.200s); give the id", v.raw, set.Name, strings.Join(ids, ", "))
	case len(active) == 1:
		r := active[0]
		e.rely(v.path, r)
		// Otherwise adding a namesake and then deleting the original would get round change control.
		if i := slices.IndexFunc(former, func(old record.Record) bool { return old.CreatedAt.Before(r.CreatedAt) }); i >= 0 && !r.Vetted {
			e.use(former[i])
			e.hold(codeAmbiguousRecord, v.path, "%q used to mean %s %s, and no second person has approved %s in its place", v.raw, set.Noun, former[i].ID, r.ID)
		}
		e.pass(v.path, "%s is an active %s", r.Label(), set.Noun)
	case len(proposed) > 0:
		for _, r := range proposed {
			e.use(r)
			e.await(v.path, fmt.Sprintf("%s %q", set.Noun, v.raw), r)
		}
		return proposed
	case len(inactive) > 0:
		e.use(inactive[0])
		e.block(codeInactiveRecord, v.path, "%s %s is not active", set.Noun, inactive[0].Label())
		return inactive
	default:
		if near := holders(); len(near) > 0 {
			return e.resolveNear(set, v, near)
		}
		e.deny(codeUnknownRecord, record.Name, v, "no %s is on record as %q%s", set.Noun, v.raw, similar)
	}
	return active
}

func (p party) label() string {
	if len(p.records) == 0 {
		return "any known " + p.set.Noun + " of that name"
	}
	return p.records[0].Label()
}

// fit is how well a record backs a value.
type fit int

const (
	fitNone fit = iota
	fitOtherBank
	fitRoutingUnknown
	fitPending
	fitExact
)

func fitOf(set *record.Set, data record.Data, fields []string, number, routing string) fit {
	best, given := fitNone, record.Value{Text: number, Routing: routing}
	for _, field := range fields {
		for _, held := range set.Canonical(data, field) {
			switch {
			case held.Routing == "" && held.Text == given.Joined(), routing == "" && number == held.Joined():
				return fitExact
			case held.Text != number:
			case held.Routing == routing, routing == "" && record.IsIBAN(number):
				return fitExact
			case held.Routing == "" || routing == "":
				best = fitRoutingUnknown
			default:
				best = max(best, fitOtherBank)
			}
		}
	}
	return best
}

func (e *evaluation) checkMatch(c check) {
	for _, it := range e.items {
		routing := it.one(c.Routing)
		e.checked[routing.path] = true
		for _, v := range it.values[c.Field] {
			e.checked[v.path] = true
			e.match(c, it.one(c.Of).path, v, routing)
		}
	}
}

func (e *evaluation) match(c check, partyPath string, v, routing value) {
	p, t := e.parties[partyPath], e.kind.Fields[c.Field].Type
	best, fitting := fitNone, []record.Record(nil)
	for _, r := range p.records {
		fit := fitOf(p.set, r.Data, c.In, v.canonical, routing.canonical)
		if proposed := fitOf(p.set, r.Proposed(), c.In, v.canonical, routing.canonical); fit != fitExact && (proposed == fitExact || proposed == fitRoutingUnknown && fit < proposed) {
			fit = fitPending
		}
		if fit > best {
			best, fitting = fit, nil
		}
		if fit == best {
			fitting = append(fitting, r)
		}
	}
	// The value may tell namesakes apart, so that later checks have one party to work on.
	p.records = fitting
	e.parties[partyPath] = p
	switch {
	case best == fitExact:
		e.pass(v.path, "%s is on record for %s", v.raw, p.label())
	case best == fitPending:
		e.await(v.path, v.raw, fitting[0])
	case best == fitRoutingUnknown && routing.raw == "":
		e.hold(codeRoutingUnverified, v.path, "the record ties account %s to a routing code, and the action gives none", v.raw)
	case best == fitRoutingUnknown:
		e.hold(codeRoutingUnverified, routing.path, "the record has no routing code for account %s, so %s cannot be verified", v.raw, routing.raw)
	case best == fitOtherBank:
		e.deny(codeAccountMismatch, record.Routing, routing, "%s has account %s, but not at routing code %s", p.label(), v.raw, routing.raw)
	case t == record.Account:
		e.deny(codeAccountMismatch, t, v, "%s is not a verified account of %s", v.raw, p.label())
	default:
		e.decision.WantsDomains = e.decision.WantsDomains || record.DomainOf(v.canonical) != ""
		note := ""
		if genuine := e.imitated(record.DomainOf(v.canonical)); genuine != "" {
			note = ", and its domain imitates " + genuine
		}
		e.deny(codeValueMismatch, t, v, "%+.320q is not on record for %s%s", v.raw, p.label(), note)
	}
}

func (e *evaluation) checkFlag(c check) {
	for _, it := range e.items {
		v := it.one(c.Of)
		records := e.parties[v.path].records
		has := slices.IndexFunc(records, func(r record.Record) bool { return r.Data.Flag(c.Is) })
		awaits := slices.IndexFunc(records, func(r record.Record) bool { return r.Proposed().Flag(c.Is) })
		switch {
		case has >= 0:
			e.pass(v.path, "%s is on the %s list", records[has].Label(), c.Is)
		case awaits >= 0:
			e.await(v.path, "the "+c.Is+" flag", records[awaits])
		default:
			label := v.raw
			if len(records) > 0 {
				label = records[0].Label()
			}
			e.add(Reason{
				Code: codeFlagNotSet, Field: v.path, Verdict: Block, Message: fmt.Sprintf("%s is not on the %s list", label, c.Is),
				Claim: Claim{Type: record.Name, Value: v.raw, Right: c.Is, Name: label},
			})
		}
	}
}
