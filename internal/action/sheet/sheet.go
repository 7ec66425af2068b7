// Package sheet writes a table as CSV or XLSX, so that no text in it is taken for a formula.
package sheet

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// Column is text unless it is Numeric. A numeric cell is a plain decimal, or empty.
type Column struct {
	Header  string
	Numeric bool
}

// Table has as many cells in each row as it has columns.
type Table struct {
	Name    string
	Columns []Column
	Rows    [][]string
}

func (t Table) headers() []string {
	headers := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		headers[i] = column.Header
	}
	return headers
}

// CSV has a byte order mark, without which Excel does not read it as UTF-8.
func (t Table) CSV() ([]byte, error) {
	out := bytes.NewBufferString("\ufeff")
	lines := [][]string{t.headers()}
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = inert(text)
		}
		lines = append(lines, cells)
	}
	err := csv.NewWriter(out).WriteAll(lines)
	return out.Bytes(), err
}

// inert puts an apostrophe wherever a formula could start. Where lists are set apart by semicolons or tabs,
// a spreadsheet starts a cell after each of those, and after a line break, whatever the quotes say.
func inert(text string) string {
	var out strings.Builder
	atStart := true
	for _, r := range text {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			out.WriteByte('\'')
		}
		atStart = strings.ContainsRune(";\t\r\n", r) || atStart && (unicode.IsSpace(r) || r == '"')
		out.WriteRune(r)
	}
	return out.String()
}

// XLSX stores text as text, so that an account keeps its zeros and all its digits.
func (t Table) XLSX() ([]byte, error) {
	const textFormat, width, exactLength = 49, 20, 15
	book := excelize.NewFile()
	defer book.Close()
	if err := book.SetSheetName(book.GetSheetName(0), t.Name); err != nil {
		return nil, err
	}
	asText, err := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return nil, err
	}
	stream, err := book.NewStreamWriter(t.Name)
	if err == nil {
		err = stream.SetColWidth(1, len(t.Columns), width)
	}
	for number, row := range append([][]string{t.headers()}, t.Rows...) {
		if err != nil {
			break
		}
		cells := make([]any, len(row))
		for i, text := range row {
			cells[i] = excelize.Cell{StyleID: asText, Value: text}
			if value, err := strconv.ParseFloat(text, 64); t.Columns[i].Numeric && err == nil && len(text) <= exactLength {
				cells[i] = value
			}
		}
		err = stream.SetRow("A"+strconv.Itoa(number+1), cells)
	}
	if err == nil {
		err = stream.Flush()
	}
	var out bytes.Buffer
	if err == nil {
		err = book.Write(&out)
	}
	return out.Bytes(), err
}
