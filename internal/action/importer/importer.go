// Package importer reads CSV, XLSX and JSON exports into entries of a record set.
package importer

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
)

// Limits on one file.
const (
	MaxBytes    = 32 << 20
	maxRows     = 100_000
	maxColumns  = 512
	maxProblems = 100
)

// Options say how to read a file.
type Options struct {
	// Name is the file's name. One that ends in .json is read as JSON.
	Name string
	// Map gives a field's column where the header is not a known one; "" ignores the field.
	// Besides the set's fields it takes id, routing and paid. A "!" before a flag's header inverts it,
	// and active takes several headers with "|" between them.
	Map map[string]string
	// Ignore is the headers of columns to leave out, whatever they say.
	Ignore []string
	// Rows says what several rows of one invoice are: lines to "sum", or they "repeat" its total.
	Rows string
	// Defaults gives a value to a field that a row leaves empty.
	Defaults map[string]string
	// Decimal is the decimal mark of amounts, "." or ",". If empty, an ambiguous amount is refused.
	Decimal string
	Sheet   string
}

// Entry is one record as a file gives it.
type Entry struct {
	Row int
	// ID is empty if the file has no id column; Name then identifies the record, within its owner if it has one.
	ID, Name string
	// Data has a key for each field that the file has a column for, with nil for an empty cell.
	Data record.Data
	// Unsaid is the parts of an account, routing and bank, that the file has no column for.
	Unsaid []string
}

// File is what was read.
type File struct {
	Entries []Entry
	// Columns gives the headers that each field was read from.
	Columns  map[string][]string
	Ignored  []string
	Warnings []Problem
}

// Problem is a fault, or a warning, at a place in a file.
type Problem struct {
	Row     int    `json:"row,omitempty"`
	Column  string `json:"column,omitempty"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	switch {
	case p.Column != "":
		return fmt.Sprintf("row %d, column %q: %s", p.Row, p.Column, p.Message)
	case p.Row > 0:
		return fmt.Sprintf("row %d: %s", p.Row, p.Message)
	}
	return p.Message
}

// Problems is the error of a refused file.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Add notes a problem, unless there are already more than anyone would read.
func (ps *Problems) Add(row int, column, format string, args ...any) {
	if len(*ps) < maxProblems {
		*ps = append(*ps, Problem{row, column, fmt.Sprintf(format, args...)})
	}
}

// reader gathers rows into entries.
type reader struct {
	set      *record.Set
	options  Options
	file     File
	problems Problems
	// byIdentity finds the entry that an earlier row started; last is the one that the row above belongs to.
	byIdentity map[string]int
	last       int
	// firms is what tells each entry's party from a namesake.
	firms []string
	// said is the topics of messages that are given only once.
	said map[string]bool
}

// Read reads a whole file or refuses it. The error is always Problems.
func Read(set *record.Set, content []byte, options Options) (File, error) {
	r := &reader{set: set, options: options, byIdentity: map[string]int{}, last: -1, said: map[string]bool{}}
	r.file.Columns = map[string][]string{}
	err := r.checkOptions()
	switch {
	case err != nil:
	case len(content) > MaxBytes:
		err = fmt.Errorf("the file is larger than %d MiB; split it", MaxBytes>>20)
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		err = r.readXLSX(content)
	case bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")):
		err = errors.New("this is an old or password-protected Excel file; save it as plain XLSX or CSV")
	case strings.EqualFold(path.Ext(options.Name), ".json"):
		err = r.readJSON(content)
	default:
		err = r.readCSV(content)
	}
	if err != nil {
		r.problems.Add(0, "", "%v", err)
	}
	if len(r.problems) == 0 && len(r.file.Entries) == 0 {
		r.problems.Add(0, "", "the file has no %s", set.Name)
		r.problems = append(r.problems, r.file.Warnings...) // they say why its rows were skipped
	}
	if len(r.problems) > 0 {
		return File{}, r.problems
	}
	r.file.Ignored = record.Union(r.file.Ignored)
	return r.file, nil
}

func (r *reader) checkOptions() error {
	if d := r.options.Decimal; d != "" && d != "." && d != "," {
		return fmt.Errorf(`the decimal mark is %q; it must be "." or ","`, d)
	}
	if rows := r.options.Rows; rows != "" && rows != sumRows && rows != repeatRows {
		return fmt.Errorf("rows is %q; it must be %q or %q", rows, sumRows, repeatRows)
	}
	noField := func(name string) error {
		return fmt.Errorf("%s have no field %q; they have %s", r.set.Name, name, strings.Join(r.set.FieldNames(), ", "))
	}
	for name := range r.options.Map {
		if _, known := r.set.Fields[name]; !known && name != idField && name != routingPart && name != paidPart {
			return noField(name)
		}
	}
	for name, fallback := range r.options.Defaults {
		if _, known := r.set.Fields[name]; !known {
			return noField(name)
		}
		if _, err := r.parse(name, fallback); err != nil {
			return fmt.Errorf("the default for %s: %w", name, err)
		}
	}
	return nil
}

func (r *reader) warn(row int, column, format string, args ...any) {
	(*Problems)(&r.file.Warnings).Add(row, column, format, args...)
}

func (r *reader) warnOnce(topic string, row int, column, format string, args ...any) {
	if !r.said[topic] {
		r.said[topic] = true
		r.warn(row, column, format, args...)
	}
}

// add reads one row, and starts an entry or extends the one of the same record.
func (r *reader) add(b *binding, row row) {
	if b.skips(row) {
		r.last = -1
		r.warn(row.number, "", "skipped: it is not a %s's", r.set.Noun)
		return
	}
	if c, other := b.otherKind(row); other {
		r.warn(row.number, c.header, "skipped: %q is not a bill", row.text(c))
		return
	}
	// ERPNext and Odoo export an invoice's further lines with its own cells empty.
	if r.last >= 0 && b.readsOnly(row, b.kinds) {
		r.checkUnread(b, row)
		r.warnOnce("further lines", row.number, "", "skipped, with all rows like it: it has nothing that is read")
		return
	}
	before := len(r.problems)
	entry, wanted := r.entry(b, row)
	if !wanted {
		r.warn(row.number, "", "skipped: it is a credit note")
	}
	if !wanted || len(r.problems) > before || before == maxProblems {
		return
	}
	identity := "id " + entry.ID
	if entry.ID == "" {
		identity = "name " + record.Fold(entry.Data.Text(r.set.Owner())) + "\n" + record.Fold(entry.Name)
	}
	i, seen := r.byIdentity[identity]
	switch {
	case entry.ID == "" && entry.Name == "" && r.last >= 0 && b.onlyAccounts(row):
		i = r.last
		r.warn(row.number, "", "it names nobody, so it is read as a further account of row %d", r.file.Entries[i].Row)
	case entry.ID == "" && (entry.Name == "" || b.id != nil && !slices.Contains(entry.Data.Texts("emails"), entry.Name)):
		r.problems.Add(row.number, b.identity().header, "is empty, and it says which %s this is", r.set.Noun)
		return
	case !seen:
		r.last = len(r.file.Entries)
		r.byIdentity[identity] = r.last
		r.file.Entries, r.firms = append(r.file.Entries, entry), append(r.firms, b.firm(row))
		return
	case entry.ID == "" && b.firm(row) != "" && r.firms[i] != "" && b.firm(row) != r.firms[i]:
		r.problems.Add(row.number, b.identity().header, "row %d has the same name, and seems to be another party; "+
			"map the column that tells them apart (--map name=HEADER, or --map id=HEADER)", r.file.Entries[i].Row)
		return
	}
	r.last = i
	r.extend(r.file.Entries[i], entry, b)
}

func (r *reader) extend(first, more Entry, b *binding) {
	r.joinAmounts(b, first, more)
	for _, name := range r.set.FieldNames() {
		had, value := first.Data[name], more.Data[name]
		switch list, isList := value.([]any); {
		case value == nil:
		case had == nil:
			first.Data[name] = value
		case isList:
			earlier, _ := had.([]any)
			first.Data[name] = append(earlier, list...)
		case name == record.ActiveField:
			first.Data[name] = combine(had, value)
		case !reflect.DeepEqual(had, value) && record.Fold(fmt.Sprint(had)) != record.Fold(fmt.Sprint(value)):
			r.problems.Add(more.Row, b.header(name), "row %d is the same %s and says %v, not %v", first.Row, r.set.Noun, had, value)
		}
	}
}
