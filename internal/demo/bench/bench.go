// Package bench measures the guard. A time is given as a ratio to a baseline taken
// in the same run, so that it says the same on a slow machine as on a fast one.
package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Row is one benchmark.
type Row struct {
	Name, About string
	measure     func(context.Context, *Lab) ([]Figure, error)
}

// rows are in the order in which they run. Hindsight's go before the fill, whose checkpoints would disturb
// them. The rebuild leaves the large graph that others need, and those that grow it go last.
var rows = slices.Concat(hindsightRows, gatewayRows, []Row{rebuildRow}, latencyRows(), containmentRows, hookRows, requestRows, growthRows,
	[]Row{conversationRow, sortRow, projectionRow, memoryRow})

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

// Figure is a measurement beside its target.
type Figure struct {
	Row    string  `json:"row"`
	What   string  `json:"what"`
	Value  float64 `json:"value"`
	Unit   string  `json:"unit"`
	Target float64 `json:"target"`
	// AtLeast is true if the target is a lower bound.
	AtLeast bool    `json:"at_least"`
	Met     bool    `json:"met"`
	Times   []Times `json:"times,omitempty"`
}

// Run sets the row up and measures it.
func (row Row) Run(ctx context.Context, lab *Lab) ([]Figure, error) {
	figures, err := row.measure(ctx, lab)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", row.Name, err)
	}
	for i := range figures {
		f := &figures[i]
		f.Row, f.Met = row.Name, f.Value == f.Target || f.AtLeast == (f.Value > f.Target)
	}
	return figures, nil
}

func (f Figure) String() string {
	bound, verdict := "at most", "MISSED"
	if f.AtLeast {
		bound = "at least"
	}
	if f.Met {
		verdict = "met"
	}
	text := fmt.Sprintf("%s, %s: %.2f%s (%s %g%s, %s)", f.Row, f.What, f.Value, f.Unit, bound, f.Target, f.Unit, verdict)
	for _, t := range f.Times {
		text += fmt.Sprintf("\n  p50 %8.2f ms  p99 %8.2f ms  %7.0f/s  %s", t.P50, t.P99, t.Rate, t.What)
	}
	return text
}
