package lineage_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/lineage"
)

func memory(number int) ledger.Node { return ledger.NewNode(ledger.MemoryNode, int64(number)) }

func link(t testing.TB, db ledger.Querier, node ledger.Node, parents ...ledger.Node) {
	t.Helper()
	batch := &pgx.Batch{}
	ledger.QueueEdges(batch, node, parents, nil)
	if err := ledger.Send(t.Context(), db, batch); err != nil {
		t.Fatal(err)
	}
}

// radiusBy waits for a walk by the engine. Every walk meanwhile must give the same nodes.
func radiusBy(t testing.TB, l *lineage.Lineage, engine string, root ledger.Node) (reached []lineage.Reached) {
	t.Helper()
	guardtest.Eventually(t, "the engine is "+engine, func() bool {
		got, by, err := l.Radius(t.Context(), root)
		if err != nil || reached != nil && !slices.Equal(got, reached) {
			t.Fatalf("%s found %d nodes, and the walk before it %d: %v", by, len(got), len(reached), err)
		}
		reached = got
		return by == engine
	})
	return reached
}

func TestBothEnginesAgreeOnRandomGraphs(t *testing.T) {
	g := guardtest.Start(t)
	books := g.Service.Ledger
	alone, err := lineage.New(books, "none", g.Service.Log)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	parents := map[ledger.Node][]ledger.Node{}
	for n := 2; n <= 300; n++ {
		for range 1 + random.IntN(3) {
			parents[memory(n)] = append(parents[memory(n)], memory(1+random.IntN(n+5)))
		}
		link(t, books.DB, memory(n), parents[memory(n)]...)
	}
	for _, root := range []ledger.Node{memory(1), memory(2), memory(40), memory(300), memory(999)} {
		want := map[ledger.Node]int{root: 0}
		for range len(parents) {
			for node, from := range parents {
				for _, parent := range from {
					depth, reached := want[parent]
					if known, seen := want[node]; reached && (!seen || depth+1 < known) {
						want[node] = depth + 1
					}
				}
			}
		}
		got := radiusBy(t, g.Service.Lineage, "falkordb", root)
		if len(got) != len(want) || !slices.Equal(got, radiusBy(t, alone, "ledger", root)) {
			t.Fatalf("%s: FalkorDB found %d nodes, want %d as in the ledger", root, len(got), len(want))
		}
		for _, node := range got[1:] {
			if node.Depth != want[node.ID] || want[node.Parent] != node.Depth-1 || !slices.Contains(parents[node.ID], node.Parent) {
				t.Fatalf("%s: wrong place for %v", root, fmt.Sprint(node))
			}
		}
	}
	if _, err := g.Service.Lineage.SelfCheck(t.Context()); err != nil {
		t.Fatal(err)
	}
}
