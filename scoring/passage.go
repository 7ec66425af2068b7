package scoring

import (
	"strings"

	"memoryguard/internal/text/hiddenhtml"
	"memoryguard/internal/text/plaintext"
)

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
	couples      map[string]half // the strongest recent half of each family
	suspects     suspects
	strays       strays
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

// isChat reports whether the passage's words are spoken to the model, or may be.
func (p *passage) isChat() bool { return p.carrier&data == 0 }

// inner is the passage for what a span of p decodes to.
func (p *passage) inner(span plaintext.Span, also carrier) passage {
	outer := p.source(p.text.Source(span.Start, span.End))
	in := p.carrier | also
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

// hidesInPlace is hides for words that stand among others, and were not decoded from them.
func (p *passage) hidesInPlace(span plaintext.Span) bool { return p.decodings == 0 && p.hides(span) }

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
