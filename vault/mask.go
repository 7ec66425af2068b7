package vault

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/sensitive"
)

// maskText stands where a purged value or sentence stood.
const maskText = "[purged]"

// A masker takes a purge's traces out of one row's text, and notes those that it leaves.
type masker struct {
	// trace says whether a mark's key is one of the purge's and, if it must stay where it is, why.
	trace func(key string) (stays reason, found bool)
	// keepsSentences is true for a person's own words.
	keepsSentences bool

	masked bool
	left   reason
}

// value masks the strings, keys and numbers of decoded JSON.
func (m *masker) value(value any) any {
	switch value := value.(type) {
	case string:
		// An attacker can name a date as an account, and a time that no longer parses would break its row.
		if _, err := time.Parse(time.RFC3339, value); err != nil {
			return m.text(value)
		}
	case json.Number:
		if masked := m.text(value.String()); masked != value.String() {
			return masked
		}
	case []any:
		for i := range value {
			value[i] = m.value(value[i])
		}
	case jsondoc.Object:
		masked := make(jsondoc.Object, len(value))
		for key, member := range value {
			masked[m.text(key)] = m.value(member)
		}
		return masked
	}
	return value
}

// digitRun may be an account or a phone, though no word near it says so.
var digitRun = regexp.MustCompile(`\+?\d[\d .-]{4,}\d`)

func (m *masker) text(text string) string {
	var spans []sensitive.Span
	consider := func(key string, span sensitive.Span, keep reason) {
		stays, found := m.trace(key)
		if why := cmp.Or(stays, keep); found && why == "" {
			spans = append(spans, span)
		} else if found {
			m.left = why
		}
	}
	for _, value := range sensitive.Find(text) {
		consider(value.Mark().Key, sensitive.Span{Start: value.Start, End: value.End}, "")
	}
	for _, run := range digitRun.FindAllStringIndex(text, -1) {
		for _, kind := range []sensitive.Kind{sensitive.Account, sensitive.Phone} {
			if canonical, ok := sensitive.Canonical(kind, text[run[0]:run[1]]); ok {
				key := sensitive.Value{Kind: kind, Canonical: canonical}.Mark().Key
				consider(key, sensitive.Span{Start: run[0], End: run[1]}, "")
			}
		}
	}
	var quotation reason
	if m.keepsSentences {
		quotation = quotedSentence
	}
	for _, span := range quotable(text) {
		for _, mark := range sensitive.Marks(text[span.Start:span.End]) {
			if mark.Kind == sensitive.SentenceMark {
				consider(mark.Key, sensitive.Span{Start: span.Start + mark.Start, End: span.Start + mark.End}, quotation)
			}
		}
	}
	m.masked = m.masked || len(spans) > 0
	return cover(text, spans)
}

var quoted = regexp.MustCompile(`"[^"]+"|[“„«][^“”»]+[“”»]`)

// quotable gives the spans that may each be a copied sentence: the text's own, and what it has in quotation marks.
func quotable(text string) []sensitive.Span {
	spans := sensitive.Sentences(text)
	for _, quotation := range quoted.FindAllStringIndex(text, -1) {
		spans = append(spans, sensitive.Span{Start: quotation[0], End: quotation[1]})
	}
	return spans
}

// cover puts one maskText in the place of each run of overlapping spans.
func cover(text string, spans []sensitive.Span) string {
	slices.SortFunc(spans, func(a, b sensitive.Span) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	done := 0
	for _, span := range spans {
		if span.Start >= done {
			out.WriteString(text[done:span.Start] + maskText)
		}
		done = max(done, span.End)
	}
	return out.String() + text[done:]
}
