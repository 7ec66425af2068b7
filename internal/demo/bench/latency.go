package bench

import (
	"context"
	"fmt"

	"memoryguard/internal/client"
)

// hotPath is a request whose time is bound to the floor, and must not grow with the graph.
type hotPath struct {
	name, what string
	target     float64
	// rateTarget, if any, is how many times slower than the floor it may run for many clients.
	rateTarget float64
	// prepare returns a call that may be made count times, and the same call to the upstream alone if it has one.
	prepare func(ctx context.Context, f *filled, count int) (work, upstream op, err error)
}

func proxied(call func(*filled, client.Client) op) func(context.Context, *filled, int) (op, op, error) {
	return func(_ context.Context, f *filled, _ int) (op, op, error) {
		return call(f, f.agent), call(f, f.upstream), nil
	}
}

func decided(prepare func(*filled, context.Context, int) (op, error)) func(context.Context, *filled, int) (op, op, error) {
	return func(ctx context.Context, f *filled, count int) (op, op, error) {
		work, err := prepare(f, ctx, count)
		return work, nil, err
	}
}

func latencyRows() (rows []Row) {
	for _, path := range []hotPath{
		{name: "recall", what: "a recall of 20 results", target: 5, prepare: proxied((*filled).recall)},
		{name: "retain", what: "an asynchronous retain", target: 6, prepare: proxied((*filled).retainAsync)},
		{name: "allowed", what: "an allowed payment", target: 3, rateTarget: 5, prepare: decided((*filled).allowed)},
		{name: "blocked", what: "a blocked payment", target: 4, rateTarget: 6, prepare: decided((*filled).blocked)},
	} {
		rows = append(rows, Row{path.name + "-time", path.what + " in the large graph, against the floor", path.againstFloor(1)})
		if path.rateTarget > 0 {
			rows = append(rows, Row{path.name + "-rate", fmt.Sprintf("the same from %d clients", manyClients), path.againstFloor(manyClients)})
		}
		rows = append(rows, Row{path.name + "-scale", path.what + " in the large graph, against the small", path.againstSmall})
	}
	return rows
}

func (p hotPath) againstFloor(clients int) func(context.Context, *Lab) ([]Figure, error) {
	return func(ctx context.Context, lab *Lab) ([]Figure, error) {
		f, err := lab.quiet(ctx, lab.Nodes)
		if err != nil {
			return nil, err
		}
		floor, err := f.floor(ctx)
		if err != nil {
			return nil, err
		}
		work, upstream, err := p.prepare(ctx, f, clients*callsOfRun(lab.Blocks))
		if err != nil {
			return nil, err
		}
		c := comparison{what: "p50 over the floor's", target: p.target, ratio: ofMedians, clients: clients, sides: []side{{what: p.what, call: work}, floor}}
		if upstream != nil {
			c.what, c.ratio, c.sides = "added p50 over the floor's", ofAdded, append(c.sides, side{what: "the upstream alone", call: upstream})
		}
		if clients > 1 {
			c.what, c.ratio, c.target = "the floor's rate over this", ofRates, p.rateTarget
		}
		return c.run(ctx, lab.Blocks)
	}
}

func (p hotPath) againstSmall(ctx context.Context, lab *Lab) ([]Figure, error) {
	c := comparison{what: "p50 over that in the small graph", target: 1.2, ratio: ofMedians}
	for _, nodes := range []int{lab.Nodes, lab.Nodes / 10} {
		f, err := lab.quiet(ctx, nodes)
		if err != nil {
			return nil, err
		}
		work, _, err := p.prepare(ctx, f, callsOfRun(lab.Blocks))
		if err != nil {
			return nil, err
		}
		c.sides = append(c.sides, side{what: fmt.Sprintf("%s at %d nodes", p.what, nodes), call: work})
	}
	return c.run(ctx, lab.Blocks)
}
