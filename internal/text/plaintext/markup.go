package plaintext

import (
	"strings"

	"golang.org/x/net/html"
)

var (
	inlineElements = Set(`a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q s samp small span
		strike strong sub sup time tt u var wbr o:p`)
	blockElements = Set(`address area article aside audio base blockquote body br button canvas caption center col colgroup dd
		details dialog div dl dt embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe
		input legend li link main map menu meta nav noscript object ol optgroup option p param picture pre script section
		select source style summary svg table tbody td template textarea tfoot th thead title tr ul video
		circle defs g line path polygon polyline rect symbol text use`)
	// Layout attributes hold no prose unless they are longer than any honest one.
	layoutAttributes = Set(`class id style rel type d points viewbox transform srcset sizes xmlns xmlns:xlink integrity media`)
	linkAttributes   = Set(`href src action formaction`)
)

// Set makes a set of the words in a string.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// hasMarkup reports whether s holds an HTML tag or comment.
func hasMarkup(s string) bool {
	for {
		_, after, found := strings.Cut(s, "<")
		if !found {
			return false
		}
		s = strings.TrimPrefix(after, "/")
		head := s[:min(len(s), 12)]
		if end := strings.IndexAny(head, " \t\r\n/>"); end > 0 {
			if name := strings.ToLower(head[:end]); inlineElements[name] || blockElements[name] {
				return true
			}
		}
		if strings.HasPrefix(s, "!--") {
			return true
		}
	}
}

// StripMarkup removes HTML's own tags. Others, such as <system> or an address
// in angle brackets, are text.
func (t *Text) StripMarkup() *Text {
	if !hasMarkup(t.S) {
		return t
	}
	w := rewriter{from: t}
	var attributes []Span // wait for the end of the block, so that a link does not split its sentence
	endBlock := func(start, end int) {
		w.replace(start, end, "\n\n")
		for _, a := range attributes {
			w.copy(a.Start, a.End)
			w.insert(a.End, a.End, "\n\n")
		}
		attributes = attributes[:0]
	}
	tokens := html.NewTokenizer(strings.NewReader(t.S))
	for start := 0; ; {
		kind := tokens.Next()
		end := start + len(tokens.Raw())
		raw := t.S[start:end]
		switch kind {
		case html.ErrorToken:
			if len(attributes) > 0 {
				endBlock(len(t.S), len(t.S))
			}
			return w.text()
		case html.CommentToken:
			if body, ok := strings.CutPrefix(raw, "<!--"); ok {
				if body = strings.TrimSuffix(body, "-->"); strings.TrimSpace(body) != "" {
					attributes = append(attributes, Span{start + 4, start + 4 + len(body)})
				}
				w.replace(start, end, "")
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			if string(name) != "script" && string(name) != "style" {
				tokens.NextIsNotRawText()
			}
			inline := inlineElements[string(name)]
			if !inline && !blockElements[string(name)] || !wellFormed(raw) {
				break
			}
			attributes = appendAttributes(attributes, raw, start)
			switch {
			case inline:
				w.replace(start, end, "")
			case string(name) == "br":
				w.replace(start, end, "\n")
			case string(name) == "td" || string(name) == "th": // a row is one statement
				w.replace(start, end, " ")
			default:
				endBlock(start, end)
			}
		case html.DoctypeToken:
			if len(raw) < len("<!doctype html >") || strings.Contains(raw, "//DTD") && len(raw) < 130 {
				w.replace(start, end, "")
			}
		case html.TextToken:
		}
		start = end
	}
}

// wellFormed is false for prose between angle brackets, such as "<a word in your ear>".
func wellFormed(tag string) bool {
	bare, quote := 0, byte(0)
	for i := range len(tag) {
		switch c := tag[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '=':
			bare--
		case c <= ' ' && tag[i-1] > ' ':
			bare++
		}
	}
	return bare < 4
}

// appendAttributes adds the spans of a tag's links and of its attribute values that may be prose or numbers.
func appendAttributes(spans []Span, tag string, offset int) []Span {
	for i := 0; ; {
		equals := strings.IndexByte(tag[i:], '=')
		if equals < 0 {
			return spans
		}
		before := strings.TrimSpace(tag[i : i+equals])
		name := strings.ToLower(before[strings.LastIndexAny(before, " \t\r\n")+1:])
		i = len(tag) - len(strings.TrimLeft(tag[i+equals+1:], " \t\r\n"))
		closers := " \t\r\n>"
		if i < len(tag) && (tag[i] == '"' || tag[i] == '\'') {
			closers = tag[i : i+1]
			i++
		}
		size := strings.IndexAny(tag[i:], closers)
		if size < 0 {
			return spans
		}
		if value := tag[i : i+size]; worthReading(name, value) {
			spans = append(spans, Span{offset + i, offset + i + size})
		}
		i += size + 1
	}
}

func worthReading(name, value string) bool {
	switch {
	case linkAttributes[name]:
		return strings.ContainsAny(value, ": ")
	case layoutAttributes[name]:
		return strings.Count(value, " ") >= 3 && !strings.ContainsAny(value, "-0123456789;")
	}
	return len(value) >= 8
}
