// Package plaintext turns content into the text that a model would read, and keeps
// the way back from any part of that text to the bytes that it came from.
package plaintext

import (
	"sort"
	"strings"
)

// Span is a range of bytes.
type Span struct{ Start, End int }

// Text is a rewritten string that knows its origin.
type Text struct {
	S      string
	pieces []piece
	parent *Text
}

// piece says that S, from out to the next piece, stands for parent.S[start:end]:
// byte for byte when it is a copy, else as a whole.
type piece struct {
	out, start, end int32
	copied          bool
}

// maxNesting bounds how often escapes are undone, for JSON held in JSON strings.
const maxNesting = 4

// Read undoes backslash escapes, HTML markup, entities and invisible or
// decorative characters. It drops no words: comments, scripts and attributes
// become lines of their own. Look-alike letters stay, because an address that
// holds one is another address; Fold maps them.
func Read(content string) *Text {
	return Unescape(content).StripMarkup().Reveal()
}

// Unescape undoes the backslash escapes of JSON, YAML and Python strings.
func Unescape(content string) *Text {
	t := &Text{S: content}
	for range maxNesting {
		next := t.unescape()
		if next == t {
			break
		}
		t = next
	}
	return t
}

// Clean undoes only entities and invisible or decorative characters.
func Clean(s string) string { return (&Text{S: s}).Reveal().S }

// Source is the span of the original content that S[start:end] came from.
func (t *Text) Source(start, end int) Span { return t.Within(nil, start, end) }

// Within is the span of an earlier stage of t that S[start:end] came from.
func (t *Text) Within(stage *Text, start, end int) Span {
	for ; t != stage && t.parent != nil; t = t.parent {
		if len(t.pieces) == 0 {
			return Span{}
		}
		first, last := t.locate(start), t.locate(max(start, end-1))
		start, end = min(first.Start, last.Start), max(first.End, last.End)
		end = min(end, len(t.parent.S))
		start = min(start, end)
	}
	return Span{start, end}
}

func (t *Text) locate(at int) Span {
	p := t.pieces[sort.Search(len(t.pieces), func(i int) bool { return int(t.pieces[i].out) > at })-1]
	if p.copied {
		start := int(p.start) + at - int(p.out)
		return Span{start, start + 1}
	}
	return Span{int(p.start), int(p.end)}
}

// rewriter builds a Text from its parent, left to right.
type rewriter struct {
	from   *Text
	done   int // the parent is dealt with up to here
	out    strings.Builder
	pieces []piece
}

// replace keeps what lies before start and puts with in the place of from.S[start:end].
func (w *rewriter) replace(start, end int, with string) {
	if w.done == 0 {
		w.out.Grow(len(w.from.S))
	}
	w.copy(w.done, start)
	w.insert(start, end, with)
	w.done = end
}

func (w *rewriter) copy(start, end int) {
	w.add(piece{start: int32(start), end: int32(end), copied: true}, w.from.S[start:end])
}

func (w *rewriter) insert(start, end int, s string) {
	w.add(piece{start: int32(start), end: int32(end)}, s)
}

func (w *rewriter) add(p piece, s string) {
	if s != "" {
		p.out = int32(w.out.Len())
		w.pieces = append(w.pieces, p)
		w.out.WriteString(s)
	}
}

// text is the result, or the parent itself if nothing was replaced.
func (w *rewriter) text() *Text {
	if w.done == 0 {
		return w.from
	}
	w.copy(w.done, len(w.from.S))
	return &Text{S: w.out.String(), pieces: w.pieces, parent: w.from}
}
