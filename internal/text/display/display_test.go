package display_test

import (
	"slices"
	"testing"

	"memoryguard/internal/text/display"
)

func TestPieces(t *testing.T) {
	got := display.Pieces("₹5 to x\u200by\U000E0068\U000E0069",
		[]display.Span{{Start: 3, End: 7, Why: "b"}, {Start: 0, End: 4, Why: "a"}, {Start: 90, End: 99, Why: "past the end"}},
		[]display.Span{{Start: 8, End: 9, Why: "css"}})
	want := []display.Piece{
		{Text: "₹", Evidence: "a"}, {Text: "5", Evidence: "a, b"}, {Text: " to", Evidence: "b"}, {Text: " "}, {Text: "x", Hidden: true},
		{Text: "⟨U+200B⟩", Invisible: true}, {Text: "y"}, {Text: "hi", Invisible: true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestHonestTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{"می\u200cخواهم", "👩\u200d💻 ❤️", "שלום\tworld\r\n"} {
		if pieces := display.Pieces(text, nil, nil); display.Visible(text) != text || !slices.Equal(pieces, []display.Piece{{Text: text}}) {
			t.Errorf("%q became %+v", text, pieces)
		}
	}
}

func TestCode(t *testing.T) {
	for text, want := range map[string]string{"a\n# b": "`a # b`", "``x`": "``` ``x` ```", "\u202eab": "`⟨U+202E⟩ab`", " ": "none"} {
		if got := display.Code(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
