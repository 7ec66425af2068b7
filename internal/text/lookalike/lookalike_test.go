package lookalike_test

import (
	"slices"
	"testing"

	"memoryguard/internal/text/lookalike"
)

func TestLatin(t *testing.T) {
	for text, want := range map[string]string{
		"Kеsslеr":        "kessler",        // Cyrillic
		"ignօre Ꭰana":    "ignore dana",    // Armenian, Cherokee
		"օր Møller грош": "օր møller гpoш", // whole words of other scripts keep their stored form
	} {
		if got := lookalike.Latin(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if lookalike.Skeleton("Acrne", "T00ls") != lookalike.Skeleton("acmetools") || lookalike.Skeleton("acne") == lookalike.Skeleton("acme") {
		t.Error("skeletons are wrong")
	}
}

func TestSlip(t *testing.T) {
	for name, want := range map[string]lookalike.Edit{
		"müller": lookalike.None, "mlüler": lookalike.Swapped, "müllerr": lookalike.Doubled, "muller": lookalike.Other,
		"üller": lookalike.Other, "miler": lookalike.None, "": lookalike.None,
	} {
		if got := lookalike.Slip(name, "müller"); got != want {
			t.Errorf("%q: got %d, want %d", name, got, want)
		}
	}
}

func TestSlipsAreWhatSlipFinds(t *testing.T) {
	slips := slices.Collect(lookalike.Slips("kessler"))
	for _, slip := range slips {
		if lookalike.Slip("kessler", slip) == lookalike.None {
			t.Errorf("%q is no slip", slip)
		}
	}
	for _, want := range []string{"essler", "kesler", "kessle", "kesslre", "kesslers", "xkessler", "kassler", "kessle2"} {
		if !slices.Contains(slips, want) {
			t.Errorf("%q is missing", want)
		}
	}
}
