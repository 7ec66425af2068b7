package lineage

import (
	"cmp"
	"maps"
	"slices"

	"memoryguard/internal/ledger"
)

// start is where a walk begins.
type start struct {
	root ledger.Node
	// alike are nodes whose children count as the root's.
	alike []int64
	// suspicion ranks memories that lead to the same node. Without it the oldest is the parent.
	suspicion func(memories []int64) (map[int64]float64, error)
}

// walk is a breadth-first search, a level at a time. A variable-length MATCH lists
// every path, and algo.BFS copies the whole graph on each call.
func (s start) walk(children func(nodes []int64) ([]edge, error)) ([]Reached, error) {
	reached := []Reached{{ID: s.root}}
	seen := map[int64]bool{int64(s.root): true}
	frontier := append([]int64{int64(s.root)}, slices.DeleteFunc(slices.Clone(s.alike), func(node int64) bool { return seen[node] })...)
	for depth := 1; len(frontier) > 0; depth++ {
		ranks, err := s.rank(frontier)
		if err != nil {
			return nil, err
		}
		edges, err := edgesFrom(frontier, seen, children)
		if err != nil {
			return nil, err
		}
		parents := map[int64]int64{}
		for _, e := range edges {
			parent := e[0]
			if isBundle(parent) {
				parent = parents[parent]
			}
			rival, met := parents[e[1]]
			if !seen[e[1]] && (!met || cmp.Or(cmp.Compare(ranks[parent], ranks[rival]), cmp.Compare(rival, parent)) > 0) {
				parents[e[1]] = parent
			}
		}
		for node := range parents {
			if isBundle(node) {
				seen[node] = true
				delete(parents, node)
			}
		}
		frontier = slices.Sorted(maps.Keys(parents))
		for _, node := range frontier {
			parent := ledger.Node(parents[node])
			if depth == 1 {
				parent = s.root
			}
			seen[node] = true
			reached = append(reached, Reached{ID: ledger.Node(node), Depth: depth, Parent: parent})
		}
	}
	return reached, nil
}

func isBundle(node int64) bool { return ledger.Node(node).Kind() == ledger.BundleNode }

// edgesFrom gives the edges out of a level, and then those out of the bundles that it leads to, which count as
// the level's own. Every edge into a bundle comes before any out of it.
func edgesFrom(level []int64, seen map[int64]bool, children func([]int64) ([]edge, error)) ([]edge, error) {
	var direct, bundled []edge
	opened := map[int64]bool{}
	for into := &direct; len(level) > 0; into = &bundled {
		var bundles []int64
		for nodes := range slices.Chunk(level, frontierBatch) {
			edges, err := children(nodes)
			if err != nil {
				return nil, err
			}
			for _, e := range edges {
				if isBundle(e[1]) && !seen[e[1]] && !opened[e[1]] {
					bundles, opened[e[1]] = append(bundles, e[1]), true
				}
			}
			*into = append(*into, edges...)
		}
		level = bundles
	}
	slices.SortFunc(bundled, func(a, b edge) int { return cmp.Compare(a[0], b[0]) })
	return append(direct, bundled...), nil
}

func (s start) rank(level []int64) (map[int64]float64, error) {
	memories := slices.DeleteFunc(slices.Clone(level), func(node int64) bool { return ledger.Node(node).Kind() != ledger.MemoryNode })
	if len(level) < 2 || len(memories) == 0 || s.suspicion == nil {
		return map[int64]float64{}, nil
	}
	return s.suspicion(memories)
}

func byPlace(a, b Reached) int { return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.ID, b.ID)) }
