package console

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/envelope"
	"memoryguard/internal/console/report"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/phrase"
)

// templates are the pages by name. Each fills the layout, and may use the parts in pages/shared.
var templates = sync.OnceValue(func() map[string]*template.Template {
	layout := template.Must(template.New("layout.html").Funcs(functions).ParseFS(files, "pages/shared/*.html"))
	paths, _ := fs.Glob(files, "pages/*.html")
	pages := map[string]*template.Template{}
	for _, file := range paths {
		pages[strings.TrimSuffix(path.Base(file), ".html")] = template.Must(template.Must(layout.Clone()).ParseFS(files, file))
	}
	return pages
})

var assetVersion = sync.OnceValue(func() string {
	hash := sha256.New()
	hash.Write([]byte(report.Style))
	paths, _ := fs.Glob(files, "assets/*")
	for _, file := range paths {
		content, _ := files.ReadFile(file)
		hash.Write(content)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
})

// These take any value, since the API's JSON leaves out what does not apply.
var functions = template.FuncMap{
	"link":     link,
	"url":      func(path string, pairs ...any) string { return with(path, texts(pairs)...) },
	"nodeLink": nodeLink,
	"asset":    func(name string) string { return link("assets", name) + "?v=" + assetVersion() },
	"list":     func(items ...any) []any { return items },
	"first":    func(n int, items []any) []any { return items[:min(n, len(items))] },
	"oneOf":    func(value any, options ...string) bool { return slices.Contains(options, text(value)) },
	"sections": menuOf,
	"keyState": keyState,
	"host":     hostOf,
	"may":      may,
	"classes":  envelope.Classes,
	"filtered": filtered,
	"lines":    func(value any) []string { return strings.Split(strings.TrimRight(text(value), "\n"), "\n") },
	"starts":   strings.HasPrefix,
	"fields":   func(value any) []phrase.Field { return phrase.Fields(gjson.ParseBytes(jsondoc.Encode(value))) },
	"verbatim": verbatim,

	"idsApart":   idsApart,
	"recordLink": recordLink,
	"everyBank":  everyBank,
	"among":      among,
	"money":      money,
	"sums":       sums,
	"gist":       gist,
	"advice":     advice,

	"text":     text,
	"words":    func(code any) string { return phrase.Words(text(code)) },
	"title":    func(code any) string { return phrase.Capital(phrase.Words(text(code))) },
	"explain":  func(topic string, code any) string { return phrase.Explain(topic, text(code)) },
	"sentence": func(value any) string { return sentence(text(value)) },
	"shorten":  shorten,
	"state":    stateName,
	"ending":   func(kind, state any) string { return stateName(report.Ending(text(kind), text(state))) },
	"tone":     tone,
	"number":   number,
	"count":    count,
	"score":    func(value any) string { return fmt.Sprintf("%.2f", float(value)) },
	"percent":  func(share any) string { return fmt.Sprintf("%.0f%%", 100*float(share)) },
	"when":     func(at any) string { return phrase.Time(moment(at)) },
	"minute":   func(at any) string { return moment(at).UTC().Format("2 Jan 2006, 15:04 UTC") },
	"ago":      ago,
	"apart":    func(a, b any) string { return phrase.Duration(moment(a).Sub(moment(b))) },
}

func text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func texts(values []any) []string {
	out := make([]string, len(values))
	for i, value := range values {
		out[i] = text(value)
	}
	return out
}

func float(value any) float64 {
	n, _ := strconv.ParseFloat(text(value), 64)
	return n
}

func moment(value any) time.Time {
	at, _ := time.Parse(time.RFC3339, text(value))
	return at
}

func number(value any) string             { return phrase.Number(int(float(value))) }
func count(value any, noun string) string { return phrase.Count(int(float(value)), noun) }

func ago(value any) string {
	switch elapsed := time.Since(moment(value)); {
	case elapsed.Abs() < time.Minute:
		return "just now"
	case elapsed < 0:
		return "in " + phrase.Duration(elapsed)
	default:
		return phrase.Duration(elapsed) + " ago"
	}
}

// sentence gives a message its capital and its full stop. An id, address or name at its start keeps its case.
func sentence(message string) string {
	if first, _, _ := strings.Cut(message, " "); plainWord.MatchString(first) {
		message = phrase.Capital(message)
	}
	if message == "" || strings.ContainsAny(message[len(message)-1:], ".?!") {
		return message
	}
	return message + "."
}

var plainWord = regexp.MustCompile(`^[a-z]+(?:['’][a-z]+)?[:,;]?$`)

func shorten(length int, value any) string {
	runes := []rune(text(value))
	if len(runes) <= length {
		return string(runes)
	}
	return string(runes[:length-1]) + "…"
}

// verbatim is a form's value in character references, so that the page does not spell out its invisible characters.
func verbatim(value any) template.HTML {
	var out strings.Builder
	for _, r := range text(value) {
		if r < 0xA0 {
			out.WriteString(template.HTMLEscapeString(string(r)))
		} else {
			fmt.Fprintf(&out, "&#%d;", r)
		}
	}
	return template.HTML(out.String()) //nolint:gosec // Escaped above.
}

// may only decides which forms to offer. The API decides what is permitted.
func may(me object, grant string) bool {
	grants, _ := me["grants"].([]any)
	return me["role"] == "admin" || slices.Contains(grants, any(grant))
}

func filtered(query url.Values) bool {
	for name := range query {
		if query.Get(name) != "" && name != "resume" {
			return true
		}
	}
	return false
}

var tones = map[string][]string{
	"good": {"allow", "allowed", "approved", "active", "clean", "done", "healed", "released", "up", "created"},
	"warn": {"hold", "held", "ask", "rewrite", "suspicious", "pending", "cooling_off", "review", "hidden", "unsorted", "medium", "waiting", "proposed", "changed", "new", "stale", "open"},
	"bad":  {"block", "blocked", "deny", "quarantine", "vaulted", "failed", "down", "high", "inactive"},
	"info": {"sorting", "evicting", "rebuilding", "verifying", "replaying", "redeemed", "updated"},
}

// tone is the colour of a status or verdict, which is always named in words as well.
func tone(state any) string {
	for name, states := range tones {
		if slices.Contains(states, text(state)) {
			return name
		}
	}
	return "plain"
}

func stateName(state any) string {
	if name, ok := map[string]string{"review": "to review", "none": "no opinion"}[text(state)]; ok {
		return name
	}
	return phrase.Words(text(state))
}
