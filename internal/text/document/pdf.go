package document

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"math"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

// pdf is the text of a PDF, and the files in it, such as a Factur-X invoice.
type pdf struct {
	Document
	embedded []embeddedFile
}

type embeddedFile struct {
	name string
	data []byte
}

const (
	smallestPoints = 3    // text of this size or less is not read by people
	pagePixels     = 1100 // the longer side of a page, as it is drawn to see what shows
	leastContrast  = 24   // of 255
	fewestLetters  = 20   // a page with ink and fewer letters is a picture
	maxEmbedded    = 16
)

func extract(engine pdfium.Pdfium, data []byte) pdf {
	out := writer{room: maxText}
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return pdf{Document: out.document(errEncrypted)}
	} else if err != nil {
		return pdf{Document: out.document(errDamaged)}
	}
	file := pdfFile{engine, opened.Document, &out}
	err = file.readPages()
	file.readProperties()
	embedded, embeddedErr := file.embedded()
	if err == nil {
		err = embeddedErr
	}
	return pdf{out.document(err), embedded}
}

type pdfFile struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
	out      *writer
}

// readPages reads the first pages of a file that has too many, so that padding hides nothing on them.
func (f pdfFile) readPages() error {
	count, err := f.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.document})
	if err != nil || count.PageCount == 0 {
		return errDamaged
	}
	for i := range min(count.PageCount, maxPages) {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: f.document, Index: i}}
		isPicture, err := f.readPage(page)
		switch {
		case f.out.unread != "":
		case err != nil:
			f.out.unread = fmt.Sprintf("page %d is damaged", i+1)
		case isPicture:
			f.out.unread = fmt.Sprintf("page %d has no text, so it may be a scan", i+1)
		}
		f.readAnnotations(page)
	}
	if count.PageCount > maxPages {
		return fmt.Errorf("only the first %d of its %d pages were read", maxPages, count.PageCount)
	}
	return nil
}

// readPage draws the page to tell what shows. That covers every way to hide a word: its colour, its
// drawing mode, a box on top of it, a place off the page.
func (f pdfFile) readPage(page requests.Page) (isPicture bool, err error) {
	text, err := f.GetPageTextStructured(&requests.GetPageTextStructured{Page: page, Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return false, err
	}
	drawn, err := f.RenderPageInPixels(&requests.RenderPageInPixels{Page: page, Width: pagePixels, Height: pagePixels})
	if err != nil {
		return false, err
	}
	defer drawn.Cleanup()
	picture := drawn.Result.RenderedImage.(*image.RGBA) // the default format
	place, err := f.placer(page, picture.Bounds())
	if err != nil {
		return false, err
	}
	letters := 0
	for chars := text.Chars; len(chars) > 0; {
		// A line's size is that of its tallest letter.
		length, tallest := 0, 0.0
		for length < len(chars) && (length == 0 || chars[length-1].Text != "\n") {
			at := chars[length].PointPosition
			length, tallest = length+1, max(tallest, math.Abs(at.Top-at.Bottom))
		}
		letters += f.writeLine(chars[:length], func(word []*responses.GetPageTextStructuredChar) bool {
			var box image.Rectangle
			for _, c := range word {
				box = box.Union(place(c.PointPosition))
			}
			return tallest <= smallestPoints*0.8 || !hasContrast(picture, box)
		})
		chars = chars[length:]
	}
	f.out.endWith("\n\n")
	return letters < fewestLetters && f.hasDrawing(page), nil
}

// writeLine gives the number of letters that it wrote.
func (f pdfFile) writeLine(chars []*responses.GetPageTextStructuredChar, hidden func([]*responses.GetPageTextStructuredChar) bool) int {
	letters, start := 0, 0
	var word strings.Builder
	flush := func(end int) {
		if word.Len() > 0 {
			f.out.write(word.String(), hidden(chars[start:end]))
		}
		word.Reset()
		start = end + 1
	}
	for i, c := range chars {
		switch {
		case c.Text == "\r":
			flush(i)
		case c.Text != "" && strings.TrimSpace(c.Text) == "":
			flush(i)
			f.out.write(c.Text, false)
		case c.Text == "\x02" || c.Text == "\ufffe": // PDFium's mark for a hyphen at the end of a line
		default:
			printable := strings.Map(dropUnprintable, c.Text)
			word.WriteString(printable)
			letters += min(1, len(printable))
		}
	}
	flush(len(chars))
	return letters
}

// dropUnprintable drops what a font without a map to Unicode gives in place of letters.
func dropUnprintable(r rune) rune {
	if unicode.In(r, unicode.Cc, unicode.Co) || r == unicode.ReplacementChar {
		return -1
	}
	return r
}

func (f pdfFile) hasDrawing(page requests.Page) bool {
	count, err := f.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return true
	}
	const pageNumberAndSuch = 4
	for i := range min(count.Count, pageNumberAndSuch) {
		object, err := f.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			return true
		}
		kind, err := f.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || kind.Type != enums.FPDF_PAGEOBJ_TEXT {
			return true
		}
	}
	return count.Count > pageNumberAndSuch
}

// placer maps a box on the page, which may be turned or cropped, to its pixels.
func (f pdfFile) placer(page requests.Page, bounds image.Rectangle) (func(responses.CharPosition) image.Rectangle, error) {
	const far = 10_000.0
	var corners [3]image.Point
	for i, point := range [...][2]float64{{0, 0}, {far, 0}, {0, far}} {
		pixel, err := f.FPDF_PageToDevice(&requests.FPDF_PageToDevice{
			Page: page, SizeX: bounds.Dx(), SizeY: bounds.Dy(), PageX: point[0], PageY: point[1],
		})
		if err != nil {
			return nil, err
		}
		corners[i] = image.Pt(pixel.DeviceX, pixel.DeviceY)
	}
	right, up := corners[1].Sub(corners[0]), corners[2].Sub(corners[0])
	at := func(x, y float64) image.Point {
		return corners[0].Add(image.Pt(int((x*float64(right.X)+y*float64(up.X))/far), int((x*float64(right.Y)+y*float64(up.Y))/far)))
	}
	return func(box responses.CharPosition) image.Rectangle {
		return image.Rectangle{at(box.Left, box.Top), at(box.Right, box.Bottom)}.Canon().Inset(-1)
	}, nil
}

func hasContrast(picture *image.RGBA, box image.Rectangle) bool {
	const samples = 64 // a side, at most
	box = box.Intersect(picture.Bounds())
	first := picture.RGBAAt(box.Min.X, box.Min.Y)
	apart := func(a, b uint8) bool { return max(a, b)-min(a, b) >= leastContrast }
	for y := box.Min.Y; y < box.Max.Y; y += 1 + box.Dy()/samples {
		for x := box.Min.X; x < box.Max.X; x += 1 + box.Dx()/samples {
			if c := picture.RGBAAt(x, y); apart(c.R, first.R) || apart(c.G, first.G) || apart(c.B, first.B) {
				return true
			}
		}
	}
	return false
}

// readAnnotations reads notes and the values of form fields.
func (f pdfFile) readAnnotations(page requests.Page) {
	count, err := f.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	for i := 0; err == nil && i < count.Count; i++ {
		note, err := f.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			return
		}
		for _, key := range []string{"Contents", "V"} {
			if value, err := f.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: note.Annotation, Key: key}); err == nil {
				f.out.paragraph(value.Value, false)
			}
		}
		_, _ = f.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: note.Annotation})
	}
}

func (f pdfFile) readProperties() {
	for _, tag := range []string{"Title", "Subject", "Keywords", "Author"} {
		if property, err := f.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: f.document, Tag: tag}); err == nil {
			f.out.paragraph(property.Value, true)
		}
	}
}

func (f pdfFile) embedded() (files []embeddedFile, err error) {
	count, err := f.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: f.document})
	if err != nil {
		return nil, errDamaged
	}
	size := 0
	for i := range min(count.AttachmentCount, maxEmbedded) {
		file, err := f.FPDFDoc_GetAttachment(&requests.FPDFDoc_GetAttachment{Document: f.document, Index: i})
		if err != nil {
			return files, errDamaged
		}
		name, nameErr := f.FPDFAttachment_GetName(&requests.FPDFAttachment_GetName{Attachment: file.Attachment})
		content, err := f.FPDFAttachment_GetFile(&requests.FPDFAttachment_GetFile{Attachment: file.Attachment})
		if nameErr != nil || err != nil {
			return files, errDamaged
		}
		if size += len(content.Contents); size > maxText {
			return files, fmt.Errorf("the files in it have more than %d MiB", maxText>>20)
		}
		files = append(files, embeddedFile{name.Name, bytes.Clone(content.Contents)})
	}
	if count.AttachmentCount > maxEmbedded {
		return files, fmt.Errorf("it holds more than %d files", maxEmbedded)
	}
	return files, nil
}
