package lineage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"memoryguard/internal/ledger"
)

// The graph is (:Node {id, kind})-[:LEADS_TO]->(:Node), and one (:Mark). A write
// does nothing unless the mark has the stamp that its writer saw, and moves the
// mark in the same atomic query. So no write is applied twice or out of turn.

// mark is how far a graph has got.
type mark struct {
	Stamp int64
	// Built is false until every edge that was in the ledger has been copied.
	Built bool
	// Copied is the last edge that the build has copied.
	Copied edge
}

// edge is a source and a destination.
type edge [2]int64

// fan is a node, and the nodes at the other end of some of its edges.
type fan struct {
	node   int64
	others []int64
}

const (
	moveMark = `MATCH (m:Mark) WHERE m.stamp = $from
		SET m.stamp = $to, m.built = $built, m.src = $copied[0], m.dst = $copied[1] WITH m `
	// Edges name their ends by place in the sorted $nodes: an index lookup for each end costs ten times as much.
	addNodes = `UNWIND $nodes AS id MERGE (n:Node {id: id}) ON CREATE SET n.kind = $kinds[id` + ledger.KindOf + `]
		WITH n, id ORDER BY id WITH collect(n) AS nodes UNWIND $edges AS e
		WITH nodes[e[0]] AS a, nodes[e[1]] AS b, e WHERE a.id = e[2] AND b.id = e[3] WITH a, b `
	copyOutgoing   = moveMark + addNodes + `CREATE (a)-[:LEADS_TO]->(b) RETURN count(*)`
	createIncoming = moveMark + addNodes + `CREATE (b)-[:LEADS_TO]->(a) RETURN count(*)`
	mergeIncoming  = moveMark + addNodes + `MERGE (b)-[:LEADS_TO]->(a) RETURN count(*)`
	removeNodes    = moveMark + `UNWIND $nodes AS id OPTIONAL MATCH (n:Node {id: id}) DELETE n RETURN count(*)`
	finishBuild    = moveMark + `RETURN count(*)`
	readMark       = `MATCH (m:Mark) RETURN m.stamp, m.built, [m.src, m.dst]`
	countNodes     = `UNWIND $nodes AS id MATCH (n:Node {id: id}) RETURN count(n)`
	readChildren   = `UNWIND $nodes AS id MATCH (:Node {id: id})-[:LEADS_TO]->(child)
		WITH collect([id, child.id]) AS edges MATCH (m:Mark) RETURN m.stamp, m.built, edges`
)

var errOvertaken = errors.New("the graph changed under the projection")

// mark returns the zero mark for a graph that is missing.
func (g graph) mark(ctx context.Context) (at mark, err error) {
	err = g.row(ctx, "GRAPH.RO_QUERY", readMark, nil, &at.Stamp, &at.Built, &at.Copied)
	if errors.Is(err, errNoRow) {
		return mark{}, nil
	}
	return at, err
}

// reset leaves an empty graph that is yet to be built.
func (g graph) reset(ctx context.Context, stamp int64) error {
	if err := g.drop(ctx); err != nil {
		return err
	}
	// In this order, a graph that is emptied meanwhile cannot end with a stamp and no index.
	for _, cypher := range []string{
		`CREATE (:Mark {stamp: 0, built: false, src: 0, dst: 0})`, `CREATE INDEX FOR (n:Node) ON (n.id)`, `MATCH (m:Mark) SET m.stamp = $stamp`,
	} {
		if _, err := g.send(ctx, "GRAPH.QUERY", cypher, parameters{"stamp": stamp}); err != nil {
			return err
		}
	}
	return nil
}

// write runs a query that moves the mark, and checks the count that it returns:
// FalkorDB drops an edge without a word if it cannot match one of its ends.
func (g graph) write(ctx context.Context, cypher string, from, to mark, params parameters, want int) error {
	params["from"], params["to"], params["built"], params["copied"] = from.Stamp, to.Stamp, to.Built, to.Copied
	var got int
	if err := g.row(ctx, "GRAPH.QUERY", cypher, params, &got); err != nil {
		return err
	}
	switch got {
	case want:
		return nil
	case 0:
		return errOvertaken
	}
	return errors.Join(fmt.Errorf("FalkorDB wrote %d of %d edges; the graph will be rebuilt", got, want), g.drop(ctx))
}

func (g graph) addEdges(ctx context.Context, cypher string, from, to mark, fans []fan) error {
	var nodes []int64
	for _, fan := range fans {
		nodes = append(append(nodes, fan.node), fan.others...)
	}
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)
	place := func(node int64) int64 {
		i, _ := slices.BinarySearch(nodes, node)
		return int64(i)
	}
	var edges [][4]int64
	for _, fan := range fans {
		for _, other := range fan.others {
			edges = append(edges, [4]int64{place(fan.node), place(other), fan.node, other})
		}
	}
	slices.SortFunc(edges, func(a, b [4]int64) int { return slices.Compare(a[:], b[:]) })
	edges = slices.Compact(edges)
	var kinds [16]ledger.Kind
	for i := range kinds {
		kinds[i] = ledger.Kind(i)
	}
	return g.write(ctx, cypher, from, to, parameters{"nodes": nodes, "edges": edges, "kinds": kinds}, len(edges))
}

// addIncoming adds the edges into each fan's node that the graph lacks. Nodes that are all
// new have none, which spares a search for each edge that costs more than writing it.
func (g graph) addIncoming(ctx context.Context, from, to mark, fans []fan) error {
	nodes := make([]int64, len(fans))
	for i, fan := range fans {
		nodes[i] = fan.node
	}
	var known int
	if err := g.row(ctx, "GRAPH.RO_QUERY", countNodes, parameters{"nodes": nodes}, &known); err != nil {
		return err
	}
	if known == 0 {
		return g.addEdges(ctx, createIncoming, from, to, fans)
	}
	return g.addEdges(ctx, mergeIncoming, from, to, fans)
}

func (g graph) remove(ctx context.Context, from, to mark, nodes []int64) error {
	return g.write(ctx, removeNodes, from, to, parameters{"nodes": nodes}, len(nodes))
}

// children returns the edges out of the nodes, and the mark as it was at that moment.
func (g graph) children(ctx context.Context, nodes []int64) (edges []edge, at mark, err error) {
	err = g.row(ctx, "GRAPH.RO_QUERY", readChildren, parameters{"nodes": nodes}, &at.Stamp, &at.Built, &edges)
	return edges, at, err
}
