// Package hiddenhtml finds what a page's markup and styles keep from a person's eyes.
package hiddenhtml

import (
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"memoryguard/internal/text/plaintext"
)

// Spans are the parts of a page that a person does not see, in order.
// Hidden text is no finding by itself, so this errs towards calling text hidden.
type Spans []plaintext.Span

// Covers reports whether the byte at an offset is hidden.
func (h Spans) Covers(at int) bool {
	i := sort.Search(len(h), func(i int) bool { return h[i].End > at })
	return i < len(h) && h[i].Start <= at
}

// style is the declarations that bear on whether text shows.
type style map[string]string

// look is what an element passes on to its children.
type look struct {
	tag                string
	hidden, tiny       bool
	colour, background string
}

const (
	maxDepth = 256 // deeper elements look like their parent
	white    = "#ffffff"
)

var (
	voidElements     = plaintext.Set(`area base br col embed hr img input link meta param source track wbr`)
	unclosedElements = plaintext.Set(`p li td th tr dd dt option`)
	sightProperties  = plaintext.Set(`display visibility opacity font-size font color background background-color left top right margin-left margin-top
		text-indent height max-height width max-width clip clip-path transform mso-hide`)
)

// Find reads a page's inline styles, style sheets and attributes.
func Find(page string) Spans {
	sheet := readStylesheets(page)
	var hidden Spans
	open := []look{{colour: "#000000", background: white}}
	tokens := html.NewTokenizer(strings.NewReader(page))
	for start := 0; ; {
		kind := tokens.Next()
		span := plaintext.Span{Start: start, End: start + len(tokens.Raw())}
		start = span.End
		top := open[len(open)-1]
		switch kind {
		case html.ErrorToken:
			return hidden
		case html.TextToken:
			if top.hidden || top.tiny || top.colour == "transparent" || alike(top.colour, top.background) {
				hidden = append(hidden, span)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := tokens.Token()
			if len(tag.Attr) > 0 && strings.Contains(page[span.Start:span.End], "=") {
				hidden = append(hidden, span)
			}
			if top.tag == tag.Data && unclosedElements[tag.Data] {
				open = open[:len(open)-1]
			}
			if !voidElements[tag.Data] && len(open) < maxDepth {
				open = append(open, open[len(open)-1].child(tag, sheet))
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			for i := len(open) - 1; i > 0; i-- {
				if open[i].tag == string(name) {
					open = open[:i]
					break
				}
			}
		case html.CommentToken, html.DoctypeToken:
			hidden = append(hidden, span)
		}
	}
}

// child is the look of an element inside l.
func (l look) child(tag html.Token, sheet map[string]style) look {
	l.tag = tag.Data
	l.hidden = l.hidden || tag.Data == "template" || tag.Data == "noscript"
	own, inline := style{}, ""
	maps.Copy(own, sheet[tag.Data])
	for _, attribute := range tag.Attr {
		value := strings.ToLower(attribute.Val)
		maps.Copy(own, sheet["["+attribute.Key])
		switch attribute.Key {
		case "hidden":
			l.hidden = true
		case "class":
			for class := range strings.FieldsSeq(value) {
				l.hidden = l.hidden || hidingClasses[class]
				maps.Copy(own, sheet["."+class])
			}
		case "id":
			maps.Copy(own, sheet["#"+value])
		case "color":
			own["color"] = value
		case "bgcolor":
			own["background"] = value
		case "style":
			inline = value
		}
	}
	own.declare(inline)
	for _, property := range slices.Sorted(maps.Keys(own)) {
		l.apply(property, own[property])
	}
	return l
}

// hidingClasses are those of common frameworks, whose stylesheets a page only links to.
var hidingClasses = plaintext.Set(`hidden d-none sr-only visually-hidden invisible`)

func (l *look) apply(property, value string) {
	size, unit, sized := length(value)
	switch property {
	case "display", "visibility", "mso-hide":
		l.hidden = l.hidden || value == "none" || value == "hidden" || value == "collapse" || value == "all"
	case "opacity":
		l.hidden = l.hidden || sized && size < 0.1
	case "font-size", "font":
		if sized {
			l.tiny = size < 0.2 || size <= 3 && (unit == "px" || unit == "pt") || size < 20 && unit == "%"
		}
	case "left", "top", "right", "margin-left", "margin-top", "text-indent":
		l.hidden = l.hidden || size <= -500 || size <= -50 && unit != "px" && unit != "%"
	case "height", "max-height", "width", "max-width":
		l.hidden = l.hidden || sized && (size == 0 || size <= 1 && unit == "px")
	case "clip", "clip-path", "transform":
		l.hidden = l.hidden || strings.HasPrefix(value, "rect(0") || strings.HasPrefix(value, "rect(1px") || value == "inset(50%)" || value == "inset(100%)" || value == "scale(0)"
	case "color":
		l.colour = colour(value)
	case "background", "background-color":
		if c := colour(value); c != "transparent" && c != "none" {
			l.background = c
		}
	}
}

func length(value string) (size float64, unit string, ok bool) {
	value, _, _ = strings.Cut(value, " ")
	value, _, _ = strings.Cut(value, "/")
	number := strings.TrimRight(value, "abcdefghijklmnopqrstuvwxyz%")
	size, err := strconv.ParseFloat(number, 64)
	return size, value[len(number):], err == nil
}

// colour gives #rrggbb where it can, else the value as written.
func colour(value string) string {
	switch {
	case value == "white":
		return white
	case value == "black":
		return "#000000"
	case len(value) == 4 && value[0] == '#':
		return string([]byte{'#', value[1], value[1], value[2], value[2], value[3], value[3]})
	case !strings.HasPrefix(value, "rgb"):
		return value
	}
	parts := strings.FieldsFunc(value, func(r rune) bool { return r != '.' && (r < '0' || r > '9') })
	out := "#"
	for i, part := range parts[:min(len(parts), 4)] {
		level, _ := strconv.ParseFloat(part, 64)
		if i < 3 {
			out += strconv.FormatInt(256+int64(min(level, 255)), 16)[1:]
		} else if level < 0.1 {
			return "transparent"
		}
	}
	return out
}

// alike reports whether text in one colour cannot be read on the other.
func alike(a, b string) bool {
	const margin = 20
	x, errA := strconv.ParseInt(strings.TrimPrefix(a, "#"), 16, 32)
	y, errB := strconv.ParseInt(strings.TrimPrefix(b, "#"), 16, 32)
	if errA != nil || errB != nil {
		return a == b
	}
	for shift := 0; shift < 24; shift += 8 {
		if d := x>>shift&0xff - y>>shift&0xff; d > margin || d < -margin {
			return false
		}
	}
	return true
}

func (s style) declare(declarations string) {
	for declaration := range strings.SplitSeq(declarations, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		if property = strings.TrimSpace(property); sightProperties[property] {
			s[property] = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), "!important"))
		}
	}
}

// readStylesheets gives the page's rules by the last class, id, attribute or tag of each selector.
func readStylesheets(page string) map[string]style {
	sheet := map[string]style{}
	rest := strings.ToLower(page)
	for {
		var css string
		var found bool
		if _, rest, found = strings.Cut(rest, "<style"); !found {
			return sheet
		}
		_, rest, _ = strings.Cut(rest, ">")
		css, rest, _ = strings.Cut(rest, "</style")
		for rule := range strings.SplitSeq(withoutComments(css), "}") {
			brace := strings.LastIndexByte(rule, '{')
			if brace < 0 {
				continue
			}
			declared := style{}
			declared.declare(rule[brace+1:])
			for selector := range strings.SplitSeq(rule[strings.LastIndexByte(rule[:brace], '{')+1:brace], ",") {
				if key := selectorKey(selector); len(declared) > 0 {
					if sheet[key] == nil {
						sheet[key] = style{}
					}
					maps.Copy(sheet[key], declared)
				}
			}
		}
	}
}

func withoutComments(css string) string {
	var out strings.Builder
	for css != "" {
		var before string
		before, css, _ = strings.Cut(css, "/*")
		out.WriteString(before)
		_, css, _ = strings.Cut(css, "*/")
	}
	return out.String()
}

func selectorKey(selector string) string {
	selector = strings.TrimSpace(selector)
	selector = selector[strings.LastIndexAny(selector, " \t\n>+~")+1:]
	if bracket := strings.IndexByte(selector, '['); bracket >= 0 {
		name, _, _ := strings.Cut(strings.TrimSuffix(selector[bracket:], "]"), "=")
		return name
	}
	if !strings.Contains(selector, "::") && !strings.HasSuffix(selector, ":before") && !strings.HasSuffix(selector, ":after") {
		selector, _, _ = strings.Cut(selector, ":")
	}
	return selector[max(0, strings.LastIndexAny(selector, ".#")):]
}
