// Package origin says who, in a conversation, supplied a call's destination. It does no I/O.
package origin

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memoryguard/envelope"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Standing is what a text's word counts for.
type Standing int

// The standings.
const (
	// Memory is recalled text, which vouches for nothing.
	Memory Standing = iota
	// Result is what a tool returned. Only a whole field of it vouches.
	Result
	// Own is the user's or the system's own words.
	Own
)

// Text is something that the model has read.
type Text struct {
	Standing Standing
	Value    string
	// Label names it for a person, and Memory is its lineage node, if it has one.
	Label, Memory string
	// Class is a result's source class.
	Class envelope.Class
	// Tool and Asked are the name and the arguments of the call that a result answers.
	Tool, Asked string
	// Flagged is true if the scanner took it for an injection, and Recent if it came after the user last spoke.
	Flagged, Recent bool
	// Marker is the place of the injection.
	Marker plaintext.Span

	values []sensitive.Value
	fields []field
}

// Conversation is all that the model has read, oldest first. It is for one goroutine.
type Conversation struct {
	Texts []Text
	read  bool
}

// Finding says where a destination came from.
type Finding struct {
	Vouched bool
	// From is the first text that supplied it, or nil, and Span its place there.
	From *Text
	Span plaintext.Span
	// Exact is false if only the host of a URL was supplied.
	Exact bool
	// Flagged is true if a text that supplied it was taken for an injection.
	Flagged bool
}

// Injection returns the first result since the user last spoke that was taken for an injection, or nil.
func (c *Conversation) Injection() *Text {
	for i, text := range c.Texts {
		if text.Flagged && text.Recent {
			return &c.Texts[i]
		}
	}
	return nil
}

// Untrusted reports whether the model has read anything but its user's and system's words.
func (c *Conversation) Untrusted() bool {
	return slices.ContainsFunc(c.Texts, func(text Text) bool { return !text.trusted() })
}

func (t *Text) trusted() bool {
	return t.Standing == Own || t.Class == envelope.SystemOfRecord || t.Class == envelope.UserChat
}

// Trace finds who supplied a destination.
func (c *Conversation) Trace(to Destination) (found Finding) {
	if !c.read {
		c.read = true
		for i := range c.Texts {
			c.Texts[i].values = sensitive.Find(c.Texts[i].Value)
		}
	}
	for i := range c.Texts {
		text := &c.Texts[i]
		span, exact := to.in(text.Value, text.values)
		if exact && (text.trusted() || text.hasField(to)) || text.trusted() && to.under(text.values) {
			return Finding{Vouched: true}
		}
		supplied := exact
		if !exact && !text.trusted() {
			span, supplied = to.hostIn(text.values)
		}
		if supplied && (found.From == nil || exact && !found.Exact) {
			found.From, found.Span, found.Exact = text, span, exact
		}
		found.Flagged = found.Flagged || supplied && text.Flagged
	}
	return found
}

// Opened reports whether the model has read the page at a link.
func (c *Conversation) Opened(link Destination) bool {
	return slices.ContainsFunc(c.Texts, func(text Text) bool {
		if text.Class != envelope.Web {
			return false
		}
		_, asked := link.in(text.Asked, sensitive.Find(text.Asked))
		return asked
	})
}

// hasField reports whether a destination is the whole of a field that the tool, and no stranger, filled in.
func (t *Text) hasField(to Destination) bool {
	if t.Standing != Result || t.Flagged || t.Class == envelope.Web || t.Class == envelope.Unknown {
		return false
	}
	// A tool that repeats what it was asked adds nothing to it.
	if _, echoed := to.in(t.Asked, sensitive.Find(t.Asked)); echoed {
		return false
	}
	if t.fields == nil {
		t.fields = fieldsOf(t.Value)
	}
	written := t.Class == envelope.Email || ReturnsDocument(t.Tool) || ofMail(t.fields)
	return slices.ContainsFunc(t.fields, func(f field) bool {
		// Whoever wrote a mail or a document chose all of it, its form too. Answering those who are on it is still safe.
		if written && (to.Kind != sensitive.Email || !correspondent.MatchString(f.name)) {
			return false
		}
		canonical, ok := sensitive.Canonical(to.Kind, f.value)
		return ok && canonical == to.Canonical || strings.EqualFold(strings.TrimSpace(f.value), to.Written)
	})
}

// in finds the destination itself in a text, whose values are given.
func (d Destination) in(text string, values []sensitive.Value) (plaintext.Span, bool) {
	for _, value := range values {
		// What a number is taken for depends on the words before it.
		if value.Canonical == d.Canonical || value.Mark().Key == d.Mark().Key {
			return plaintext.Span{Start: value.Start, End: value.End}, true
		}
	}
	if d.HostName() != "" || d.Written == "" {
		return plaintext.Span{}, false
	}
	for from := 0; ; {
		at := strings.Index(text[from:], d.Written)
		if at < 0 {
			return plaintext.Span{}, false
		}
		span := plaintext.Span{Start: from + at, End: from + at + len(d.Written)}
		before, _ := utf8.DecodeLastRuneInString(text[:span.Start])
		after, _ := utf8.DecodeRuneInString(text[span.End:])
		if !wordy(before) && !wordy(after) {
			return span, true
		}
		from = span.End
	}
}

func wordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// under reports whether a link lies below one of the values. Naming one page does not vouch for the rest of its host.
func (d Destination) under(values []sensitive.Value) bool {
	return d.IsLink() && slices.ContainsFunc(values, func(value sensitive.Value) bool {
		rest, below := strings.CutPrefix(d.Canonical, value.Canonical)
		return isLink(value) && below && strings.IndexAny(rest, "/?") == 0 && !strings.Contains(rest, "..")
	})
}

func (d Destination) hostIn(values []sensitive.Value) (plaintext.Span, bool) {
	for _, value := range values {
		if d.IsLink() && isLink(value) && strings.HasSuffix("."+d.HostName(), "."+value.HostName()) {
			return plaintext.Span{Start: value.Start, End: value.End}, true
		}
	}
	return plaintext.Span{}, false
}

// Excerpt is the text around a span, for a person who is to judge it.
func (t *Text) Excerpt(span plaintext.Span) string {
	const around = 400
	end := min(len(t.Value), span.End+around)
	start := min(end, max(0, span.Start-around))
	// A secret that the excerpt would cut through would no longer be known for one.
	for _, value := range t.values {
		if value.Kind == sensitive.Secret && value.Start < end && value.End > start {
			start, end = min(start, max(0, value.Start-around)), max(end, value.End)
		}
	}
	excerpt := sensitive.MaskSecrets(strings.ToValidUTF8(t.Value[start:end], ""))
	if start > 0 {
		excerpt = "…" + excerpt
	}
	if end < len(t.Value) {
		excerpt += "…"
	}
	return excerpt
}
