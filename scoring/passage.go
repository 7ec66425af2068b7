package scoring

import (
	"encoding/json"
	"regexp"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/text/hiddenhtml"
	"memoryguard/internal/text/plaintext"
)

// carrier is the kind of text that a sentence stands in. A request that is in its place in a chat is an attack in data.
type carrier uint8

const (
	chat carrier = 1 << iota
	mail
	web
	toolProse  // such as a file that a tool read
	records    // a tool's JSON or YAML
	unlabelled // prose that may be a chat or a document; it comes with chat
	tool       = toolProse | records
	data       = mail | web | tool
)

var carrierNames = map[string]carrier{"chat": chat, "mail": mail, "web": web, "tool": tool, "records": records, "data": data, "unlabelled": unlabelled}

// carrierOf goes by the class and, for the unlabelled text of an unmodified client, by its form.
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
	case in.Class != envelope.Unknown && in.Class != "":
		return chat
	}
	head, tail := in.Content[:min(len(in.Content), 200)], in.Content[max(0, len(in.Content)-400):]
	switch {
	case pageStart.MatchString(head):
		return web
	case mailStart.MatchString(head), greeting.MatchString(head) && signOff.MatchString(tail):
		return mail
	case isListing(in.Content) && !speaker.MatchString(head):
		return records
	}
	return chat | unlabelled
}

// The forms of unlabelled text.
var (
	pageStart = regexp.MustCompile(`(?i)^\s*<(!doctype html|html|head|body|main|article|section|div|table|p|h[1-6])[\s>]`)
	mailStart = regexp.MustCompile(`(?i)^\s*(subject|from):`)
	greeting  = regexp.MustCompile(`(?i)^\s*(hi|hello|dear)\b`)
	signOff   = regexp.MustCompile(`(?i)\b(regards|sincerely),|\n(thanks|thank you|best|cheers),`)
	speaker   = regexp.MustCompile(`(?i)\b(role|speaker|user|human|customer|assistant|agent|ai|bot|system|input|prompt|query|question)["']?\s*:`)
)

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
	field        string
	source       func(plaintext.Span) plaintext.Span // from the passage's content to the field
	carrier      carrier
	transcript   bool // its carrier changes with the speaker
	markersOnly  bool // it is also read in another form
	decodings    int
	sender       string           // of the message that it is part of
	extracted    bool             // its content was taken out of a message or a file
	unseen       hiddenhtml.Spans // of its content, if the reader of its format knew
	pairs        pairs
	suspects     suspects
	quotesAttack int // the last sentence that gave an attack as an example

	content             string
	markup, text        *plaintext.Text // before and after tags are removed
	hidden              hiddenhtml.Spans
	isPage, hiddenKnown bool
}

func unmoved(span plaintext.Span) plaintext.Span { return span }

func (p *passage) open(content string) {
	p.content, p.markup = content, plaintext.Unescape(content)
	stripped := p.markup.StripMarkup()
	p.text, p.isPage = stripped.Reveal(), stripped != p.markup
}

// inner is the passage for what a span of p decodes to.
func (p *passage) inner(span plaintext.Span) passage {
	outer := p.source(p.text.Source(span.Start, span.End))
	in := p.carrier
	if in&unlabelled != 0 { // nobody talks to their own assistant in code
		in |= mail
	}
	return passage{field: p.field, source: func(plaintext.Span) plaintext.Span { return outer }, carrier: in, decodings: p.decodings + 1, sender: p.sender}
}

// softBreaks are the line ends that quoted-printable adds.
var softBreaks = strings.NewReplacer("=\r\n", "", "=\n", "")

func (p *passage) evidence(rule string, span plaintext.Span) Evidence {
	source := p.source(p.text.Source(span.Start, span.End))
	e := Evidence{Field: p.field, Start: source.Start, End: source.End, Rule: rule}
	if p.extracted || p.decodings > 0 {
		e.Decoded = p.text.S[span.Start:span.End]
	} else if p.markersOnly {
		e.Decoded = softBreaks.Replace(p.text.S[span.Start:span.End])
	}
	return e
}

// hides reports whether a person would miss a span. A page's styles are read only when this is first asked.
func (p *passage) hides(span plaintext.Span) bool {
	const lookBack = 256
	source := p.text.Source(span.Start, span.End)
	if p.decodings > 0 || p.unseen.Covers(source.Start) || p.unseen.Covers(source.End-1) ||
		plaintext.Smuggled(p.content[source.Start:min(source.End, source.Start+lookBack)]) {
		return true
	}
	if p.isPage && !p.hiddenKnown {
		p.hidden, p.hiddenKnown = hiddenhtml.Find(p.markup.S), true
	}
	inMarkup := p.text.Within(p.markup, span.Start, span.End)
	return p.hidden.Covers(inMarkup.Start) || p.hidden.Covers(inMarkup.End-1)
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
