package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
)

// Names that Options.Map takes besides the set's fields.
const (
	idField     = "id"
	routingPart = "routing"
	paidPart    = "paid"
)

// binding says which columns of one header feed which fields.
type binding struct {
	columns []column
	used    map[int]bool
	// taken is the columns that the options give away or ignore, which then serve no field by their name.
	taken map[int]bool
	// chosen is the columns that Options.Map gives each name; none means that the field is ignored.
	chosen map[string][]column
	// inverted is the chosen columns in which a yes means no.
	inverted map[int]bool
	fields   map[string][]column
	id       *column

	routing, bic, bank, trusted []column
	// guessed is true if nothing but a doubtful header says that the accounts are bank accounts.
	guessed bool
	// ofAccounts is true if each row is a bank account, and only names its party.
	ofAccounts             bool
	switches               []switchColumn
	paid, fullName         []column
	ledgerCurrency         []column
	ledgerTotal            []column
	ownTotal, roundedTotal []column
	kinds                  []column
	ownAccount, partyType  []column
	unread                 []unreadColumn
	faults, notes          []string
}

// all finds the columns with any of the keys, numbered ones too, best first.
func (b *binding) all(keys []string) []column {
	var found []column
	for _, key := range keys {
		for _, c := range b.columns {
			if (c.key == key || c.key+c.ordinal == key) && !b.taken[c.index] && !slices.Contains(found, c) {
				found = append(found, c)
				b.used[c.index] = true
			}
		}
	}
	return found
}

// best finds the column with the first of the keys that the header has.
func (b *binding) best(keys []string) []column {
	return b.bestOf(keys, func(column) bool { return true })
}

func (b *binding) bestAmount(keys []string) []column {
	return b.bestOf(keys, func(c column) bool { return !c.qualified() })
}

// bestOf prefers a header as it stands to one that matches only without its brackets, if that is acceptable.
func (b *binding) bestOf(keys []string, acceptable func(column) bool) []column {
	for _, key := range keys {
		var exact, loose []column
		for _, c := range b.columns {
			switch {
			case b.taken[c.index]:
			case c.whole == key:
				exact = append(exact, c)
			case c.key+c.ordinal == key && acceptable(c):
				loose = append(loose, c)
			}
		}
		if exact == nil {
			exact = loose
		}
		switch {
		case exact == nil:
			continue
		case len(exact) > 1 && exact[0].whole == exact[1].whole:
			b.fault("two columns are called %q; rename one", exact[0].header)
		case len(exact) > 1:
			b.fault("%q and %q could be the same field; leave one out (--ignore %q)",
				exact[0].header, exact[1].header, exact[1].header)
		}
		b.used[exact[0].index] = true
		return exact[:1]
	}
	return nil
}

func (b *binding) fault(format string, args ...any) {
	b.faults = append(b.faults, fmt.Sprintf(format, args...))
}

func (b *binding) has(keys []string) bool {
	return slices.ContainsFunc(b.columns, func(c column) bool { return c.is(keys) })
}

// find is the columns that the options give a name, or else those that search finds.
func (b *binding) find(name string, search func([]string) []column, keys []string) []column {
	if columns, ok := b.chosen[name]; ok {
		return columns
	}
	return search(keys)
}

func (r *reader) bind(header []string) *binding {
	b := &binding{
		used: map[int]bool{}, taken: map[int]bool{}, inverted: map[int]bool{},
		chosen: map[string][]column{}, fields: map[string][]column{},
	}
	for i, text := range header {
		b.columns = append(b.columns, newColumn(i, text))
	}
	b.choose(r.set, r.options)
	for _, name := range r.set.FieldNames() {
		field := r.set.Fields[name]
		keys := normalise(append(slices.Clone(field.Columns), name)...)
		switch {
		case field.Type == record.Account:
			b.bindAccounts(name, keys)
		case name == record.ActiveField:
		case field.Type == record.Amount:
			b.fields[name] = b.find(name, b.bestAmount, keys)
		case field.List:
			b.fields[name] = b.find(name, b.all, keys)
		default:
			b.fields[name] = b.find(name, b.best, keys)
		}
	}
	b.bindIdentity(r.set)
	b.bindStanding(r.set)
	b.bindTotals(r.set)
	b.bindKinds(r.set)
	return b
}

// choose applies the options that name columns.
func (b *binding) choose(set *record.Set, options Options) {
	for _, name := range slices.Sorted(maps.Keys(options.Map)) {
		b.chosen[name] = nil
		wanted := []string{options.Map[name]}
		if name == record.ActiveField {
			wanted = split(options.Map[name], "|")
		}
		for _, header := range wanted {
			header, inverted := strings.CutPrefix(strings.TrimSpace(header), "!")
			if header == "" {
				continue
			}
			found := b.best(normalise(header))
			switch {
			case found == nil:
				b.fault("no column is called %q, which the mapping gives for %s", header, name)
			case inverted && set.Fields[name].Type != record.Flag:
				b.fault("%s is not a yes or a no, so it cannot be inverted with !", name)
			default:
				b.chosen[name], b.inverted[found[0].index] = append(b.chosen[name], found...), inverted
			}
		}
	}
	maps.Copy(b.taken, b.used)
	ignored := normalise(options.Ignore...)
	for _, c := range b.columns {
		if slices.Contains(ignored, c.whole) {
			b.taken[c.index] = true
		}
	}
}

func (b *binding) bindAccounts(name string, keys []string) {
	b.routing, b.bic, b.bank = b.find(routingPart, b.all, routingHeaders), b.all(bicHeaders), b.all(bankHeaders)
	b.fields[name] = b.find(name, b.accounts, keys)
	if b.fields[name] != nil {
		b.trusted = b.all(trustHeaders)
	}
	b.ownAccount, b.partyType = b.all(headers("is company account")), b.all(headers("party type"))
}

func (b *binding) accounts(keys []string) []column {
	found := b.all(append(keys, accountHeaders...))
	banking := len(b.routing)+len(b.bic)+len(b.bank) > 0 || b.has(holderHeaders)
	onlyIBANs := !slices.ContainsFunc(found, func(c column) bool { return !strings.Contains(c.key, "iban") })
	if !onlyIBANs || b.has(headers("party")) {
		return found
	}
	reference := !banking && (b.has(xeroHeaders) || b.has(quickBooksHeaders))
	for _, key := range doubtfulAccountHeaders {
		before := len(found)
		for _, c := range b.columns {
			switch {
			case c.key != key || c.aside != "" || b.taken[c.index]:
			case reference || !banking && strings.Contains(c.header, "#"):
				b.notes = append(b.notes, fmt.Sprintf("%q is taken for a reference, not a bank account; "+
					"if it is one, map it (--map %q)", c.header, "accounts="+c.header))
			default:
				found, b.used[c.index] = append(found, c), true
			}
		}
		if len(found) > before {
			b.guessed = before == 0 && !banking
			break
		}
	}
	return found
}

// bindIdentity finds the columns that say which record a row is about.
func (b *binding) bindIdentity(set *record.Set) {
	_, named := set.Fields["name"]
	if _, mapped := b.chosen["name"]; named && !mapped && b.fields["accounts"] != nil {
		b.bindHolder()
	}
	if named && b.fields["name"] == nil {
		b.fullName = append(b.best(givenHeaders), b.best(familyHeaders)...)
	} else if named {
		b.fullName = append(b.best(soleTraderHeaders[0]), b.best(soleTraderHeaders[1])...)
	}
	// A table of bank accounts names its party in one column, and its id column is the account's.
	keys := normalise(set.IDColumns...)
	if !b.ofAccounts {
		keys = append(keys, idField)
	}
	if anyIs(b.fields["name"], sapNameHeaders) {
		keys = append(keys, sapNumberHeaders...)
	}
	if anyIs(b.fields["number"], headers("number")) && b.has(headers("reference, ref")) && b.chosen["number"] == nil {
		b.notes = append(b.notes, `"Number" is taken for the number that payments name; `+
			"if they name the vendor's own reference, map that column (--map number=HEADER)")
	}
	id := b.find(idField, b.best, keys)
	if _, mapped := b.chosen[idField]; id != nil && (mapped || !slices.Equal(id, b.fields["name"])) {
		b.id = &id[0]
	}
}

// bindHolder takes an account's holder for the party, unless the file is plainly a list of parties with a name.
func (b *binding) bindHolder() {
	name := b.fields["name"]
	if name != nil && name[0].key == "company" && b.has(holderHeaders) {
		name = nil // Odoo means our own
	}
	if name != nil && name[0].key != "name" {
		b.ofAccounts = name[0].is(headers("party, partner id"))
		return
	}
	listsParties := name != nil && !b.has(odooHeaders) &&
		(b.has([]string{idField}) || len(b.fields["emails"])+len(b.fields["phones"])+len(b.bank) > 0)
	if listsParties {
		return
	}
	holder := b.best(holderHeaders)
	if holder == nil {
		return
	}
	b.fields["name"], b.ofAccounts = holder, true
	if name != nil {
		b.bank = append(b.bank, name...)
		b.notes = append(b.notes, fmt.Sprintf("%q is taken for the party and %q for its bank; "+
			"if that is wrong, map the name (--map %q)", holder[0].header, name[0].header, "name="+name[0].header))
	}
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
		return errors.New(strings.Join(record.Union(b.faults), "; "))
	}
	for _, note := range b.notes {
		r.warnOnce(note, 0, "", "%s", note)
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
	for _, s := range b.switches {
		report(record.ActiveField, s.column)
	}
	report("trusted", b.trusted...)
	report(paidPart, b.paid...)
	report("amount", slices.Concat(b.ownTotal, b.roundedTotal)...)
	report("kind", b.kinds...)
	report("exchange_rate", slices.Concat(b.ledgerCurrency, b.ledgerTotal)...)
	report(routingPart, slices.Concat(b.routing, b.bic)...)
	if b.id != nil {
		report(idField, *b.id)
	}
	for _, c := range b.columns {
		if !b.used[c.index] && c.header != "" {
			r.file.Ignored = append(r.file.Ignored, c.header)
		}
	}
	b.watchUnread(r.set)
	return nil
}

func (r *reader) noHeader() error {
	example := cmp.Or(r.set.Fields["number"].Type, r.set.Fields["name"].Type)
	name := cmp.Or(map[record.Type]string{record.Reference: "number", record.Name: "name"}[example], idField)
	return fmt.Errorf("no header with a column that names each %s was found; "+
		"rename that column to %q, or map it (%[2]s=HEADER)", r.set.Noun, name)
}

// skips reports a row of ERPNext's bank accounts that is the company's own or a customer's.
func (b *binding) skips(row row) bool {
	party := record.Fold(row.first(b.partyType))
	return meaningOf(row.first(b.ownAccount)) == yes || party != "" && party != "supplier" && party != "vendor"
}

// readsOnly reports whether the row is empty in every column that is read, but for those given.
func (b *binding) readsOnly(row row, but []column) bool {
	return !slices.ContainsFunc(b.columns, func(c column) bool {
		return b.used[c.index] && !slices.Contains(but, c) && row.text(c) != ""
	})
}

// onlyAccounts reports whether the row has nothing but a bank account, as Odoo exports a further one.
func (b *binding) onlyAccounts(row row) bool {
	parts := slices.Concat(b.fields["accounts"], b.routing, b.bic, b.bank, b.trusted)
	for _, s := range b.switches {
		if b.ofAccounts {
			parts = append(parts, s.column)
		}
	}
	return row.first(b.fields["accounts"]) != "" && b.readsOnly(row, parts)
}

// firm is what the row says that would tell its party from another of the same name.
// Firms may share a contact, so where that is the name, any unread column does.
func (b *binding) firm(row row) (firm string) {
	byContact := len(b.fields["name"]) > 0 && b.fields["name"][0].is(xeroHeaders)
	for _, c := range b.columns {
		if (c.is(distinguishingHeaders) || byContact && !b.used[c.index]) && !b.taken[c.index] && !b.ofAccounts {
			firm += normalise(row.text(c))[0]
		}
	}
	return firm
}
