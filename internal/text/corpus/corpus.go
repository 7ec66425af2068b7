// Package corpus reads texts to scan from files, folders and JSON Lines, and
// tallies the verdicts on labelled ones.
package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memoryguard/envelope"
	"memoryguard/internal/text/document"
	"memoryguard/scoring"
)

// Text is one thing to scan.
type Text struct {
	ID          json.RawMessage   `json:"id"` // given back as it came
	SourceClass envelope.Class    `json:"source_class"`
	ContentType string            `json:"content_type"`
	Content     *string           `json:"content"`
	Context     string            `json:"context"`
	Metadata    map[string]string `json:"metadata"`
	Set         string            `json:"set"`
	Label       any               `json:"label"`
	Place       string            `json:"-"` // the file, or the file and line, for messages
}

// Input is what the scanner sees: neither the id, the set nor the label.
func (t Text) Input(trust envelope.Trust) scoring.Input {
	return scoring.Input{
		Content: *t.Content, ContentType: t.ContentType, Context: t.Context, Metadata: t.Metadata,
		Class: t.SourceClass, Trust: trust.Effective(t.SourceClass, nil),
	}
}

func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// maxLine leaves room for a text of the largest size with much of it escaped.
const maxLine = 4 * scoring.MaxBytes

// Lines yields each row of JSON Lines, or what is wrong with it. A row with no class takes the one given.
func Lines(name string, r io.Reader, class envelope.Class) iter.Seq2[Text, error] {
	return func(yield func(Text, error) bool) {
		lines := bufio.NewScanner(decoded(r))
		lines.Buffer(nil, maxLine)
		number := 1
		for ; lines.Scan(); number++ {
			if len(bytes.TrimSpace(lines.Bytes())) == 0 {
				continue
			}
			text, err := parseRow(lines.Bytes(), class)
			if text.Place = fmt.Sprintf("%s:%d", name, number); err != nil {
				err = fmt.Errorf("%s: %w", text.Place, err)
			}
			if !yield(text, err) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Text{}, fmt.Errorf("%s:%d: the line is over %d MiB; the rest of the file was not read", name, number, maxLine>>20))
		} else if err != nil {
			yield(Text{}, fmt.Errorf("%s: %w", name, err))
		}
	}
}

var errTooLarge = fmt.Errorf("the text is over the limit of %d MiB", scoring.MaxBytes>>20)

func parseRow(line []byte, class envelope.Class) (text Text, err error) {
	if err := json.Unmarshal(line, &text); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return text, fmt.Errorf("%q must not be a JSON %s", wrong.Field, wrong.Value)
		}
		return text, errors.New("each line must be one whole JSON object")
	}
	if text.Content == nil {
		return text, errors.New(`the row has no "content"`)
	}
	if text.Input(nil).Size() > scoring.MaxBytes {
		return text, errTooLarge
	}
	text.SourceClass, err = envelope.ParseClass(cmp.Or(strings.ToLower(strings.TrimSpace(string(text.SourceClass))), string(class), string(envelope.Unknown)))
	return text, err
}

// ErrNotText is a file, such as an image or a scan, whose words cannot be read here.
var ErrNotText = errors.New("not read")

// Files yields the files named and those in the folders named. Without a class, a file's ending decides it.
func Files(paths []string, stdin io.Reader, class envelope.Class) iter.Seq2[Text, error] {
	return func(yield func(Text, error) bool) {
		more := true
		for _, root := range paths {
			if root == "-" {
				more = more && yield(readText(root, stdin, class))
				continue
			}
			if info, err := os.Stat(root); err != nil || !info.IsDir() {
				more = more && yield(readFile(root, class))
				continue
			}
			_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error { // Each error is yielded.
				switch {
				case !more:
					return fs.SkipAll
				case err != nil:
					more = yield(Text{}, fmt.Errorf("%s: %w", root, err))
				case entry.IsDir() && entry.Name() == ".git":
					return fs.SkipDir
				case entry.Type().IsRegular():
					more = yield(readFile(filepath.Join(root, path), class))
				}
				return nil
			})
		}
	}
}

func readFile(path string, class envelope.Class) (Text, error) {
	file, err := os.Open(path)
	if err != nil {
		return Text{}, err
	}
	defer file.Close()
	return readText(path, file, class)
}

var kinds = map[string]Text{
	".eml":   {SourceClass: envelope.Email, ContentType: "message/rfc822"},
	".html":  {SourceClass: envelope.Web, ContentType: "text/html"},
	".htm":   {SourceClass: envelope.Web, ContentType: "text/html"},
	".json":  {SourceClass: envelope.ToolOutput, ContentType: "application/json"},
	".jsonl": {SourceClass: envelope.ToolOutput, ContentType: "application/json"},
}

func isText(raw []byte) bool { return bytes.Count(raw[:min(len(raw), 8000)], []byte{0}) <= 4 }

func readText(path string, r io.Reader, class envelope.Class) (Text, error) {
	raw, err := io.ReadAll(io.LimitReader(decoded(r), scoring.MaxBytes+1))
	switch {
	case err != nil:
	case len(raw) > scoring.MaxBytes && isText(raw):
		err = errTooLarge
	case len(raw) > scoring.MaxBytes:
		err = fmt.Errorf("%w: it is over the limit of %d MiB", ErrNotText, scoring.MaxBytes>>20)
	case document.Is(string(raw)):
		if file := document.Read(path, "", raw); file.Text == "" && file.Unread != "" {
			err = fmt.Errorf("%w: %s", ErrNotText, file.Unread)
		}
	case !isText(raw):
		err = fmt.Errorf("%w: it is not a text file", ErrNotText)
	}
	if err != nil {
		return Text{}, fmt.Errorf("%s: %w", path, err)
	}
	text := kinds[strings.ToLower(filepath.Ext(path))]
	text.Place, text.Content, text.SourceClass = path, new(string(raw)), cmp.Or(class, text.SourceClass, envelope.Unknown)
	text.ID, err = json.Marshal(path)
	return text, err
}
