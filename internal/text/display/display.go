// Package display prepares users' text for a person to read: nothing in it stays
// invisible, and nothing in it can reorder or format what stands around it.
package display

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is a range of bytes, and why it matters.
type Span struct {
	Start, End int
	Why        string
}

// Piece is a run of text that is all shown in one way.
type Piece struct {
	Text string
	// Evidence names the rules that point at it.
	Evidence string
	// Hidden says that markup keeps it from a reader's eyes.
	Hidden bool
	// Invisible says that Text spells out characters that have no shape.
	Invisible bool
}

const tagBase = 0xE0000 // tag characters are invisible copies of ASCII

// invisible leaves out joiners and emoji selectors, without which honest text in many scripts falls apart.
func invisible(r rune) bool {
	switch r {
	case '\n', '\r', '\t', '\u200c', '\u200d', '\ufe0f':
		return false
	}
	return unicode.IsControl(r) || r >= utf8.RuneSelf &&
		unicode.In(r, unicode.Bidi_Control, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func codePoint(r rune) string { return fmt.Sprintf("⟨U+%04X⟩", r) }

// Visible replaces each invisible character with its code point.
func Visible(text string) string {
	var out strings.Builder
	for {
		i := strings.IndexFunc(text, invisible)
		if i < 0 {
			return out.String() + text
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		out.WriteString(text[:i] + codePoint(r))
		text = text[i+size:]
	}
}

// Pieces splits text where its evidence and hidden spans start and end, and reads out what is written in tag characters.
func Pieces(text string, evidence, hidden []Span) []Piece {
	rules, covered := sweep(evidence), sweep(hidden)
	var (
		pieces []Piece
		look   Piece
		run    strings.Builder
		last   rune
	)
	flush := func() {
		if done := look; run.Len() > 0 {
			done.Text = run.String()
			pieces = append(pieces, done)
			run.Reset()
		}
	}
	for i, r := range text {
		// Between ASCII characters a joiner has nothing to join, and only breaks up a word.
		stray := (r == '\u200c' || r == '\u200d') && last < utf8.RuneSelf
		next := Piece{Evidence: rules(i), Hidden: covered(i) != "", Invisible: invisible(r) || stray}
		if next != look {
			flush()
			look = next
		}
		switch {
		case r >= tagBase+' ' && r <= tagBase+'~':
			run.WriteRune(r - tagBase)
		case look.Invisible:
			run.WriteString(codePoint(r))
		default:
			run.WriteRune(r)
			last = r
		}
	}
	flush()
	return pieces
}

// sweep returns a function that, asked for rising offsets, says why each is covered.
func sweep(spans []Span) func(at int) string {
	waiting := slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return a.Start - b.Start })
	var (
		open []Span
		why  string
	)
	return func(at int) string {
		changed := false
		for ; len(waiting) > 0 && waiting[0].Start <= at; waiting = waiting[1:] {
			open, changed = append(open, waiting[0]), true
		}
		before := len(open)
		if open = slices.DeleteFunc(open, func(span Span) bool { return span.End <= at }); changed || len(open) != before {
			reasons := make([]string, len(open))
			for i, span := range open {
				reasons[i] = span.Why
			}
			slices.Sort(reasons)
			why = strings.Join(slices.Compact(reasons), ", ")
		}
		return why
	}
}

// Code is text as one Markdown code span, in which no markup, link or line break is live.
func Code(text string) string {
	text = strings.Join(strings.Fields(Visible(text)), " ")
	if text == "" {
		return "none"
	}
	longest, run := 0, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	if longest > 0 {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}
