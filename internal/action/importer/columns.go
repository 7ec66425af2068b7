package importer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
)

// Names that Options.Map takes besides the set's fields.
const (
	idField     = "id"
	routingPart = "routing"
)

// Headers that mean the same in every set, best first.
var (
	accountHeaders = headers("iban, iban number, bank account number, bank account no, bank account, vendor bank account number, acc number, " +
		"bank account details, bank ids acc number, custrecord 2663 entity acct no, custrecord 2663 entity iban, " +
		"vendor payment bank detail bank account number, accounts, accounts number")
	// In Xero and ERPNext these are a reference or a ledger account, so they serve only for want of a better one.
	doubtfulAccountHeaders = headers("account number, account no, account, acct no, a/c no, a/c number")
	routingHeaders         = headers("routing, routing number, routing code, routing no, accounts routing, ifsc, ifsc code, ifscode, sort code, bsb, bsb number, " +
		"aba, aba number, branch code, bank code, vendor bank code, clearing number, bank branch identifier, " +
		"vendor payment bank detail bank branch identifier, custrecord 2663 entity bank no")
	bicHeaders      = headers("bic, swift, swift code, swift bic, swift number, bic code, custrecord 2663 entity swift")
	bankHeaders     = headers("bank, bank name, vendor bank name, accounts bank")
	activeHeaders   = headers("active, is active, status, contact status, account enabled, enabled, user type")
	inactiveHeaders = headers("disabled, inactive, is inactive, on hold, suspended, archived")
	givenHeaders    = headers("first name, given name, profile first name, name given name")
	familyHeaders   = headers("last name, surname, family name, profile last name, name family name")

	bracketed = regexp.MustCompile(`\[.*\]|\(.*\)`)
)

func headers(list string) []string { return normalise(strings.Split(list, ",")...) }

func normalise(headers ...string) []string {
	keys := make([]string, len(headers))
	for i, header := range headers {
		keys[i] = strings.Join(record.Words(bracketed.ReplaceAllString(strings.ReplaceAll(header, "#", " no"), "")), "")
	}
	return keys
}

type column struct {
	index  int
	header string
	// key is the header without case or punctuation; ordinal is a number at its end, as in "Email 2".
	key, ordinal string
}

// binding says which columns of one header feed which fields.
type binding struct {
	columns []column
	used    map[int]bool
	// mapped is the columns that Options.Map gives away, which then serve no field by their name.
	mapped map[int]bool
	fields map[string][]column
	id     *column

	routing, bic, bank, trusted []column
	inactive, fullName          []column
	ownAccount, partyType       []column
	faults                      []string
}

// all finds the columns with any of the keys, numbered ones too, best first.
func (b *binding) all(keys []string) []column {
	var found []column
	for _, key := range keys {
		for _, c := range b.columns {
			if !b.mapped[c.index] && (c.key == key || c.key+c.ordinal == key) && !slices.Contains(found, c) {
				found = append(found, c)
				b.used[c.index] = true
			}
		}
	}
	return found
}

// best finds the column with the first of the keys that the header has.
func (b *binding) best(keys []string) []column {
	for _, key := range keys {
		found := slices.DeleteFunc(slices.Clone(b.columns), func(c column) bool { return b.mapped[c.index] || c.key+c.ordinal != key })
		if len(found) > 1 {
			b.faults = append(b.faults, fmt.Sprintf("two columns are called %q", found[0].header))
		}
		if len(found) > 0 {
			b.used[found[0].index] = true
			return found[:1]
		}
	}
	return nil
}

func (b *binding) has(key string) bool {
	return slices.ContainsFunc(b.columns, func(c column) bool { return c.key == key })
}

func (r *reader) bind(header []string) *binding {
	b := &binding{used: map[int]bool{}, mapped: map[int]bool{}, fields: map[string][]column{}}
	for i, key := range normalise(header...) {
		stem := strings.TrimRight(key, "0123456789")
		b.columns = append(b.columns, column{i, strings.TrimSpace(header[i]), stem, key[len(stem):]})
	}
	chosen := map[string][]column{}
	for _, name := range slices.Sorted(maps.Keys(r.options.Map)) {
		wanted := r.options.Map[name]
		if chosen[name] = nil; wanted != "" {
			if chosen[name] = b.best(normalise(wanted)); chosen[name] == nil {
				b.faults = append(b.faults, fmt.Sprintf("no column is called %q, which the mapping gives for %s", wanted, name))
			}
		}
	}
	maps.Copy(b.mapped, b.used)
	find := func(name string, search func([]string) []column, keys []string) []column {
		if columns, ok := chosen[name]; ok {
			return columns
		}
		return search(keys)
	}
	for _, name := range r.set.FieldNames() {
		field := r.set.Fields[name]
		keys := normalise(append(slices.Clone(field.Columns), name)...)
		switch {
		case field.Type == record.Account:
			b.fields[name] = find(name, b.accounts, keys)
			b.routing, b.bic, b.bank = find(routingPart, b.all, routingHeaders), b.all(bicHeaders), b.all(bankHeaders)
			b.trusted = b.all(headers("allow out payment"))
			b.ownAccount, b.partyType = b.all(headers("is company account")), b.all(headers("party type"))
		case name == record.ActiveField:
			b.fields[name] = find(name, b.all, append(keys, activeHeaders...))
			if _, ok := chosen[name]; !ok {
				b.inactive = b.all(inactiveHeaders)
			}
		case field.List:
			b.fields[name] = find(name, b.all, keys)
		default:
			b.fields[name] = find(name, b.best, keys)
		}
	}
	if _, named := r.set.Fields["name"]; named && b.fields["name"] == nil {
		b.fullName = append(b.best(givenHeaders), b.best(familyHeaders)...)
	}
	// A table of bank accounts names its party in one column, and its id column is the account's.
	id := find(idField, b.best, normalise(append(slices.Clone(r.set.IDColumns), idField)...))
	if _, mapped := chosen[idField]; id != nil && (mapped || !slices.Equal(id, b.fields["name"])) {
		b.id = &id[0]
	}
	return b
}

func (b *binding) accounts(keys []string) []column {
	found := b.all(append(keys, accountHeaders...))
	onlyIBANs := !slices.ContainsFunc(found, func(c column) bool { return !strings.Contains(c.key, "iban") })
	if xero, erpNext := b.has("contactname") || b.has("contactid"), b.has("party"); onlyIBANs && !xero && !erpNext {
		for _, key := range doubtfulAccountHeaders {
			if more := b.all([]string{key}); more != nil {
				return append(found, more...)
			}
		}
	}
	return found
}

// identity is the column that says which record a row is about; its header is empty if there is none.
func (b *binding) identity() column {
	if b.id != nil {
		return *b.id
	}
	return slices.Concat(b.fields["number"], b.fields["name"], b.fields["emails"], b.fullName, []column{{}})[0]
}

func (b *binding) header(field string) string {
	return slices.Concat(b.fields[field], b.fullName, []column{{}})[0].header
}

// score is how much a row looks like the header.
func (b *binding) score() int {
	if b.identity().header == "" {
		return 0
	}
	return len(b.used)
}

// accept takes a binding into use, and reports its columns.
func (r *reader) accept(b *binding) error {
	if len(b.faults) > 0 {
		return fmt.Errorf("%s", strings.Join(record.Union(b.faults), "; "))
	}
	report := func(name string, columns ...column) {
		for _, c := range columns {
			if !slices.Contains(r.file.Columns[name], c.header) {
				r.file.Columns[name] = append(r.file.Columns[name], c.header)
			}
		}
	}
	for name, columns := range b.fields {
		report(name, columns...)
	}
	report("name", b.fullName...)
	report(record.ActiveField, b.inactive...)
	report(routingPart, slices.Concat(b.routing, b.bic)...)
	if b.id != nil {
		report(idField, *b.id)
	}
	for _, c := range b.columns {
		if !b.used[c.index] && c.header != "" {
			r.file.Ignored = append(r.file.Ignored, c.header)
		}
	}
	return nil
}

func (r *reader) noHeader() error {
	example := cmp.Or(r.set.Fields["number"].Type, r.set.Fields["name"].Type)
	name := map[record.Type]string{record.Reference: "number", record.Name: "name"}[example]
	return fmt.Errorf("no header with a column that names each %s was found; rename that column to %q, or map it (%[2]s=HEADER)", r.set.Noun, cmp.Or(name, idField))
}

// skips reports a row of ERPNext's bank accounts that is the company's own or a customer's.
func (b *binding) skips(row row) bool {
	own, _ := parseFlag(row.first(b.ownAccount))
	party := record.Fold(row.first(b.partyType))
	return own == true || party != "" && party != "supplier" && party != "vendor"
}

// onlyAccounts reports whether the row has nothing but a bank account, as Odoo exports a further one.
func (b *binding) onlyAccounts(row row) bool {
	parts := slices.Concat(b.fields["accounts"], b.routing, b.bic, b.bank, b.trusted)
	return row.first(b.fields["accounts"]) != "" && !slices.ContainsFunc(b.columns, func(c column) bool {
		return b.used[c.index] && !slices.Contains(parts, c) && row.text(c) != ""
	})
}
