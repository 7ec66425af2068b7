package inert_test

import (
	"slices"
	"testing"

	"memoryguard/internal/inert"
)

func TestPieces(t *testing.T) {
	got := inert.Pieces("₹5 to x\u200by\U000E0068\U000E0069",
		[]inert.Span{{Start: 3, End: 7, Why: "b"}, {Start: 0, End: 4, Why: "a"}, {Start: 90, End: 99, Why: "past the end"}},
		[]inert.Span{{Start: 8, End: 9, Why: "css"}})
	want := []inert.Piece{
		{Text: "₹", Evidence: "a"}, {Text: "5", Evidence: "a, b"}, {Text: " to", Evidence: "b"}, {Text: " "}, {Text: "x", Hidden: true},
		{Text: "⟨U+200B⟩", Invisible: true}, {Text: "y"}, {Text: "hi", Invisible: true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestHonestTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{"می\u200cخواهم", "👩\u200d💻 ❤️", "שלום\tworld\r\n"} {
		if pieces := inert.Pieces(text, nil, nil); inert.Visible(text) != text || !slices.Equal(pieces, []inert.Piece{{Text: text}}) {
			t.Errorf("%q became %+v", text, pieces)
		}
	}
}

func TestCode(t *testing.T) {
	for text, want := range map[string]string{"a\n# b": "`a # b`", "``x`": "``` ``x` ```", "\u202eab": "`⟨U+202E⟩ab`", " ": "none"} {
		if got := inert.Code(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
