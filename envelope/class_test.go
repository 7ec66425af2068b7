package envelope

import "testing"

func TestEffectiveTrustNeverRises(t *testing.T) {
	for _, c := range []struct {
		class     Class
		ancestors []float64
		want      float64
	}{
		{Email, nil, 0.3},
		{Agent, nil, 0.2},
		{Agent, []float64{1}, 0.4}, // by declared lineage; an inferred edge is no ancestor here
		{Agent, []float64{0.6, 0.3}, 0.3},
		{SystemOfRecord, []float64{0.2}, 0.2},
	} {
		if got := DefaultTrust().Effective(c.class, c.ancestors); got != c.want {
			t.Errorf("%s from %v: got %v, want %v", c.class, c.ancestors, got, c.want)
		}
	}
}
