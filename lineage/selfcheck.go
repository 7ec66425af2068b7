package lineage

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memoryguard/internal/ledger"
)

// SelfCheck runs every query that the guard uses on a scratch graph with a known
// answer. It also returns a warning for each risky setting of the server.
func (l *Lineage) SelfCheck(ctx context.Context) (warnings []string, err error) {
	if !l.HasGraph() {
		return nil, errNoGraph
	}
	scratch := graph{client: l.graph.client, name: "memoryguard-scratch-" + strings.ToLower(rand.Text())}
	err = scratch.exercise(ctx)
	dropping, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if err := cmp.Or(err, scratch.drop(dropping)); err != nil {
		return nil, err
	}
	return l.graph.riskySettings(ctx), nil
}

// exercise builds a source, a memory and more answers than the Docker image returns rows.
func (g graph) exercise(ctx context.Context) error {
	const answerCount = 10_050
	node := func(kind ledger.Kind, number int) int64 { return int64(ledger.NewNode(kind, int64(number))) }
	source, memory, action := node(ledger.SourceNode, 1), node(ledger.MemoryNode, 2), node(ledger.ActionNode, 3)
	answers := make([]int64, answerCount)
	for i := range answers {
		answers[i] = node(ledger.AnswerNode, 4+i)
	}
	at := func(stamp int64) mark { return mark{Stamp: stamp, Built: stamp > 2, Copied: edge{memory, action}} }
	diamond := []fan{{action, answers[:2]}}
	for _, step := range []func() error{
		func() error { return g.reset(ctx, 1) },
		func() error {
			return g.addEdges(ctx, copyOutgoing, at(1), at(2), []fan{{source, []int64{memory}}, {memory, answers}})
		},
		func() error { return g.write(ctx, finishBuild, at(2), at(3), parameters{}, 1) },
		func() error { return g.addIncoming(ctx, at(3), at(4), slices.Concat(diamond, diamond)) },
		func() error { return g.addIncoming(ctx, at(4), at(5), diamond) },
		func() error { return g.remove(ctx, at(5), at(6), answers[answerCount-1:]) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	if err := g.addIncoming(ctx, at(5), at(7), diamond); !errors.Is(err, errOvertaken) {
		return errors.Join(errors.New("FalkorDB did not refuse a write out of turn"), err)
	}
	if got, err := g.mark(ctx); err != nil || got != at(6) {
		return errors.Join(errors.New("FalkorDB did not keep the projection's position"), err)
	}
	edgeCount := 0
	reached, err := start{root: ledger.Node(source)}.walk(func(nodes []int64) ([]edge, error) {
		edges, _, err := g.children(ctx, nodes)
		edgeCount += len(edges)
		return edges, err
	})
	last := Reached{ID: ledger.Node(action), Depth: 3, Parent: ledger.Node(answers[0])}
	if want := answerCount + 2; err == nil && (len(reached) != want || edgeCount != want || !slices.Contains(reached, last)) {
		return fmt.Errorf("FalkorDB's walk found %d nodes and %d edges, where there are %d of each", len(reached), edgeCount, want)
	}
	return err
}

// riskySettings leaves out what the server will not tell, as managed ones refuse CONFIG.
func (g graph) riskySettings(ctx context.Context) (warnings []string) {
	for _, setting := range []struct {
		command, name string
		risky         func(value string) bool
		effect        string
	}{
		{"GRAPH.CONFIG", "RESULTSET_SIZE", isNot("-1"), "longer results are cut without an error. The guard's queries return one row and are safe; your own are not. Set it to -1"},
		{"GRAPH.CONFIG", "TIMEOUT_MAX", below(queryTimeout.Milliseconds()), "the guard's queries ask for 30000 ms and will be refused. Set it to 0 or 30000"},
		{"GRAPH.CONFIG", "MAX_QUEUED_QUERIES", below(100), "with many replicas or other clients, walks will fall back to the ledger. Set it to 1000"},
		{"CONFIG", "appendonly", isNot("yes"), "a restart brings back an old graph, which the guard has to rebuild. Set it to yes"},
		{"CONFIG", "maxmemory-policy", func(value string) bool { return strings.HasPrefix(value, "allkeys") }, "the graph can be evicted. Set it to noeviction"},
	} {
		reply, err := g.client.Do(ctx, setting.command, "GET", setting.name).Slice()
		if err != nil || len(reply) != 2 {
			continue
		}
		if value := fmt.Sprint(reply[1]); setting.risky(value) {
			warnings = append(warnings, fmt.Sprintf("%s is %s: %s", setting.name, value, setting.effect))
		}
	}
	return warnings
}

func isNot(safe string) func(string) bool { return func(value string) bool { return value != safe } }

// below takes 0 for no limit.
func below(least int64) func(string) bool {
	return func(value string) bool {
		var number int64
		_, err := fmt.Sscan(value, &number)
		return err == nil && number > 0 && number < least
	}
}
