// Package mincut finds the cheapest edges whose removal parts a source from a sink.
package mincut

import "math"

// Uncuttable is the cost of an edge that no cut may take.
const Uncuttable = math.MaxInt32

// Edge leads from one node to another. Nodes are numbered from 0.
type Edge struct{ From, To, Cost int }

// Cut returns the cost of a minimum cut and the indexes of its edges. Of equally
// cheap cuts it is the one nearest the source. Every path from the source to the
// sink must have an edge that can be cut.
func Cut(nodes int, edges []Edge, source, sink int) (cost int, cut []int) {
	network := residual{leaving: make([][]int, nodes)}
	for _, edge := range edges {
		network.add(edge.From, edge.To, edge.Cost)
		network.add(edge.To, edge.From, 0)
	}
	for network.layer(source); network.depth[sink] > 0; network.layer(source) {
		for sent := -1; sent != 0; cost += sent {
			sent = network.push(source, sink, Uncuttable)
		}
	}
	for i, edge := range edges {
		if network.depth[edge.From] > 0 && network.depth[edge.To] == 0 {
			cut = append(cut, i)
		}
	}
	return cost, cut
}

// residual runs Dinic's algorithm. Arc i^1 is the reverse of arc i.
type residual struct {
	leaving      [][]int
	to, room     []int
	depth, tried []int
}

func (r *residual) add(from, to, room int) {
	r.leaving[from] = append(r.leaving[from], len(r.to))
	r.to, r.room = append(r.to, to), append(r.room, room)
}

// layer numbers the nodes that the source still reaches, from 1.
func (r *residual) layer(source int) {
	r.depth, r.tried = make([]int, len(r.leaving)), make([]int, len(r.leaving))
	r.depth[source] = 1
	for queue := []int{source}; len(queue) > 0; queue = queue[1:] {
		for _, arc := range r.leaving[queue[0]] {
			if next := r.to[arc]; r.room[arc] > 0 && r.depth[next] == 0 {
				r.depth[next] = r.depth[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
}

func (r *residual) push(node, sink, limit int) int {
	if node == sink {
		return limit
	}
	for ; r.tried[node] < len(r.leaving[node]); r.tried[node]++ {
		arc := r.leaving[node][r.tried[node]]
		if r.room[arc] == 0 || r.depth[r.to[arc]] != r.depth[node]+1 {
			continue
		}
		if sent := r.push(r.to[arc], sink, min(limit, r.room[arc])); sent > 0 {
			r.room[arc] -= sent
			r.room[arc^1] += sent
			return sent
		}
	}
	return 0
}
