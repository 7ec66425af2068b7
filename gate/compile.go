package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"memoryguard/internal/action/record"
)

// vocabulary is every check, with the options that it needs and those that it may have.
var vocabulary = map[string]struct {
	needs, may string
	run        func(*evaluation, check)
}{
	"record":       {"field set", "", (*evaluation).checkRecord},
	"match":        {"field of in", "routing", (*evaluation).checkMatch},
	"flag":         {"of is", "", (*evaluation).checkFlag},
	"balance":      {"field set of amount currency", "if_any", (*evaluation).checkBalance},
	"recipient":    {"fields sets", "", (*evaluation).checkRecipient},
	"confidential": {"fields set", "staff", (*evaluation).checkConfidential},
	"limit":        {"amount currency max", "", (*evaluation).checkLimit},
	"review":       {"", "", (*evaluation).checkReview},
}

var identifier = regexp.MustCompile(`^[a-z][a-z0-9_]{0,62}$`)

// problems collects all that is wrong with a policy, so that one run shows it all.
type problems struct {
	where string
	found []error
}

func (p *problems) need(ok bool, format string, args ...any) bool {
	if !ok {
		p.found = append(p.found, fmt.Errorf("%s: %s", p.where, fmt.Sprintf(format, args...)))
	}
	return ok
}

func (p *problems) name(name string) {
	p.need(identifier.MatchString(name), "%q is not a name; use a-z, 0-9 and _", name)
}

// compile validates the document and indexes its kinds under all their names.
func (p *Policy) compile() error {
	v := &problems{where: "policy"}
	v.need(p.doc.Region == "" || phonenumbers.GetSupportedRegions()[p.doc.Region], "region %q is not a two-letter country code", p.doc.Region)
	v.need(p.RepeatWindow() >= 0, "repeat_window is negative")
	for currency, digits := range p.doc.Currencies {
		code, _ := record.Currency.Canonical(currency, "")
		v.need(code == currency && digits >= 0 && digits <= mostDigits,
			"currencies must map three capital letters to at most %d decimals, as in {CNH: 2}", mostDigits)
	}
	for i, domain := range p.doc.CompanyDomains {
		canonical, err := record.Domain.Canonical(domain, "")
		v.need(err == nil, "company_domains: %q %v", domain, err)
		p.doc.CompanyDomains[i] = canonical
	}
	for _, account := range p.doc.CompanyAccounts {
		canonical, err := record.Account.Canonical(account, "")
		v.need(err == nil && record.Digits(canonical) != "", "company_accounts: %q is not an account number", account)
	}
	for _, name := range p.SetNames() {
		v.where = "sets." + name
		v.name(name)
		p.validateSet(v, p.Set(name))
	}
	for _, name := range slices.Sorted(maps.Keys(p.doc.Kinds)) {
		v.where = "kinds." + name
		k := p.doc.Kinds[name]
		if !v.need(k != nil && len(k.Checks) > 0, "a kind with no checks would allow anything") {
			continue
		}
		v.name(name)
		p.kinds[name] = k
		for _, alias := range k.Also {
			v.name(alias)
			if p.doc.Kinds[alias] == nil && v.need(p.kinds[alias] == nil, "another kind is also called %q", alias) {
				p.kinds[alias] = k
			}
		}
		p.validateKind(v, k)
	}
	return errors.Join(v.found...)
}

func (p *Policy) validateSet(v *problems, set *record.Set) {
	v.need(set.MaxAge >= 0, "max_age is negative")
	for _, name := range set.FieldNames() {
		f := set.Fields[name]
		v.name(name)
		v.need(name != "id", "every record has an id; do not declare it")
		v.need(slices.Contains(record.Types(), f.Type), "%s: %q is not a type; use one of %v", name, f.Type, record.Types())
		v.need(!f.Identifies || !f.Unprotected, "%s identifies the record, so it cannot be unprotected", name)
		v.need(!f.List || !slices.Contains([]record.Type{record.Flag, record.Link, record.Amount}, f.Type), "%s: a %s cannot be a list", name, f.Type)
		if f.Type == record.Link {
			v.need(p.Set(f.To) != nil && f.To != set.Name, "%s: a link needs `to`, the name of another set", name)
			v.need(set.Owner() == name, "a set may have one link")
		}
	}
}

func (p *Policy) validateKind(v *problems, k *kind) {
	where := v.where
	for _, name := range slices.Sorted(maps.Keys(k.Fields)) {
		v.name(name)
	}
	if k.Each != "" {
		v.name(k.Each)
	}
	parties := map[string]*record.Set{}
	for i, c := range k.Checks {
		v.where = fmt.Sprintf("%s, check %d (%s)", where, i+1, c.Check)
		if p.validateOptions(v, k, c) {
			p.validateCheck(v, k, c, parties)
		}
	}
}

// validateOptions reports whether the check has its options, and whether what they name exists.
func (p *Policy) validateOptions(v *problems, k *kind, c check) bool {
	before := len(v.found)
	spec, known := vocabulary[c.Check]
	if !v.need(known, "no such check; use one of %v", slices.Sorted(maps.Keys(vocabulary))) {
		return false
	}
	var given map[string]any
	if encoded, err := json.Marshal(c); !v.need(err == nil && json.Unmarshal(encoded, &given) == nil, "cannot be read") {
		return false
	}
	for _, option := range strings.Fields(spec.needs) {
		v.need(given[option] != nil, "needs `%s`", option)
	}
	for _, option := range slices.Sorted(maps.Keys(given)) {
		v.need(slices.Contains(strings.Fields("Check "+spec.needs+" "+spec.may), option), "does not take `%s`", option)
	}
	for _, name := range c.reads() {
		v.need(k.Fields[name].Type != "", "the kind declares no field %q", name)
	}
	for _, name := range append([]string{c.Set, c.Staff}, c.Sets...) {
		v.need(name == "" || p.Set(name) != nil, "no set is called %q", name)
	}
	return len(v.found) == before
}

func (p *Policy) validateCheck(v *problems, k *kind, c check, parties map[string]*record.Set) {
	contacts := []record.Type{record.Contact, record.Email, record.Phone}
	for _, option := range [][2]string{{c.Amount, "amount"}, {c.Currency, "currency"}} {
		v.need(option[0] == "" || k.Fields[option[0]] == field{Type: record.Type(option[1])}, "%s must be one required %s", option[0], option[1])
	}
	for _, name := range c.Fields {
		v.need(slices.Contains(contacts, k.Fields[name].Type), "%s must be a contact, email or phone", name)
	}
	party, own := parties[c.Of], k.Fields[c.Field]
	if !v.need(c.Of == "" || party != nil, "a `record` check on %s must come first", c.Of) {
		return
	}
	relyOn := func(set *record.Set, name string, types ...record.Type) {
		f := set.Fields[name]
		v.need(slices.Contains(types, f.Type) && !f.Unprotected, "%s need a protected field %q of type %v", set.Name, name, types)
	}
	switch c.Check {
	case "record":
		v.need(!own.List && !own.Optional, "%s must be one required value", c.Field)
		parties[c.Field] = p.Set(c.Set)
	case "match":
		types := []record.Type{own.Type}
		if slices.Contains(contacts, own.Type) {
			types = contacts
		}
		for _, name := range c.In {
			relyOn(party, name, types...)
		}
		routing := k.Fields[c.Routing]
		v.need(c.Routing == "" || own.Type == record.Account && !own.List && routing.Type == record.Routing && !routing.List,
			"`routing` names one field of type routing, beside one account")
	case "flag":
		relyOn(party, c.Is, record.Flag)
	case "balance":
		set := p.Set(c.Set)
		v.need(!own.List && own.Type == record.Reference, "%s must be one reference", c.Field)
		v.need(set.Fields[set.Owner()].To == party.Name, "%s need a link to %s", set.Name, party.Name)
		for name, t := range map[string]record.Type{
			set.Owner(): record.Link, "amount": record.Amount, "currency": record.Currency, "balance": record.Amount, "number": record.Reference,
		} {
			if _, declared := set.Fields[name]; declared || name == "amount" || name == "currency" {
				relyOn(set, name, t)
			}
		}
	case "limit":
		for currency, amount := range c.Max {
			code, _ := record.Currency.Canonical(currency, "")
			_, err := record.Amount.Canonical(amount, "")
			v.need(code == currency && err == nil, "max must map currency codes to plain amounts, as in {EUR: 200}")
		}
	}
}
