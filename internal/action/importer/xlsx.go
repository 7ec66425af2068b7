package importer

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"

	"memoryguard/internal/action/record"
)

// Limits on a workbook. Sheets of real cells unpack to about 20 times their size; only filler packs much tighter.
const (
	maxUnzipped    = 256 << 20
	maxExpansion   = 50
	smallUnzipped  = 512 << 10
	maxSheetsTried = 32
)

func (r *reader) readXLSX(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return fmt.Errorf("the file is not a readable XLSX workbook: %w", err)
	}
	limit, unzipped := uint64(min(maxUnzipped, max(smallUnzipped, maxExpansion*len(content)))), uint64(0)
	for _, part := range archive.File {
		unzipped += min(part.UncompressedSize64, limit+1)
	}
	if unzipped > limit {
		return fmt.Errorf("the workbook unpacks to more than %d KiB, the limit for a file of its size; "+
			"delete its empty rows and columns, or save it as CSV", limit>>10)
	}
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnzipped})
	if err != nil {
		return fmt.Errorf("the file is not a readable XLSX workbook: %w", err)
	}
	defer book.Close()
	sheets := slices.DeleteFunc(book.GetSheetList(), func(name string) bool {
		if r.options.Sheet != "" {
			return !strings.EqualFold(name, r.options.Sheet)
		}
		visible, _ := book.GetSheetVisible(name)
		return !visible
	})
	if len(sheets) == 0 {
		return fmt.Errorf("the workbook has no sheet %q; it has %q", r.options.Sheet, book.GetSheetList())
	}
	if len(sheets) > maxSheetsTried {
		return fmt.Errorf("the workbook has %d sheets; choose one (--sheet NAME)", len(sheets))
	}
	var tables []table
	var kindsErr error
	for _, sheet := range sheets {
		numbers := sync.OnceValue(func() (cells map[[2]int]bool) {
			cells, kindsErr = numberCells(archive, book, sheet)
			return cells
		})
		tables = append(tables, func(limit int) ([]row, error) { return sheetRows(book, sheet, limit, numbers) })
	}
	best, tied := 0, false
	if len(tables) > 1 {
		best, tied = r.bestTable(tables)
	}
	if tied {
		return fmt.Errorf("several of the sheets %q could hold %s; choose one (--sheet NAME)", sheets, r.set.Name)
	}
	err = r.readTable(tables[best], false)
	return errors.Join(err, kindsErr)
}

func sheetRows(book *excelize.File, sheet string, limit int, numbers func() map[[2]int]bool) (rows []row, err error) {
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
	raw := []excelize.Options{{RawCellValue: true}}
	for number := 1; len(rows) < limit && stored.Next() && shown.Next(); number++ {
		cells, err := stored.Columns(raw...)
		if len(cells) > maxColumns {
			return rows, fmt.Errorf("row %d has more than %d columns", number, maxColumns)
		}
		var formatted []string
		if err == nil {
			formatted, err = shown.Columns()
		}
		if err != nil {
			return rows, fmt.Errorf("row %d cannot be read: %w", number, err)
		}
		if empty(cells) {
			continue
		}
		// A number's leading zeros live in its format; any other formatting could round it.
		for i, text := range formatted[:min(len(formatted), len(cells))] {
			padded := strings.HasPrefix(text, "0") && !strings.ContainsAny(text, ".,")
			if padded && strings.TrimLeft(record.Digits(text), "0") == cells[i] {
				cells[i] = text
			}
		}
		rows = append(rows, row{number, cells, func(index int) (string, bool) {
			return cells[index], numbers()[[2]int{index + 1, number}]
		}})
	}
	return rows, stored.Error()
}

// numberCells finds, by column and row, the cells that a sheet stores as numbers. Excelize tells a cell's type
// only by building the whole grid, empty cells included, which a few kilobytes can make gigabytes large.
func numberCells(archive *zip.Reader, book *excelize.File, sheet string) (map[[2]int]bool, error) {
	part, err := openSheet(archive, book, sheet)
	if err != nil {
		return nil, fmt.Errorf("the sheet %q cannot be read: %w", sheet, err)
	}
	defer part.Close()
	numbers, numeric, column, row := map[[2]int]bool{}, false, 0, 0
	for decoder := xml.NewDecoder(part); ; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return numbers, nil
		} else if err != nil {
			return nil, fmt.Errorf("the sheet %q cannot be read: %w", sheet, err)
		}
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "row":
			row, column = row+1, 0
			if given, err := strconv.Atoi(attribute(element, "r")); err == nil {
				row = given
			}
		case "c":
			column++
			if given, _, err := excelize.CellNameToCoordinates(attribute(element, "r")); err == nil {
				column = given
			}
			kind := attribute(element, "t")
			numeric = kind == "" || kind == "n"
		case "v":
			if numeric {
				numbers[[2]int{column, row}] = true
			}
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, given := range element.Attr {
		if given.Name.Local == name {
			return given.Value
		}
	}
	return ""
}

func openSheet(archive *zip.Reader, book *excelize.File, sheet string) (fs.File, error) {
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	content, err := fs.ReadFile(archive, "xl/_rels/workbook.xml.rels")
	if err == nil {
		err = xml.Unmarshal(content, &links)
	}
	if err != nil {
		return nil, err
	}
	for _, listed := range book.WorkBook.Sheets.Sheet {
		for _, link := range links.Relationship {
			if listed.Name != sheet || link.ID != listed.ID {
				continue
			}
			if absolute, ok := strings.CutPrefix(link.Target, "/"); ok {
				return archive.Open(absolute)
			}
			return archive.Open(path.Join("xl", link.Target))
		}
	}
	return nil, fs.ErrNotExist
}
