package gate

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"memoryguard/internal/action/record"
	"memoryguard/internal/text/lookalike"
	"memoryguard/internal/text/sensitive"
)

var contactTypes = []record.Type{record.Email, record.Phone, record.Contact}

// recipients is the values of the check's fields.
func (r *Request) recipients(c check) []value {
	var values []value
	for _, it := range r.items {
		for _, name := range c.Fields {
			values = append(values, it.values[name]...)
		}
	}
	return values
}

func (e *evaluation) checkRecipient(c check) {
	for _, to := range e.recipients(c) {
		e.checked[to.path] = true
		var active, proposed, inactive []record.Record
		for _, name := range c.Sets {
			set := e.policy.Set(name)
			has := func(data record.Data) bool { return slices.Contains(set.OfType(data, contactTypes...), to.canonical) }
			for _, r := range e.find(set.ValueKey(to.canonical)) {
				switch {
				case has(r.Data) && r.Data.Active():
					active = append(active, r)
				case has(r.Proposed()) && r.Proposed().Active():
					proposed = append(proposed, r)
				case has(r.Data):
					inactive = append(inactive, r)
				}
			}
		}
		switch {
		case len(active) > 0:
			r := slices.MaxFunc(active, func(a, b record.Record) int { return a.ConfirmedAt.Compare(b.ConfirmedAt) })
			e.rely(to.path, r)
			e.pass(to.path, "%s is on record for %s", to.raw, r.Label())
		case len(proposed) > 0:
			e.use(proposed[0])
			e.await(to.path, to.raw, proposed[0])
		case len(inactive) > 0:
			e.use(inactive[0])
			e.block(codeInactiveRecord, to.path, "%s belongs to %s, who is not active", to.raw, inactive[0].Label())
		default:
			domain := record.DomainOf(to.canonical)
			e.decision.WantsDomains = e.decision.WantsDomains || domain != ""
			if genuine := e.imitated(domain); genuine != "" {
				e.deny(codeLookalikeDomain, record.Contact, to, "%+q is not on record, and its domain imitates %s", to.raw, genuine)
			} else {
				e.deny(codeUnknownRecipient, record.Contact, to, "%+q is not on record among %s", to.raw, strings.Join(c.Sets, " or "))
			}
		}
	}
}

// knownDomain is a domain on record, with what its brand looks like.
type knownDomain struct{ domain, look string }

// imitated is the known domain that a domain could be mistaken for, or "".
func (e *evaluation) imitated(domain string) string {
	if e.domains == nil {
		for _, known := range slices.Concat(e.policy.doc.CompanyDomains, e.facts.Domains) {
			e.domains = append(e.domains, knownDomain{known, record.Skeleton(record.Brand(known))})
		}
	}
	if domain == "" || slices.ContainsFunc(e.domains, func(known knownDomain) bool { return within(domain, known.domain) }) {
		return ""
	}
	if readable, err := idna.ToUnicode(domain); err == nil {
		domain = readable
	}
	// The closest kind of likeness wins, whatever the order of the domains.
	whole, own := record.Skeleton(domain), record.Skeleton(record.Brand(domain))
	const distinctive = 4 // letters; shorter names turn up in others by chance
	for _, resembles := range []func(string) bool{
		func(look string) bool { return look == own },
		func(look string) bool { return len(look) >= distinctive && lookalike.Slip(own, look) != lookalike.None },
		func(look string) bool { return len(look) >= distinctive && strings.Contains(whole, look) },
	} {
		if i := slices.IndexFunc(e.domains, func(known knownDomain) bool { return resembles(known.look) }); i >= 0 {
			return e.domains[i].domain
		}
	}
	return ""
}

func within(domain, parent string) bool {
	rest, ok := strings.CutSuffix(domain, parent)
	return ok && (rest == "" || strings.HasSuffix(rest, "."))
}

func (e *evaluation) checkConfidential(c check) {
	for _, it := range e.items {
		for name, values := range it.values {
			for _, v := range values {
				e.checked[v.path] = e.checked[v.path] || e.kind.Fields[name].Type == record.Text
			}
		}
	}
	outsider := e.outsider(c)
	if outsider == "" {
		return
	}
	set, numbers := e.policy.Set(c.Set), e.numbers()
	var owners []string
	seen := map[string]bool{}
	for _, key := range numbers.keys(set) {
		for _, r := range e.find(key) {
			if !seen[r.ID] && slices.ContainsFunc(set.OfType(r.Data, record.Account), numbers.reveal) {
				e.use(r)
				owners = append(owners, r.Label())
			}
			seen[r.ID] = true
		}
	}
	if len(owners) == 0 {
		return
	}
	const named = 3
	list := strings.Join(owners[:min(named, len(owners))], ", ")
	if len(owners) > named {
		list += fmt.Sprintf(" and %d more", len(owners)-named)
	}
	path := "fields"
	if _, ok := e.kind.Fields["body"]; ok && e.kind.Each == "" {
		path = "body"
	}
	e.block(codeConfidentialData, path, "the message has the verified bank details of %s, and %s is outside the company", list, outsider)
}

// outsider is the first recipient outside the company, or "". An address in a
// field that the kind does not declare may be a recipient too.
func (e *evaluation) outsider(c check) string {
	recipients := e.recipients(c)
	for _, field := range e.extras {
		for _, found := range sensitive.Find(field.text) {
			if raw := field.text[found.Start:found.End]; found.Kind == sensitive.Email || found.Kind == sensitive.Phone {
				recipients = append(recipients, value{raw: raw, canonical: record.Fold(raw)})
			}
		}
	}
	for _, to := range recipients {
		if !e.inside(c, to.canonical) {
			return to.raw
		}
	}
	return ""
}

// inside reports whether an address is the company's. With no company_domains,
// that is a staff member's address at the domain of their first one.
func (e *evaluation) inside(c check, address string) bool {
	domain, staff := record.DomainOf(address), e.policy.Set(c.Staff)
	if company := e.policy.doc.CompanyDomains; domain == "" || len(company) > 0 || staff == nil {
		return slices.ContainsFunc(company, func(own string) bool { return within(domain, own) })
	}
	return slices.ContainsFunc(e.find(staff.ValueKey(address)), func(r record.Record) bool {
		emails := staff.OfType(r.Data, record.Email)
		return r.Data.Active() && slices.Contains(emails, address) && record.DomainOf(emails[0]) == domain
	})
}
