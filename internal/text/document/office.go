package document

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

func (r *Reader) readOffice(out *writer, data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errDamaged
	}
	has := func(folder string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.HasPrefix(f.Name, folder) })
	}
	if !has("word/") && !has("xl/") {
		return errUnknownKind
	}
	for _, file := range archive.File { // The zip package refuses a file that is longer than it says.
		if r.unpacked += int(min(file.UncompressedSize64, maxUnpacked+1)); r.unpacked > maxUnpacked {
			return fmt.Errorf("it unpacks to more than %d MiB", maxUnpacked>>20)
		}
	}
	if has("word/") {
		err = readWord(out, archive)
	} else {
		err = readWorkbook(out, data)
	}
	// A scan has a title too, and must still be named as unread.
	empty := out.text.Len() == 0
	if err == nil {
		err = readAsides(out, archive)
	}
	switch {
	case err != nil:
		return err
	case has("word/embeddings/") || has("xl/embeddings/") || has("word/afchunk"):
		return errors.New("a file that is embedded in it was not read")
	case empty:
		return errNoText
	}
	return nil
}

// readWord reads the body, and then the headers, footers, notes and comments.
func readWord(out *writer, archive *zip.Reader) error {
	return readParts(out, archive, readWordPart,
		"word/document*", "word/header*", "word/footer*", "word/footnotes", "word/endnotes", "word/comments")
}

// readParts reads the XML parts whose names match, in the order of the patterns.
func readParts(out *writer, archive *zip.Reader, read func(*writer, *xml.Decoder) error, patterns ...string) error {
	for _, pattern := range patterns {
		for _, file := range archive.File {
			if found, _ := path.Match(pattern+".xml", file.Name); !found {
				continue
			}
			part, err := file.Open()
			if err != nil {
				return errDamaged
			}
			if err := errors.Join(read(out, xml.NewDecoder(part)), part.Close()); err != nil {
				return errDamaged
			}
			out.endWith("\n\n")
		}
	}
	return nil
}

func readWordPart(out *writer, decoder *xml.Decoder) error {
	var inText, hidden bool
	var descriptions []string // of pictures; they wait for the end of the paragraph
	cells := 0                // that are open: a row is one statement
	for !out.full {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch name := token.Name.Local; name {
			case "r":
				hidden = false
			case "t", "instrText", "delText":
				inText, hidden = true, hidden || name != "t"
			case "tab":
				out.endWith(" ")
			case "br", "cr":
				out.endWith("\n")
			case "noBreakHyphen":
				out.write("-", hidden)
			case "tc":
				cells++
			case "docPr":
				descriptions = append(descriptions, attribute(token, "descr"))
			default:
				hidden = hidden || hidesRun(name, attribute(token, "val"))
			}
		case xml.CharData:
			if inText {
				out.write(string(token), hidden)
			}
		case xml.EndElement:
			inText = false
			switch name := token.Name.Local; {
			case name == "tc":
				cells--
			case name == "p" && cells > 0:
				out.endWith(" ")
			case name == "p" || name == "tr":
				out.endWith("\n\n")
				out.paragraph(strings.Join(descriptions, "\n\n"), true)
				descriptions = nil
			}
		}
	}
	return nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func hidesRun(property, value string) bool {
	switch property {
	case "vanish", "specVanish":
		return value != "0" && value != "false"
	case "color":
		return len(value) == 6 && strings.EqualFold(value[0:1]+value[2:3]+value[4:5], "fff")
	case "sz": // in half points
		size, err := strconv.Atoi(value)
		return err == nil && size <= 2*smallestPoints
	}
	return false
}

// maxCells counts empty cells too: one far cell makes a long row.
const maxCells = 2_000_000

func readWorkbook(out *writer, data []byte) (err error) {
	defer func() {
		if recover() != nil { // The library trusts some indexes in the file.
			err = errDamaged
		}
	}()
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return errDamaged
	}
	defer book.Close()
	sheets, cells := book.GetSheetList(), 0
	if len(sheets) > maxPages {
		return fmt.Errorf("it has more than %d sheets", maxPages)
	}
	for _, sheet := range sheets {
		if err := readSheet(out, book, sheet, &cells); err != nil {
			return err
		}
	}
	return nil
}

func readSheet(out *writer, book *excelize.File, sheet string, cells *int) error {
	visible, _ := book.GetSheetVisible(sheet)
	rows, err := book.Rows(sheet)
	if err != nil {
		return errDamaged
	}
	defer rows.Close()
	for rows.Next() && !out.full {
		// Raw values, since a sheet shows a long account number as 5.01E+13.
		row, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return errDamaged
		}
		if *cells += 1 + len(row); *cells > maxCells {
			return fmt.Errorf("it has more than %d cells", maxCells)
		}
		hidden := !visible || rows.GetRowOpts().Hidden
		for i, cell := range slices.DeleteFunc(row, func(cell string) bool { return cell == "" }) {
			if i > 0 {
				out.write(" | ", hidden) // a space alone would join two numbers into one
			}
			out.write(cell, hidden)
		}
		out.endWith("\n\n")
	}
	comments, _ := book.GetComments(sheet)
	for _, comment := range comments {
		for _, run := range comment.Paragraph {
			comment.Text += run.Text
		}
		out.paragraph(comment.Text, true)
	}
	return rows.Error()
}
