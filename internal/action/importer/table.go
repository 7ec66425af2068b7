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

	"github.com/xuri/excelize/v2"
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

func (r *reader) readXLSX(content []byte) error {
	const maxUnzipped = 256 << 20
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnzipped})
	if err != nil {
		return fmt.Errorf("the file is not a readable XLSX workbook: %w", err)
	}
	defer book.Close()
	sheets := slices.DeleteFunc(book.GetSheetList(), func(name string) bool {
		visible, _ := book.GetSheetVisible(name)
		return r.options.Sheet == "" && !visible || r.options.Sheet != "" && !strings.EqualFold(name, r.options.Sheet)
	})
	if len(sheets) == 0 {
		return fmt.Errorf("the workbook has no sheet %q; it has %q", r.options.Sheet, book.GetSheetList())
	}
	var tables []table
	for _, sheet := range sheets {
		tables = append(tables, func(limit int) ([]row, error) { return sheetRows(book, sheet, limit) })
	}
	best, tied := r.bestTable(tables)
	if tied {
		return fmt.Errorf("several of the sheets %q could hold %s; choose one (--sheet)", sheets, r.set.Name)
	}
	return r.readTable(tables[best], false)
}

func sheetRows(book *excelize.File, sheet string, limit int) (rows []row, err error) {
	stored, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	shown, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer shown.Close()
	for number := 1; len(rows) < limit && stored.Next() && shown.Next(); number++ {
		cells, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		formatted, shownErr := shown.Columns()
		if err := errors.Join(storedErr, shownErr); err != nil {
			return rows, fmt.Errorf("row %d cannot be read: %w", number, err)
		}
		if empty(cells) {
			continue
		}
		if len(cells) > maxColumns {
			return rows, fmt.Errorf("row %d has more than %d columns", number, maxColumns)
		}
		// A number's leading zeros live in its format; any other formatting could round it.
		for i, text := range formatted[:min(len(formatted), len(cells))] {
			if strings.HasPrefix(text, "0") && !strings.ContainsAny(text, ".,") && strings.TrimLeft(record.Digits(text), "0") == cells[i] {
				cells[i] = text
			}
		}
		rows = append(rows, row{number, cells, func(index int) (string, bool) {
			name, _ := excelize.CoordinatesToCellName(index+1, number)
			kind, err := book.GetCellType(sheet, name)
			return cells[index], err == nil && (kind == excelize.CellTypeNumber || kind == excelize.CellTypeUnset)
		}})
	}
	return rows, stored.Error()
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
	header, rows := rows[at], rows[at+1:]
	if len(rows) > maxRows {
		return errTooManyRows
	}
	if err := r.accept(b); err != nil {
		return err
	}
	width := len(header.cells)
	for i, row := range rows {
		label := strings.Join(record.Words(row.first(b.columns)), " ")
		switch {
		case slices.Equal(row.cells, header.cells):
		case i == len(rows)-1 && (label == "total" || label == "totals" || label == "grand total") && row.first(b.fields["accounts"]) == "":
			r.warn(row.number, "", "skipped: it is a total")
		case delimited && (len(row.cells) > width && !empty(row.cells[width:]) || len(row.cells) == 1 && width > 1):
			r.problems.Add(row.number, "", "has %d cells, and the header has %d; quote a value that holds the separator, and remove any footer", len(row.cells), width)
		default:
			r.add(b, row)
		}
	}
	return nil
}
