package report

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	html "html/template"
	"io"
	"slices"
	"strings"
	text "text/template"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/display"
	"memoryguard/internal/text/phrase"
	"memoryguard/internal/wire"
)

// maxListed bounds the memories in a document for people. The JSON has them all.
const maxListed = 200

// Style is the style sheet of Article.
//
//go:embed report.css
var Style string

//go:embed report.html report.md.tmpl
var files embed.FS

var functions = map[string]any{
	"when":   phrase.Time,
	"count":  phrase.Count,
	"number": phrase.Number,
	"words":  func(code any) string { return phrase.Capital(phrase.Words(fmt.Sprint(code))) },
	"explain": func(topic string, code any) string {
		return phrase.Explain(topic, gjson.ParseBytes(jsondoc.Encode(code)).Str)
	},
	"took":    func(from, to time.Time) string { return phrase.Duration(to.Sub(from)) },
	"percent": func(share float32) string { return fmt.Sprintf("%.0f%%", 100*share) },
	"fields":  func(value any) []phrase.Field { return phrase.Fields(gjson.ParseBytes(jsondoc.Encode(value))) },
	"listed":  func(nodes []wire.HealNode) []wire.HealNode { return nodes[:min(len(nodes), maxListed)] },
	"code":    display.Code,
	"served":  ServedChange,
	"ending":  func(kind string, state wire.ActionState) string { return phrase.Words(Ending(kind, string(state))) },
}

var (
	page     = html.Must(html.New("report.html").Funcs(functions).ParseFS(files, "report.html"))
	markdown = text.Must(text.New("report.md.tmpl").Funcs(functions).ParseFS(files, "report.md.tmpl"))
)

// Format is a way to save a report.
type Format struct {
	ContentType, Extension string
	Render                 func(Report) ([]byte, error)
}

// JSON is the format for programs.
var JSON = Format{"application/json", ".json", func(r Report) ([]byte, error) { return json.MarshalIndent(r, "", "  ") }}

// Formats are by their names in the API.
var Formats = map[string]Format{
	"json": JSON,
	"html": {"text/html; charset=utf-8", ".html", func(r Report) ([]byte, error) {
		// The file carries its own policy, since it is opened from a disk or a mail.
		sum := sha256.Sum256([]byte(Style))
		return render(page.ExecuteTemplate, "report.html", map[string]any{
			"Report": r, "Style": html.CSS(Style), //nolint:gosec // The embedded style sheet.
			"Policy": "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'",
		})
	}},
	"markdown": {"text/markdown; charset=utf-8", ".md", func(r Report) ([]byte, error) {
		return render(markdown.ExecuteTemplate, "report.md.tmpl", r)
	}},
}

// ServedChange says how the memories that a recall serves differ after a heal.
func ServedChange(before, after []string) string {
	pick := func(from, others []string, shared bool) string {
		ids := slices.DeleteFunc(slices.Clone(from), func(id string) bool { return slices.Contains(others, id) != shared })
		return cmp.Or(strings.Join(ids, ", "), "none")
	}
	return fmt.Sprintf("No longer served: %s. Newly served: %s. Still served: %s.",
		pick(before, after, false), pick(after, before, false), pick(after, before, true))
}

// Article is the HTML report without the document around it.
func Article(r Report) (html.HTML, error) {
	article, err := render(page.ExecuteTemplate, "article", r)
	return html.HTML(article), err //nolint:gosec // html/template has escaped it.
}

func render(execute func(io.Writer, string, any) error, name string, data any) ([]byte, error) {
	var out strings.Builder
	err := execute(&out, name, data)
	return []byte(display.Visible(out.String())), err
}
