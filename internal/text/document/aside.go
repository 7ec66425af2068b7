package document

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// readAsides reads the text of a Word or Excel file that stands outside its paragraphs and cells.
func readAsides(out *writer, archive *zip.Reader) error {
	return cmp.Or(
		// Drawings name their paragraphs, runs and text as Word does.
		readParts(out, archive, readWordPart, "xl/drawings/drawing*", "*/charts/chart*", "*/diagrams/data*"),
		readParts(out, archive, readSheetAsides, "xl/worksheets/*"),
		readParts(out, archive, readProperties, "docProps/core", "docProps/custom"),
	)
}

func readProperties(out *writer, decoder *xml.Decoder) error {
	return eachText(out, decoder, func(element, text string) {
		switch element {
		case "title", "subject", "description", "keywords", "lpwstr":
			out.paragraph(text, true)
		}
	})
}

// readSheetAsides reads headers, footers and the quoted text of formulas, whose stored result may be missing or false.
func readSheetAsides(out *writer, decoder *xml.Decoder) error {
	seen := map[string]bool{} // A formula is often filled down a whole column.
	return eachText(out, decoder, func(element, text string) {
		switch element {
		case "f":
			if text = quotedIn(text); !seen[text] {
				seen[text] = true
				out.paragraph(text, false)
			}
		case "oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter":
			out.paragraph(sections.Replace(text), false)
		}
	})
}

// sections parts the left, centre and right of a header.
var sections = strings.NewReplacer("&&", "&", "&L", "\n", "&C", "\n", "&R", "\n")

// quotedIn joins a formula's strings: those that & joins as they are, and others with a space.
func quotedIn(formula string) string {
	var text strings.Builder
	for i, piece := range strings.Split(formula, `"`) {
		if i%2 == 1 {
			text.WriteString(piece)
		} else if strings.TrimSpace(piece) != "&" {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// eachText visits the text of each element that has no element inside it.
func eachText(out *writer, decoder *xml.Decoder, visit func(element, text string)) error {
	var text []byte
	for !out.full {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			text = text[:0]
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			visit(token.Name.Local, string(text))
			text = text[:0]
		}
	}
	return nil
}
