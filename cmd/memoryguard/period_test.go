package main

import (
	"testing"
	"time"
)

func TestAPeriodTakesDays(t *testing.T) {
	const refused = 0
	for text, want := range map[string]time.Duration{
		"30d": 720 * time.Hour, "0.5d": 12 * time.Hour, "1h30m": 90 * time.Minute,
		"d": refused, "7": refused, "-1h": refused, "1h2d": refused, "999999d": refused,
	} {
		var got period
		if err := got.Set(text); time.Duration(got) != want || (err != nil) != (want == refused) {
			t.Errorf("%s: got %v, %v", text, time.Duration(got), err)
		}
	}
}
