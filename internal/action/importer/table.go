package importer

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memoryguard/internal/action/record"
)

// headerSearchRows is how far down a header may be, not counting empty rows.
const headerSearchRows = 30

var errTooManyRows = fmt.Errorf("the file has more than %d rows; split it", maxRows)

// table gives up to limit rows that are not empty, and any error that cut it short.
type table func(limit int) ([]row, error)

func decodeText(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), content)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New(`the file is not UTF-8 text, or has NUL bytes; save it as UTF-8 ("CSV UTF-8" in Excel)`)
	}
	return text, nil
}

func empty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (r *reader) readCSV(content []byte) error {
	text, err := decodeText(content)
	if err != nil {
		return err
	}
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	var tables []table
	for _, separator := range ",;\t|" {
		tables = append(tables, func(limit int) ([]row, error) { return csvRows(text, separator, limit) })
	}
	best, _ := r.bestTable(tables)
	return r.readTable(tables[best], true)
}

func csvRows(text []byte, separator rune, limit int) (rows []row, err error) {
	open := func(text []byte, lazyQuotes bool) *csv.Reader {
		lines := csv.NewReader(bytes.NewReader(text))
		lines.Comma, lines.FieldsPerRecord, lines.TrimLeadingSpace, lines.LazyQuotes = separator, -1, separator != '\t', lazyQuotes
		return lines
	}
	for lines := open(text, true); len(rows) < limit; {
		start := lines.InputOffset()
		cells, err := lines.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, fmt.Errorf("the CSV is malformed: %w", err)
		}
		line, _ := lines.FieldPos(0)
		// A stray quote is harmless unless it swallows the rows that follow.
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
			if _, err := open(text[start:lines.InputOffset()], false).Read(); err != nil {
				return rows, fmt.Errorf("row %d: the CSV is malformed: a quote is not closed", line)
			}
		}
		if !empty(cells) {
			rows = append(rows, row{number: line, cells: cells})
		}
	}
	return rows, nil
}

// findHeader picks the row in which most columns are known.
func (r *reader) findHeader(rows []row) (best *binding, at int) {
	best = &binding{}
	for i, row := range rows[:min(len(rows), headerSearchRows)] {
		if b := r.bind(row.cells[:min(len(row.cells), maxColumns)]); b.score() > best.score() {
			best, at = b, i
		}
	}
	return best, at
}

// bestTable picks the separator, or the sheet, that gives the best header.
func (r *reader) bestTable(tables []table) (best int, tied bool) {
	top := 0
	for i, rows := range tables {
		head, _ := rows(headerSearchRows)
		if b, _ := r.findHeader(head); b.score() > top {
			best, top, tied = i, b.score(), false
		} else if b.score() == top && top > 0 {
			tied = true
		}
	}
	return best, tied
}

// cutTemplate gives the header and the rows below it. ERPNext's template has two headers and some rows of
// instructions, each with a caption in the first column, and a "~" before the columns of each child table.
func cutTemplate(rows []row, at int) (header row, below []row) {
	captioned := func(caption string) int {
		return slices.IndexFunc(rows[:min(len(rows), headerSearchRows)], func(row row) bool {
			return record.Fold(row.text(column{})) == caption
		})
	}
	labels, names := captioned("column labels:"), captioned("column name:")
	if labels < 0 || names < labels {
		return rows[at], rows[at+1:]
	}
	header, below = rows[labels], rows[names:]
	if child := slices.Index(rows[names].cells, "~"); child >= 0 && child < len(header.cells) {
		clear(header.cells[child:])
	}
	for len(below) > 0 && below[0].text(column{}) != "" {
		below = below[1:]
	}
	return header, below
}

// readTable reads the rows under the header. In delimited text a row of another width has slipped.
func (r *reader) readTable(read table, delimited bool) error {
	rows, err := read(maxRows + headerSearchRows + 1)
	if err != nil {
		return err
	}
	b, at := r.findHeader(rows)
	if b.score() == 0 {
		return r.noHeader()
	}
	header, rows := cutTemplate(rows, at)
	b = r.bind(header.cells[:min(len(header.cells), maxColumns)])
	// Google Workspace exports an id column whether or not anyone fills it in.
	if b.id != nil && !slices.ContainsFunc(rows, func(row row) bool { return row.text(*b.id) != "" }) {
		b.id = nil
	}
	if len(rows) > maxRows {
		return errTooManyRows
	}
	if err := r.accept(b); err != nil {
		return err
	}
	if at := b.closingTotal(rows); at >= 0 {
		r.warn(rows[at].number, "", "skipped: it is a total")
		rows = rows[:at]
	}
	width := len(header.cells)
	for _, row := range rows {
		switch {
		case slices.Equal(row.cells, header.cells):
		case delimited && (len(row.cells) > width && !empty(row.cells[width:]) || len(row.cells) == 1 && width > 1):
			r.problems.Add(row.number, "", "has %d cells, and the header has %d; quote a value that holds the separator, and remove any footer", len(row.cells), width)
		default:
			r.add(b, row)
		}
	}
	return nil
}

// closingTotal finds a total with nothing below it but captions in an unread first column, or gives -1.
func (b *binding) closingTotal(rows []row) int {
	for i, row := range slices.Backward(rows) {
		label := strings.Join(record.Words(row.first(b.columns)), " ")
		if (label == "total" || label == "totals" || label == "grand total") && row.first(b.fields["accounts"]) == "" {
			return i
		}
		if !empty(row.cells[1:]) || b.used[0] {
			break
		}
	}
	return -1
}
