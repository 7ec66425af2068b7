package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"memoryguard/internal/action/record"
)

// row is one line of a table, or one JSON object.
type row struct {
	number int
	cells  []string
	// numeric gives a cell's value if the file stores it as a number, which no locale can misread.
	numeric func(index int) (string, bool)
}

// text is a cell, without what people wrap round digits to keep a spreadsheet off them.
func (r row) text(c column) string {
	if c.index >= len(r.cells) {
		return ""
	}
	text := strings.TrimFunc(r.cells[c.index], func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	if inner, ok := strings.CutPrefix(text, `="`); ok && strings.HasSuffix(inner, `"`) {
		return strings.TrimSuffix(inner, `"`)
	}
	if len(text) > 1 && text[0] == '\'' && strings.ContainsRune("0123456789+", rune(text[1])) {
		return text[1:]
	}
	return text
}

func (r row) first(columns []column) string {
	for _, c := range columns {
		if text := r.text(c); text != "" {
			return text
		}
	}
	return ""
}

func (r row) asNumber(c column) (string, bool) {
	if r.numeric == nil || r.text(c) == "" {
		return "", false
	}
	return r.numeric(c.index)
}

var placeholders = []string{"-", "--", "–", "—", "n/a", "#n/a", "null", "none"}

func isPlaceholder(text string) bool { return slices.Contains(placeholders, strings.ToLower(text)) }

// entry reads a row. It reports false for a credit note that the file itself marks as one, or as not to be paid.
func (r *reader) entry(b *binding, row row) (Entry, bool) {
	entry := Entry{Row: row.number, Data: record.Data{}}
	row, owed := r.unsign(b, row)
	if !owed {
		return entry, false
	}
	stands := r.stands(b, row)
	if stands != false {
		r.checkUnread(b, row)
	}
	for _, name := range r.set.FieldNames() {
		for _, c := range b.fields[name] {
			value, err := r.cell(b, row, name, c)
			switch {
			case errors.Is(err, errNegative) && name == "amount" && stands == false:
				return entry, false
			case errors.Is(err, errNegative) && name == "balance":
				value = "0"
				r.warn(row.number, c.header, "is negative, so nothing is left to pay")
			case err != nil:
				r.problems.Add(row.number, c.header, "%v", err)
			}
			entry.Data[name] = combine(entry.Data[name], value)
		}
	}
	switch {
	case b.ofAccounts && stands == false:
		entry.Data["accounts"] = nil
		r.warn(row.number, b.header("accounts"), "left out: the export has switched it off")
	case !b.ofAccounts && b.switches != nil:
		entry.Data[record.ActiveField] = stands
	}
	if b.guessed && entry.Data["accounts"] == nil && row.first(b.fields["accounts"]) == "" {
		delete(entry.Data, "accounts")
	}
	if len(b.routing)+len(b.bic) == 0 {
		entry.Unsaid = append(entry.Unsaid, routingPart)
	}
	if len(b.bank) == 0 {
		entry.Unsaid = append(entry.Unsaid, "bank")
	}
	r.matchCurrency(b, row, entry.Data)
	r.fillDefaults(entry.Data)
	r.convertBalance(b, row, entry.Data)
	r.deductPaid(b, row, entry.Data)
	r.restate(b, row, entry.Data)
	r.checkPartlyPaid(b, row, entry.Data)
	r.identify(b, row, &entry)
	return entry, true
}

func (r *reader) fillDefaults(data record.Data) {
	for _, name := range r.set.FieldNames() {
		if fallback := r.options.Defaults[name]; fallback != "" && data[name] == nil {
			data[name], _ = r.parse(name, fallback) // checkOptions has read it
		}
	}
}

// identify gives an entry its id and its name.
func (r *reader) identify(b *binding, row row, entry *Entry) {
	if b.fullName != nil && entry.Data["name"] == nil {
		full := strings.TrimSpace(row.first(b.fullName[:1]) + " " + row.first(b.fullName[1:]))
		name, err := r.set.CleanField("name", full)
		if entry.Data["name"] = name; err != nil {
			r.problems.Add(row.number, b.fullName[0].header, "%v", err)
		}
	}
	if b.id != nil {
		// ERPNext's template puts an id in quotes of its own.
		if entry.ID = strings.Trim(row.text(*b.id), `"`); entry.ID != "" {
			if err := errors.Join(record.CheckID(entry.ID), record.CheckIntact(entry.ID)); err != nil {
				r.problems.Add(row.number, b.id.header, "%.80q %v", entry.ID, err)
			}
		}
	}
	entry.Name = cmp.Or(entry.Data.Text("number"), entry.Data.Text("name"))
	// Two people may share a name, but not an address.
	if emails := entry.Data.Texts("emails"); len(emails) > 0 && r.set.Fields["emails"].Identifies {
		entry.Name = emails[0]
	}
}

// combine joins two columns of one field: lists add up, and one false outweighs any true.
func combine(had, value any) any {
	earlier, isList := had.([]any)
	more, _ := value.([]any)
	switch {
	case isList:
		return append(earlier, more...)
	case had == false || value == nil:
		return had
	}
	return value
}

func (r *reader) cell(b *binding, row row, name string, c column) (any, error) {
	text, t := row.text(c), r.set.Fields[name].Type
	if t != record.Name && t != record.Text && isPlaceholder(text) {
		text = ""
	}
	if t == record.Amount {
		return r.amount(row, name, c, text)
	}
	if b.inverted[c.index] {
		flag, err := parseFlag(text)
		return flag == false && meaningOf(text) == no, err
	}
	if len(text) > exactDigits && text == record.Digits(text) {
		if _, ok := row.asNumber(c); ok {
			return nil, fmt.Errorf("%s is stored as a number, which keeps only %d digits; export the column as text", text, exactDigits)
		}
		if strings.Trim(text[exactDigits:], "0") == "" {
			r.warn(row.number, c.header, "%s ends in zeros after %d digits; check that no spreadsheet has rounded it", text, exactDigits)
		}
	}
	if t == record.Account {
		return r.accounts(b, row, name, c, text)
	}
	return r.parse(name, text)
}

func (r *reader) parse(name, text string) (any, error) {
	field := r.set.Fields[name]
	switch {
	case text == "":
		return nil, nil
	case field.Type == record.Flag:
		return parseFlag(text)
	case field.Type == record.Amount:
		amount, err := parseAmount(text, r.options.Decimal)
		if err != nil {
			return nil, fmt.Errorf("%.80q %w", text, err)
		}
		return r.set.CleanField(name, amount)
	case !field.List:
		return r.set.CleanField(name, text)
	}
	separators := ";|\n,"
	if field.Type == record.Name || field.Type == record.Text {
		separators = ";|\n"
	}
	var list []any
	for _, part := range split(text, separators) {
		list = append(list, part)
	}
	return r.set.CleanField(name, list)
}

func split(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// accounts reads one account column, with the routing and bank columns of the same ordinal.
func (r *reader) accounts(b *binding, row row, name string, c column, text string) (any, error) {
	beside := func(columns []column) (string, string) {
		for _, other := range columns {
			if other.pairs(c) && row.text(other) != "" && !isPlaceholder(row.text(other)) {
				return row.text(other), other.header
			}
		}
		return "", ""
	}
	for _, trust := range b.trusted {
		if text == "" || trust.ordinal != "" && !trust.pairs(c) {
			continue
		}
		// An empty cell is no yes, and is how Odoo writes False.
		if trusted, err := parseFlag(row.text(trust)); err != nil {
			r.problems.Add(row.number, trust.header, "%v", err)
		} else if trusted != true {
			r.warn(row.number, c.header, "left out: %q does not allow payments to it", trust.header)
			return nil, nil
		}
	}
	numbers := split(text, ";|\n")
	var list []any
	for i, number := range numbers {
		routing, header := beside(slices.Concat(b.routing, b.bic))
		if canonical, _ := record.Account.Canonical(number, ""); record.IsIBAN(canonical) {
			routing, header = beside(slices.Concat(b.bic, b.routing))
		}
		if codes := split(routing, ";|\n"); len(codes) == len(numbers) {
			routing = codes[i]
			if _, err := record.Routing.Canonical(routing, ""); err != nil || record.CheckIntact(routing) != nil {
				r.problems.Add(row.number, header, "%.80q %v", routing, cmp.Or(record.CheckIntact(routing), err))
				continue
			}
		} else if routing != "" {
			return nil, fmt.Errorf("has %d accounts beside %d routing codes; give each account its own row", len(numbers), len(codes))
		}
		bank, _ := beside(b.bank)
		list = append(list, map[string]any{"number": number, "routing": routing, "bank": bank})
	}
	if !r.set.Fields[name].List && len(list) == 1 {
		return r.set.CleanField(name, list[0])
	}
	if list == nil {
		return nil, nil
	}
	return r.set.CleanField(name, list)
}
