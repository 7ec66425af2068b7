package bench

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// loadClients is enough to keep up a rate through a stall.
const loadClients = 4 * manyClients

// underLoad makes calls at a steady rate for as long as during runs. A call is
// timed from when it was due, so a stall counts against all that it delays.
func underLoad(ctx context.Context, what string, perSecond int, call op, during op) (Times, error) {
	group, ctx := errgroup.WithContext(ctx)
	loading, stop := context.WithCancel(ctx)
	defer stop()
	var (
		calls atomic.Int64
		mutex sync.Mutex
		took  []time.Duration
	)
	began := time.Now()
	for range loadClients {
		group.Go(func() error {
			for {
				due := began.Add(time.Duration(calls.Add(1)-1) * time.Second / time.Duration(perSecond))
				if pause(loading, time.Until(due)) != nil || loading.Err() != nil {
					return nil
				}
				if err := call(ctx); err != nil {
					return err
				}
				mutex.Lock()
				took = append(took, time.Since(due))
				mutex.Unlock()
			}
		})
	}
	group.Go(func() error {
		defer stop()
		return during(ctx)
	})
	if err := group.Wait(); err != nil {
		return Times{}, err
	}
	if len(took) == 0 {
		return Times{}, errors.New("it ended before the first call")
	}
	return summarise(what, took, time.Since(began)), nil
}

// sample reads a value at even steps over a while.
func sample(length time.Duration, steps int, read func(context.Context) (float64, error), values *[]float64) op {
	return func(ctx context.Context) error {
		for range steps {
			err := pause(ctx, length/time.Duration(steps))
			value, failure := read(ctx)
			if err = errors.Join(err, failure); err != nil {
				return err
			}
			*values = append(*values, value)
		}
		return nil
	}
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(length):
		return nil
	}
}
