package bench

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
)

var hindsightRows = []Row{
	{"hindsight-recall", "a recall through the guard, against the real Hindsight directly", againstHindsight(func(b *realBank, ctx context.Context) error {
		return expect(ctx, b.as, hindsight.BankPath(b.name, "memories", "recall"), question, "results.0.type", "world")
	})},
	{"hindsight-retain", "a synchronous retain through the guard, against the real Hindsight directly", againstHindsight(func(b *realBank, ctx context.Context) error {
		return b.retain(ctx, 1)
	})},
}

// realBank is a bank in the real Hindsight, and one way to it.
type realBank struct {
	as    client.Client
	name  string
	notes int
}

func (b *realBank) retain(ctx context.Context, count int) error {
	items := make([]jsondoc.Object, count)
	for i := range items {
		b.notes++
		items[i] = jsondoc.Object{"content": note(b.notes), "metadata": jsondoc.Object{"source_class": "email"}}
	}
	return expect(ctx, b.as, hindsight.BankPath(b.name, "memories"), jsondoc.Object{"items": items}, "success", "true")
}

// againstHindsight gives each side a bank of its own with the same notes, so that neither pays for the other's writes or stamps.
func againstHindsight(call func(*realBank, context.Context) error) func(context.Context, *Lab) ([]Figure, error) {
	return func(ctx context.Context, lab *Lab) ([]Figure, error) {
		g, err := lab.newGuard(ctx, "hindsight", lab.Settings.Hindsight)
		if err != nil {
			return nil, err
		}
		direct := client.Client{URL: lab.Settings.Hindsight.URL, Key: lab.Settings.Hindsight.Key, HTTP: keptAlive}
		c := comparison{what: "p50 over Hindsight's", target: 1.05, ratio: ofMedians, sides: []side{{what: "through the guard"}, {what: "directly"}}}
		for i, as := range []client.Client{g.agent, direct} {
			bank := &realBank{as: as, name: "memoryguard-bench-" + strings.ToLower(rand.Text()[:8])}
			lab.after(func() {
				_, _ = direct.Do(context.WithoutCancel(ctx), http.MethodDelete, hindsight.BankPath(bank.name), nil, nil)
			})
			if err := bank.retain(ctx, recallSize); err != nil {
				return nil, err
			}
			c.sides[i].call = func(ctx context.Context) error { return call(bank, ctx) }
		}
		return c.run(ctx, lab.Blocks)
	}
}
