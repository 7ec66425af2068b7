package mincut_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"memoryguard/internal/firewall/mincut"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/testkit/testenv"
)

const nodes = 8

// networks lead from node 0 to the last, with at most one edge between two nodes.
func networks(count int) (all [][]mincut.Edge) {
	random := rand.New(rand.NewPCG(7, 7))
	for range count {
		var edges []mincut.Edge
		for from := range nodes {
			for to := from + 1; to < nodes; to++ {
				if edge := (mincut.Edge{From: from, To: to, Cost: 1 + random.IntN(9)}); to == from+1 {
					edges = append(edges, edge)
				} else if random.IntN(5) == 0 {
					edges = append(edges, mincut.Edge{From: to, To: from, Cost: edge.Cost})
				} else if random.IntN(2) == 0 {
					edges = append(edges, edge)
				}
			}
		}
		all = append(all, edges)
	}
	return all
}

func TestNoCutIsCheaper(t *testing.T) {
	for _, edges := range networks(300) {
		cheapest := mincut.Uncuttable
		for side := 1; side < 1<<(nodes-1); side += 2 {
			cost := 0
			for _, edge := range edges {
				if side>>edge.From&1 == 1 && side>>edge.To&1 == 0 {
					cost += edge.Cost
				}
			}
			cheapest = min(cheapest, cost)
		}
		cost, cut := mincut.Cut(nodes, edges, 0, nodes-1)
		rest, paid := slices.Clone(edges), 0
		for _, i := range cut {
			paid, rest[i].Cost = paid+edges[i].Cost, 0
		}
		if left, _ := mincut.Cut(nodes, rest, 0, nodes-1); cost != cheapest || paid != cost || left != 0 {
			t.Fatalf("%v: cut %v costs %d (%d), leaves %d; the cheapest is %d", edges, cut, cost, paid, left, cheapest)
		}
	}
}

// The test services' FalkorDB has algo.maxFlow, which came in 4.18.7.
func TestFalkorDBFindsTheSameFlow(t *testing.T) {
	options, err := redis.ParseURL(testenv.FalkorDBURL(t))
	if err != nil {
		t.Fatal(err)
	}
	server := redis.NewClient(options)
	defer server.Close()
	for _, edges := range networks(25) {
		var list [][]int
		for _, edge := range edges {
			list = append(list, []int{edge.From, edge.To, edge.Cost})
		}
		graph := "mincut-" + uuid.NewString()
		server.Do(t.Context(), "GRAPH.QUERY", graph, fmt.Sprintf(`UNWIND %s AS e
			MERGE (a:N {id: e[0]}) MERGE (b:N {id: e[1]}) CREATE (a)-[:F {cost: e[2]}]->(b)`, jsondoc.Encode(list)))
		reply, err := server.Do(t.Context(), "GRAPH.QUERY", graph, fmt.Sprintf(`MATCH (s:N {id: 0}), (t:N {id: %d})
			CALL algo.maxFlow({sourceNodes: [s], targetNodes: [t], relationshipTypes: ['F'], capacityProperty: 'cost'})
			YIELD maxFlow RETURN toInteger(maxFlow)`, nodes-1)).Slice()
		server.Do(t.Context(), "GRAPH.DELETE", graph)
		if cost, _ := mincut.Cut(nodes, edges, 0, nodes-1); err != nil || fmt.Sprint(reply[1]) != fmt.Sprint([][]int{{cost}}) {
			t.Fatalf("%v: the cut costs %d, and FalkorDB says %v, %v", edges, cost, reply, err)
		}
	}
}
