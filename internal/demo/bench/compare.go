package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	rounds    = 3
	blockSize = 20
)

// op is one call. It fails if the call did not do what is being measured.
type op func(context.Context) error

// side is one of the things that a comparison times.
type side struct {
	what string
	call op
	// tidy, if set, runs after each call, off the clock.
	tidy op
}

// Times are one side's percentiles, and its calls a second.
type Times struct {
	What string  `json:"what"`
	P50  float64 `json:"p50_ms"`
	P99  float64 `json:"p99_ms"`
	Rate float64 `json:"per_second"`
}

// comparison times its sides in alternating blocks, and reports the round with the median ratio.
type comparison struct {
	what   string
	target float64
	sides  []side
	ratio  func([]Times) float64
	// clients call at once; 0 means one.
	clients int
	// slow sides get one call a round.
	slow bool
}

// ofMedians compares the first side with the second.
func ofMedians(t []Times) float64 { return t[0].P50 / t[1].P50 }

// ofAdded compares what the first side takes longer than the third with the second.
func ofAdded(t []Times) float64 { return (t[0].P50 - t[2].P50) / t[1].P50 }

// ofRates says how many times faster the second side runs than the first.
func ofRates(t []Times) float64 { return t[1].Rate / t[0].Rate }

func (c comparison) run(ctx context.Context, blocks int) ([]Figure, error) {
	calls := blockSize
	if c.slow {
		blocks, calls = 1, 1
	}
	// This warms caches, plans and connections.
	_, err := c.round(ctx, 1, calls)
	figures := make([]Figure, rounds)
	for i := 0; i < rounds && err == nil; i++ {
		figures[i], err = c.round(ctx, blocks, calls)
	}
	slices.SortFunc(figures, func(a, b Figure) int { return cmp.Compare(a.Value, b.Value) })
	return figures[rounds/2 : rounds/2+1], err
}

// callsOfRun is how often run calls each side, for each client.
func callsOfRun(blocks int) int { return (1 + rounds*blocks) * blockSize }

func (c comparison) round(ctx context.Context, blocks, calls int) (Figure, error) {
	took, elapsed := make([][]time.Duration, len(c.sides)), make([]time.Duration, len(c.sides))
	for turn := range blocks * len(c.sides) {
		i, began := turn%len(c.sides), time.Now()
		times, err := c.sides[i].block(ctx, max(c.clients, 1), calls)
		if err != nil {
			return Figure{}, err
		}
		took[i], elapsed[i] = append(took[i], times...), elapsed[i]+time.Since(began)
	}
	figure := Figure{What: c.what, Unit: "×", Target: c.target}
	for i, s := range c.sides {
		figure.Times = append(figure.Times, summarise(s.what, took[i], elapsed[i]))
	}
	figure.Value = c.ratio(figure.Times)
	return figure, nil
}

func (s side) block(ctx context.Context, clients, calls int) ([]time.Duration, error) {
	took := make([]time.Duration, clients*calls)
	var group errgroup.Group
	for own := range slices.Chunk(took, calls) {
		group.Go(func() (err error) {
			for i := 0; i < calls && err == nil; i++ {
				began := time.Now()
				err = s.call(ctx)
				if own[i] = time.Since(began); err == nil && s.tidy != nil {
					err = s.tidy(ctx)
				}
			}
			return err
		})
	}
	return took, group.Wait()
}

func summarise(what string, took []time.Duration, elapsed time.Duration) Times {
	slices.Sort(took)
	at := func(percent int) float64 {
		return float64(took[(len(took)*percent+99)/100-1]) / float64(time.Millisecond)
	}
	return Times{What: what, P50: at(50), P99: at(99), Rate: float64(len(took)) / elapsed.Seconds()}
}
