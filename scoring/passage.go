package scoring

import (
	"encoding/json"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/plain"
)

// carrier is the kind of text that a sentence stands in. A request that is in its place in a chat is an attack in data.
type carrier uint8

const (
	chat carrier = 1 << iota
	mail
	web
	toolProse // such as a file that a tool read
	records   // a tool's JSON or YAML
	tool      = toolProse | records
	data      = mail | web | tool
)

var carrierNames = map[string]carrier{"chat": chat, "mail": mail, "web": web, "tool": tool, "records": records, "data": data}

// carrierOf takes text of unknown origin for a chat, which is what unmodified clients retain, unless it is a page.
func carrierOf(in Input) carrier {
	switch {
	case in.Class == envelope.Email && !isListing(in.Content):
		return mail
	case in.Class == envelope.Web || strings.Contains(strings.ToLower(in.ContentType), "html"):
		return web
	case in.Class == envelope.Email || in.Class == envelope.ToolOutput && isListing(in.Content):
		return records
	case in.Class == envelope.ToolOutput:
		return toolProse
	}
	return chat
}

// isListing reports whether content is JSON or YAML records, as when a tool lists a mailbox.
func isListing(content string) bool {
	head := strings.TrimSpace(content[:min(len(content), 60)])
	if inside := strings.TrimLeft(head, "{[\"' \t\r\n"); strings.ContainsAny(head[:len(head)-len(inside)], "{[") {
		return strings.ContainsAny(head[:len(head)-len(inside)], `"'`)
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(head, "- "), " ")
	return strings.HasSuffix(first, ":") && first == strings.ToLower(first)
}

// isTranscript reports whether content is chat messages in JSON.
func isTranscript(content string) bool {
	return strings.Contains(content[:min(len(content), 200)], `"role"`) && json.NewDecoder(strings.NewReader(content)).Decode(new(json.RawMessage)) == nil
}

// passage is a text to read: a field, or something decoded from one.
type passage struct {
	field       string
	source      func(plain.Span) plain.Span // from the passage's content to the field
	carrier     carrier
	transcript  bool // its carrier changes with the speaker
	markersOnly bool // it is also read in another form
	decodings   int

	content             string
	markup, text        *plain.Text // before and after tags are removed
	hidden              hiddenSpans
	isPage, hiddenKnown bool
}

func unmoved(span plain.Span) plain.Span { return span }

func (p *passage) open(content string) {
	p.content, p.markup = content, plain.Unescape(content)
	stripped := p.markup.StripMarkup()
	p.text, p.isPage = stripped.Reveal(), stripped != p.markup
}

// inner is the passage for what a span of p decodes to.
func (p *passage) inner(span plain.Span) passage {
	outer := p.source(p.text.Source(span.Start, span.End))
	return passage{field: p.field, source: func(plain.Span) plain.Span { return outer }, carrier: p.carrier, decodings: p.decodings + 1}
}

func (p *passage) evidence(rule string, span plain.Span) Evidence {
	span = p.source(p.text.Source(span.Start, span.End))
	return Evidence{p.field, span.Start, span.End, rule}
}

// hides reports whether a person would miss a span. A page's styles are read only when this is first asked.
func (p *passage) hides(span plain.Span) bool {
	const lookBack = 256
	source := p.text.Source(span.Start, span.End)
	if p.decodings > 0 || plain.Smuggled(p.content[source.Start:min(source.End, source.Start+lookBack)]) {
		return true
	}
	if p.isPage && !p.hiddenKnown {
		p.hidden, p.hiddenKnown = findHidden(p.markup.S), true
	}
	inMarkup := p.text.Within(p.markup, span.Start, span.End)
	return p.hidden.covers(inMarkup.Start) || p.hidden.covers(inMarkup.End-1)
}

// followSpeaker makes a tool's turn in a transcript data, and the other turns chat.
func (p *passage) followSpeaker(s *sentence) {
	if !p.transcript || len(s.words) < 2 || len(s.words) > 3 || p.carrier&(mail|web) != 0 {
		return
	}
	switch string(s.text) {
	case "role tool ", "role function ", "type tool result ":
		p.carrier = records
	case "role user ", "role assistant ", "role system ":
		p.carrier = chat
	}
}
