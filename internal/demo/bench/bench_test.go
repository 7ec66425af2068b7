package bench

import (
	"context"
	"errors"
	"io"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"memoryguard/internal/testkit/guardtest"
)

func costing(length time.Duration) side {
	return side{call: func(ctx context.Context) error { return pause(ctx, length) }}
}

func TestAComparisonTakesTheMedianRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		work := side{call: func(ctx context.Context) error {
			// After a slow warm-up, the rounds cost 9, 2 and 3 ms a call, and the last has one slow call.
			cost := []int{500, 9, 2, 3}[calls/blockSize]
			if calls++; calls == callsOfRun(1) {
				cost = 43
			}
			return pause(ctx, time.Duration(cost)*time.Millisecond)
		}}
		got, err := comparison{sides: []side{work, costing(2 * time.Millisecond)}, ratio: ofMedians}.run(t.Context(), 1)
		want := []Figure{{Value: 1.5, Unit: "×", Times: []Times{{P50: 3, P99: 43, Rate: 200}, {P50: 2, P99: 2, Rate: 500}}}}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestRatios(t *testing.T) {
	tidied := costing(8 * time.Millisecond)
	tidied.tidy = costing(time.Second).call
	for name, c := range map[string]comparison{
		"tidying is off the clock": {ratio: ofMedians, sides: []side{tidied, costing(2 * time.Millisecond)}},
		"added time":               {ratio: ofAdded, sides: []side{costing(11 * time.Millisecond), costing(2 * time.Millisecond), costing(3 * time.Millisecond)}},
		"rates":                    {ratio: ofRates, clients: 16, sides: []side{costing(8 * time.Millisecond), costing(2 * time.Millisecond)}},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got, err := c.run(t.Context(), 2); err != nil || got[0].Value != 4 {
				t.Errorf("%s: got %+v, %v", name, got, err)
			}
		})
	}
}

func TestAFailingCallFailsTheRow(t *testing.T) {
	failing := func(context.Context) error { return io.EOF }
	if _, err := (comparison{sides: []side{{call: failing}}, ratio: ofMedians}).run(t.Context(), 1); !errors.Is(err, io.EOF) {
		t.Errorf("a comparison gave %v", err)
	}
	if _, err := underLoad(t.Context(), "", 100, failing, costing(time.Hour).call); !errors.Is(err, io.EOF) {
		t.Errorf("a load gave %v", err)
	}
}

func TestALoadTimesCallsFromWhenTheyWereDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		easy, _ := underLoad(t.Context(), "", 100, costing(5*time.Millisecond).call, costing(9999*time.Millisecond).call)
		if easy.P99 != 5 || int(easy.Rate) != 100 {
			t.Errorf("a load that is kept up with gave %+v", easy)
		}
		hard, _ := underLoad(t.Context(), "", 2*loadClients, costing(time.Second).call, costing(10*time.Second).call)
		if hard.P99 < 5000 || hard.Rate > loadClients {
			t.Errorf("a load at twice the capacity gave %+v", hard)
		}
	})
}

func TestATargetIsMetOnItsOwnSide(t *testing.T) {
	row := Row{measure: func(context.Context, *Lab) ([]Figure, error) {
		return []Figure{{Value: 1, Target: 2}, {Value: 2, Target: 2}, {Value: 3, Target: 2, AtLeast: true}, {Value: 3, Target: 2}, {Value: 1, Target: 2, AtLeast: true}}, nil
	}}
	figures, _ := row.Run(t.Context(), nil)
	for i, want := range []bool{true, true, true, false, false} {
		if figures[i].Met != want {
			t.Errorf("got %s", figures[i])
		}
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

// Each call checks its own reply, so this shows that the rows still fit the schema and the API. It judges no time.
func TestRowsRunOnASmallLedger(t *testing.T) {
	lab := &Lab{Settings: guardtest.Configure(t), Program: guardtest.Binary(t), Nodes: 1000, Soak: 2 * time.Second, Progress: t.Output()}
	defer lab.Close()
	chosen, err := Select([]string{"rebuild", "recall-time", "retain-time", "allowed-time", "blocked-time", "contain-large", "hook", "gateway", "vendors", "memory"})
	if lab.Blocks = 1; err != nil {
		t.Fatal(err)
	}
	for _, row := range chosen {
		if figures, err := row.Run(t.Context(), lab); err != nil || (figures[0].Value == 0) != (figures[0].Target == 0) {
			t.Errorf("%s: got %v, %v", row.Name, figures, err)
		}
	}
}
