package bench

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"
)

const (
	steadyRate = 500
	burstRate  = 1000
	// rebuildRate is the load that the guard serves while it rebuilds.
	rebuildRate = 100
)

var (
	rebuildRow    = Row{"rebuild", "rebuilding the large graph in an emptied FalkorDB, while the guard serves", rebuild}
	projectionRow = Row{"projection", "how far FalkorDB lags under steady recalls, and after a burst", projection}
	memoryRow     = Row{"memory", "the service's resident memory under steady recalls, retains and payments", memory}
)

var errNoGraph = errors.New("this row needs FalkorDB")

// awaitGraph waits until a walk is answered by FalkorDB.
func (f *filled) awaitGraph(ctx context.Context) error {
	if !f.graph.HasGraph() {
		return nil
	}
	return await(ctx, 250*time.Millisecond, func() (bool, error) { return f.graph.Built(ctx) })
}

func rebuild(ctx context.Context, lab *Lab) ([]Figure, error) {
	f, err := lab.filledTo(ctx, lab.Nodes)
	if err != nil {
		return nil, err
	}
	if !f.graph.HasGraph() {
		return nil, errNoGraph
	}
	if err := f.graph.Discard(ctx); err != nil {
		return nil, err
	}
	began := time.Now()
	served, err := underLoad(ctx, "recalls meanwhile", rebuildRate, f.recall(f.agent), func(ctx context.Context) error {
		if err := f.awaitGraph(ctx); err != nil {
			return err
		}
		return f.awaitProjected(ctx)
	})
	return []Figure{{What: "until it has caught up", Value: time.Since(began).Seconds(), Unit: " s", Target: 300, Times: []Times{served}}}, err
}

// awaitProjected waits for the edges that are in the outbox now.
func (f *filled) awaitProjected(ctx context.Context) error {
	var last int64
	if err := f.books.DB.QueryRow(ctx, `SELECT coalesce(max(id), 0) FROM graph_outbox`).Scan(&last); err != nil {
		return err
	}
	return await(ctx, 50*time.Millisecond, func() (bool, error) {
		return f.is(ctx, `coalesce((SELECT min(id) FROM graph_outbox) > $1, true)`, last)
	})
}

// lag is how long an edge that commits now takes to reach FalkorDB, in seconds.
func (f *filled) lag(ctx context.Context) (float64, error) {
	began := time.Now()
	err := f.awaitProjected(ctx)
	return time.Since(began).Seconds(), err
}

// drainRate repeats the latest recalls in one commit, which no guard's speed limits, and gives those projected a second.
func (f *filled) drainRate(ctx context.Context, recalls int) (float64, error) {
	added, err := f.books.DB.Exec(ctx, `
		WITH asked AS (INSERT INTO answers (id, bank_id, key_id, route, served, trust, request)
			SELECT nextval('node_numbers') * 16 + 3, bank_id, key_id, route, served, trust, request
			FROM (SELECT * FROM answers ORDER BY id DESC LIMIT $1) latest RETURNING id, served),
		added AS (INSERT INTO edges SELECT unnest(served), id, false FROM asked)
		INSERT INTO graph_outbox (dst, srcs) TABLE asked`, recalls)
	if err != nil {
		return 0, err
	}
	seconds, err := f.lag(ctx)
	return float64(added.RowsAffected()) / seconds, err
}

func projection(ctx context.Context, lab *Lab) ([]Figure, error) {
	f, err := lab.quiet(ctx, lab.Nodes)
	if err != nil {
		return nil, err
	}
	if !f.graph.HasGraph() {
		return nil, errNoGraph
	}
	var lags []float64
	steady, err := underLoad(ctx, "recalls", steadyRate, f.recall(f.agent), sample(lab.Soak/10, 20, f.lag, &lags))
	if err != nil {
		return nil, err
	}
	burst, err := underLoad(ctx, "recalls in the burst", burstRate, f.recall(f.agent), func(ctx context.Context) error { return pause(ctx, lab.Soak/60) })
	if err != nil {
		return nil, err
	}
	drained, err := f.lag(ctx)
	if err != nil {
		return nil, err
	}
	drainRate, err := f.drainRate(ctx, max(1, int(burstRate*(lab.Soak/60).Seconds())))
	return []Figure{
		{What: "steady rate", Value: steady.Rate, Unit: "/s", Target: 0.99 * steadyRate, AtLeast: true, Times: []Times{steady}},
		// A read of the graph waits for two seconds, and then walks the ledger.
		{What: "longest lag at that rate", Value: slices.Max(lags), Unit: " s", Target: 2},
		{What: "rate of the burst", Value: burst.Rate, Unit: "/s", Target: 0.99 * burstRate, AtLeast: true, Times: []Times{burst}},
		{What: "time to drain it", Value: drained, Unit: " s", Target: (lab.Soak / 60).Seconds()},
		{What: "rate at which a backlog drains", Value: drainRate, Unit: "/s", Target: burstRate, AtLeast: true},
	}, err
}

func memory(ctx context.Context, lab *Lab) ([]Figure, error) {
	f, err := lab.quiet(ctx, lab.Nodes)
	if err != nil {
		return nil, err
	}
	payment, err := f.blocked(ctx, 0)
	if err != nil {
		return nil, err
	}
	// A tenth more calls than the recalls, half of them retains and half payments.
	mix := append(slices.Repeat([]op{f.recall(f.agent)}, 20), f.retainAsync(f.agent), payment)
	var turn atomic.Int64
	var sizes []float64
	const steps, tenth = 100, 10
	served, err := underLoad(ctx, "calls", steadyRate*len(mix)/20, func(ctx context.Context) error {
		return mix[turn.Add(1)%int64(len(mix))](ctx)
	}, sample(lab.Soak, steps, f.residentMB, &sizes))
	if err != nil {
		return nil, err
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	return []Figure{
		{What: "highest", Value: slices.Max(sizes), Unit: " MB", Target: 100, Times: []Times{served}},
		{What: "the last tenth of the run over the second", Value: median(sizes[steps-tenth:]) / median(sizes[tenth:2*tenth]), Unit: "×", Target: 1.1},
	}, nil
}
