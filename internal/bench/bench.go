// Package bench measures the guard. Each row is a ratio to a baseline taken in the
// same run, so that it says the same on a slow machine as on a fast one.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Op is one call of the work or of its baseline. It fails if the call did not do what is being measured.
type Op func(context.Context) error

// Row is one benchmark. Each file adds its own to rows.
type Row struct {
	Name, Work, Baseline string
	// Target is the highest ratio of medians that passes.
	Target float64
	// Prepare sets the row up. What it starts through the Lab is stopped after the row.
	Prepare func(context.Context, *Lab) (work, baseline Op, err error)
}

var rows []Row

// Select returns the rows whose names start with one of those given, or all.
func Select(names []string) ([]Row, error) {
	if len(names) == 0 {
		return rows, nil
	}
	all := make([]string, len(rows))
	for i, row := range rows {
		all[i] = row.Name
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(known string) bool { return strings.HasPrefix(known, name) }) {
			return nil, fmt.Errorf("no row is named %q: choose from %s", name, strings.Join(all, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(row.Name, name) })
	}), nil
}

// Times are percentiles, in milliseconds.
type Times struct {
	P50 float64 `json:"p50_ms"`
	P99 float64 `json:"p99_ms"`
}

// Result is a row's round with the median ratio.
type Result struct {
	Name     string  `json:"name"`
	Work     Times   `json:"work"`
	Baseline Times   `json:"baseline"`
	Ratio    float64 `json:"ratio"`
	Target   float64 `json:"target"`
	Met      bool    `json:"met"`
}

const (
	rounds    = 3
	blockSize = 20
)

// Run prepares and measures a row, with that many blocks of each side in a round.
func (row Row) Run(ctx context.Context, lab *Lab, blocks int) (Result, error) {
	defer lab.clear()
	work, baseline, err := row.Prepare(ctx, lab)
	if err != nil {
		return Result{}, fmt.Errorf("prepare %s: %w", row.Name, err)
	}
	result, err := compare(ctx, work, baseline, blocks, time.Now)
	if err != nil {
		return result, fmt.Errorf("measure %s: %w", row.Name, err)
	}
	result.Name, result.Target, result.Met = row.Name, row.Target, result.Ratio <= row.Target
	return result, nil
}

func compare(ctx context.Context, work, baseline Op, blocks int, now func() time.Time) (Result, error) {
	round := func(blocks int) (Result, error) {
		var took [2][]time.Duration
		for call := range 2 * blocks * blockSize {
			side := call / blockSize % 2
			start := now()
			if err := [2]Op{work, baseline}[side](ctx); err != nil {
				return Result{}, err
			}
			took[side] = append(took[side], now().Sub(start))
		}
		result := Result{Work: percentiles(took[0]), Baseline: percentiles(took[1])}
		result.Ratio = result.Work.P50 / result.Baseline.P50
		return result, nil
	}
	_, err := round(1) // Warms caches, plans and connections.
	results := make([]Result, rounds)
	for i := 0; i < rounds && err == nil; i++ {
		results[i], err = round(blocks)
	}
	slices.SortFunc(results, func(a, b Result) int { return cmp.Compare(a.Ratio, b.Ratio) })
	return results[rounds/2], err
}

func percentiles(took []time.Duration) Times {
	slices.Sort(took)
	at := func(percent int) float64 { return took[(len(took)*percent+99)/100-1].Seconds() * 1000 }
	return Times{P50: at(50), P99: at(99)}
}
