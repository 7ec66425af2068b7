package bench

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"testing"
	"time"

	"memoryguard/internal/guardtest"
)

func TestCompareTakesTheMedianRound(t *testing.T) {
	var clock time.Time
	calls := 0
	work := func(context.Context) error {
		// After a slow warm-up, the rounds cost 9, 2 and 3 ms a call, and the last has one slow call.
		cost := []time.Duration{500, 9, 2, 3}[calls/blockSize]
		if calls++; calls == 4*blockSize {
			cost = 40
		}
		clock = clock.Add(cost * time.Millisecond) //nolint:durationcheck // The costs are counts.
		return nil
	}
	baseline := func(context.Context) error {
		clock = clock.Add(2 * time.Millisecond)
		return nil
	}
	now := func() time.Time { return clock }
	got, err := compare(t.Context(), work, baseline, 1, now)
	if want := (Result{Work: Times{3, 40}, Baseline: Times{2, 2}, Ratio: 1.5}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := compare(t.Context(), func(context.Context) error { return io.EOF }, baseline, 1, now); !errors.Is(err, io.EOF) {
		t.Errorf("a failing call gave %v", err)
	}
}

func TestSelect(t *testing.T) {
	if chosen, err := Select([]string{"hook-h"}); err != nil || len(chosen) != 1 {
		t.Errorf("got %d rows, %v", len(chosen), err)
	}
	if _, err := Select([]string{"hook", "nothing"}); err == nil {
		t.Error("an unknown row was taken")
	}
}

func TestTheHookRowRunsOnAFilledLedger(t *testing.T) {
	lab := &Lab{Settings: guardtest.Configure(t), Program: guardtest.Binary(t), Progress: io.Discard, Log: slog.New(slog.DiscardHandler)}
	defer lab.clear()
	op, err := hookAfter(t.Context(), lab, 1000)
	for i := 0; i < len(hookCalls) && err == nil; i++ {
		err = op(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
}
