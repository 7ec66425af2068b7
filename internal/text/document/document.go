// Package document reads the words of the files that finance receives: PDF, Word, Excel, electronic invoices and text.
package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memoryguard/internal/text/hiddenhtml"
	"memoryguard/internal/text/plaintext"
)

// Document is what a file says. One that was read in part has both Text and Unread.
type Document struct {
	Text   string
	Hidden []plaintext.Span // of Text: what a person does not see
	Unread string           // why it, or a part of it, could not be read
}

// The limits on one file, and on all that one Reader reads.
const (
	maxPages    = 100
	maxUnpacked = 64 << 20
	maxText     = 16 << 20
	maxTime     = 20 * time.Second
)

var (
	errUnknownKind = errors.New("it is a kind of file that the guard does not read")
	errDamaged     = errors.New("it is damaged")
	errEncrypted   = errors.New("it is encrypted")
	errNoText      = errors.New("it has no text, so it may be a scan")
	errTooMuchText = fmt.Errorf("it has more than %d MiB of text", maxText>>20)
	errTooSlow     = fmt.Errorf("reading it takes more than %.0f seconds", maxTime.Seconds())
)

// Reader reads files under one set of limits, so that many attachments cost no more than a large one.
type Reader struct {
	text, unpacked int
	spent          time.Duration
	inside         bool // a file that another holds is being read
}

// Read reads one file. Its bytes decide its kind; the name and type only tell a page from other text.
func Read(name, contentType string, data []byte) Document {
	return new(Reader).Read(name, contentType, data)
}

// Is reports whether content is a file whose words differ from its bytes: a binary one, or an electronic invoice.
func Is(content string) bool {
	head := []byte(content[:min(len(content), sniffed)])
	return isPDF(head) || bytes.HasPrefix(head, zipStart) || bytes.HasPrefix(head, oleStart) || isInvoice(head)
}

const sniffed = 4096

var zipStart, oleStart = []byte("PK\x03\x04"), []byte("\xd0\xcf\x11\xe0")

// isPDF allows for bytes before the header, as viewers do.
func isPDF(data []byte) bool {
	at := bytes.Index(data[:min(len(data), 1024)], []byte("%PDF-"))
	return at == 0 || at > 0 && bytes.Contains(data[at:min(len(data), sniffed)], []byte(" 0 obj"))
}

// Read reads one more file.
func (r *Reader) Read(name, contentType string, data []byte) Document {
	out := writer{room: maxText - r.text}
	var err error
	switch {
	case isPDF(data):
		err = r.readPDF(&out, data)
	case bytes.HasPrefix(data, zipStart):
		err = r.readOffice(&out, data)
	case bytes.HasPrefix(data, oleStart):
		err = errors.New("it is an Outlook message, or an old or encrypted Office file")
	default:
		err = readText(&out, name, contentType, data)
	}
	r.text += out.text.Len()
	return out.document(err)
}

func readText(out *writer, name, contentType string, data []byte) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || isBinary(data) {
		return errUnknownKind
	}
	if isInvoice(data) && readInvoice(out, data) == nil {
		return nil
	}
	text := strings.ToValidUTF8(string(data), "\ufffd")
	if ending := strings.ToLower(path.Ext(name)); strings.Contains(contentType, "html") || ending == ".html" || ending == ".htm" {
		page, hidden := hiddenhtml.Text(text)
		out.append(Document{Text: page, Hidden: hidden})
		return nil
	}
	out.write(text, false)
	return nil
}

// isBinary goes by the share of control characters: a few must not keep a text from being read.
func isBinary(data []byte) bool {
	controls := 0
	for _, c := range data {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\f' && c != 0x1b {
			controls++
		}
	}
	return controls*50 > len(data)
}

// writer builds a Document.
type writer struct {
	text     strings.Builder
	hidden   []plaintext.Span
	room     int
	full     bool
	inHidden bool // the last words written were hidden
	unread   string
}

func (w *writer) write(text string, hidden bool) {
	if len(text) > w.room-w.text.Len() {
		text, w.full = strings.ToValidUTF8(text[:max(0, w.room-w.text.Len())], ""), true
	}
	start := w.text.Len()
	w.text.WriteString(text)
	switch {
	case strings.TrimSpace(text) == "":
		return
	case hidden && w.inHidden:
		w.hidden[len(w.hidden)-1].End = w.text.Len()
	case hidden:
		w.hidden = append(w.hidden, plaintext.Span{Start: start, End: w.text.Len()})
	}
	w.inHidden = hidden
}

// paragraph writes text that is no part of the sentences around it.
func (w *writer) paragraph(text string, hidden bool) {
	if text = strings.TrimSpace(text); text != "" {
		w.endWith("\n\n")
		w.write(text, hidden)
		w.endWith("\n\n")
	}
}

// endWith parts what was written from what follows, unless it is parted so already.
func (w *writer) endWith(separator string) {
	for w.text.Len() > 0 && !w.full && !strings.HasSuffix(w.text.String(), separator) {
		w.write(separator[:1], false)
	}
}

func (w *writer) append(d Document) {
	w.endWith("\n\n")
	done := 0
	for _, span := range d.Hidden {
		w.write(d.Text[done:span.Start], false)
		w.write(d.Text[span.Start:span.End], true)
		done = span.End
	}
	w.write(d.Text[done:], false)
	w.unread = cmp.Or(w.unread, d.Unread)
}

func (w *writer) document(err error) Document {
	if w.full {
		err = errTooMuchText
	}
	if err != nil {
		w.unread = err.Error()
	}
	return Document{w.text.String(), w.hidden, w.unread}
}
