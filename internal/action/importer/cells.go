package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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

func (r *reader) entry(b *binding, row row) Entry {
	entry := Entry{Row: row.number, Data: record.Data{}}
	for _, name := range r.set.FieldNames() {
		for _, c := range b.fields[name] {
			value, err := r.cell(b, row, name, c)
			if err != nil {
				r.problems.Add(row.number, c.header, "%v", err)
			}
			entry.Data[name] = combine(entry.Data[name], value)
		}
		if fallback := r.options.Defaults[name]; fallback != "" && entry.Data[name] == nil {
			value, err := r.parse(name, fallback)
			if err != nil {
				r.problems.Add(0, "", "the default for %s: %v", name, err)
			}
			entry.Data[name] = value
		}
	}
	for _, c := range b.inactive {
		off, err := parseFlag(row.text(c))
		if err != nil {
			r.problems.Add(row.number, c.header, "%v", err)
		}
		entry.Data[record.ActiveField] = combine(entry.Data[record.ActiveField], off != true)
	}
	if b.fullName != nil {
		full := strings.TrimSpace(row.first(b.fullName[:1]) + " " + row.first(b.fullName[1:]))
		name, err := r.set.CleanField("name", full)
		if entry.Data["name"] = name; err != nil {
			r.problems.Add(row.number, b.fullName[0].header, "%v", err)
		}
	}
	if b.id != nil {
		if entry.ID = row.text(*b.id); entry.ID != "" {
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
	return entry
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
	if t != record.Name && t != record.Text && slices.Contains(placeholders, strings.ToLower(text)) {
		text = ""
	}
	const exactDigits = 15 // all that a spreadsheet's number keeps
	if t == record.Amount {
		value, err := r.parse(name, text)
		if err == nil && r.options.Decimal == "" {
			return value, nil
		}
		if number, ok := row.asNumber(c); ok {
			float, _ := strconv.ParseFloat(number, 64)
			float, _ = strconv.ParseFloat(strconv.FormatFloat(float, 'g', exactDigits, 64), 64)
			return r.set.CleanField(name, strconv.FormatFloat(float, 'f', -1, 64))
		}
		return value, err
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
			if cmp.Or(other.ordinal, "1") == cmp.Or(c.ordinal, "1") && row.text(other) != "" && !slices.Contains(placeholders, strings.ToLower(row.text(other))) {
				return row.text(other), other.header
			}
		}
		return "", ""
	}
	if trusted, _ := parseFlag(row.first(b.trusted)); trusted == false && text != "" {
		r.warn(row.number, c.header, "left out: the export does not allow payments to it")
		return nil, nil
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

// Okta's locked-out and expired states count as active: they are when people need a reset.
var (
	trueWords = headers("true, yes, y, 1, x, on, active, enabled, member, provisioned, recovery, locked out, password expired, " +
		"open, unpaid, not paid, overdue, due, approved, authorised, authorized, posted, submitted, awaiting payment, partial, partly paid, partially paid")
	falseWords = headers("false, no, n, 0, off, inactive, disabled, archived, blocked, on hold, suspended, deprovisioned, staged, terminated, guest, gdpr request, " +
		"paid, paid in full, closed, void, voided, cancelled, canceled, deleted, draft")
)

// parseFlag gives true, false, or nil for an empty cell.
func parseFlag(text string) (any, error) {
	switch word := normalise(text)[0]; {
	case text == "":
		return nil, nil
	case slices.Contains(trueWords, word):
		return true, nil
	case slices.Contains(falseWords, word):
		return false, nil
	}
	return nil, fmt.Errorf("%.80q is neither yes nor no, nor a known status", text)
}

var (
	currencyMark = regexp.MustCompile(`^(?:[A-Za-z]{0,2}\p{Sc}|[A-Za-z]{3}|Rs\.?)?\s*(.*?)\s*(?:\p{Sc}|[A-Z]{3}|/-)?$`)
	grouped      = regexp.MustCompile(`^(?:[0-9]+|[1-9][0-9]{0,2}(?:_[0-9]{2,3})*_[0-9]{3})$`)
	ambiguous    = regexp.MustCompile(`^[1-9][0-9]{0,2}[.,][0-9]{3}$`)
)

// parseAmount turns an amount as people write it into a plain decimal.
func parseAmount(text, mark string) (string, error) {
	text = currencyMark.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1")
	if strings.HasPrefix(text, "-") || strings.HasSuffix(text, "-") || strings.HasPrefix(text, "(") || strings.HasPrefix(text, "−") {
		return "", errors.New("is negative; leave credit notes out")
	}
	if last := strings.LastIndexAny(text, ".,"); mark == "" && last >= 0 {
		if ambiguous.MatchString(text) {
			return "", errors.New(`is ambiguous: the mark may group thousands or start the decimals; give the decimal mark (--decimal . or --decimal ,)`)
		}
		if mark = text[last : last+1]; strings.Count(text, mark) > 1 {
			mark = ""
		}
	}
	whole, fraction := text, ""
	if mark != "" {
		whole, fraction, _ = strings.Cut(text, mark)
	}
	whole = strings.NewReplacer(",", "_", ".", "_", " ", "_", "'", "_", "’", "_").Replace(whole)
	if whole == "" && fraction != "" {
		whole = "0"
	}
	if !grouped.MatchString(whole) || fraction != record.Digits(fraction) {
		return "", cmp.Or(record.CheckIntact(text), errors.New("is not an amount"))
	}
	return strings.TrimSuffix(record.Digits(whole)+"."+fraction, "."), nil
}
