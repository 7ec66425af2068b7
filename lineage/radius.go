package lineage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
)

const (
	// patience is how long a walk waits for the projection, and for each reply.
	patience = 2 * time.Second
	// longestBacklog is more rows than the projection drains in that time.
	longestBacklog = 10 * outboxBatch
	frontierBatch  = 5000
)

var (
	errBehind = errors.New("the graph is behind the ledger")
	errStale  = errors.New("the graph does not match the ledger, and is being rebuilt")
)

// Reached is a node of a blast radius.
type Reached struct {
	ID    ledger.Node `json:"id"`
	Depth int         `json:"depth"`
	// Parent is the oldest node one step nearer the root that leads to this one. The root has none.
	Parent ledger.Node `json:"parent"`
}

// Radius returns the root and all that it led to, by depth and then by id. It has
// every edge that was committed before the call, whichever engine walked it.
func (l *Lineage) Radius(ctx context.Context, root ledger.Node) (reached []Reached, engine string, err error) {
	if l.HasGraph() {
		if reached, err = l.walkGraph(ctx, root); err == nil || ctx.Err() != nil {
			return reached, engineFalkorDB, err
		}
		l.log.WarnContext(ctx, "walking lineage in the ledger", "cause", err)
	}
	reached, err = walk(root, func(nodes []int64) ([]edge, error) {
		// With = ANY, a plan that scans the table compares each edge with each node.
		rows, err := l.ledger.DB.Query(ctx, `SELECT src, dst FROM unnest($1::bigint[]) src JOIN edges USING (src)`, nodes)
		if err != nil {
			return nil, err
		}
		return pgx.CollectRows(rows, func(row pgx.CollectableRow) (e edge, err error) {
			err = row.Scan(&e[0], &e[1])
			return e, err
		})
	})
	return reached, engineLedger, err
}

func (l *Lineage) walkGraph(ctx context.Context, root ledger.Node) ([]Reached, error) {
	p, err := l.catchUp(ctx)
	if err != nil {
		return nil, err
	}
	return walk(root, func(nodes []int64) ([]edge, error) {
		waiting, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		edges, at, err := l.graph.children(waiting, nodes)
		if err == nil && at.Stamp > p.offered {
			// Either the projection has moved on, or the ledger was restored.
			var now position
			now, err = l.position(ctx)
			p.offered = now.offered
		}
		if err == nil && (!p.accepts(at) || !at.Built) {
			err = errStale
		}
		return edges, err
	})
}

// catchUp waits until the rows that are in the outbox now have left it.
func (l *Lineage) catchUp(ctx context.Context) (position, error) {
	p, err := l.position(ctx)
	if err != nil || p.last == 0 && p.applied != 0 {
		return p, err
	}
	if p.last-p.first > longestBacklog {
		return p, errBehind
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for target, pause := p.last, time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		if err := l.Project(waiting); err != nil {
			return p, err
		}
		if p, err = l.position(ctx); err != nil {
			return p, err
		}
		if p.first == 0 || p.first > target {
			// A build empties the outbox before it has copied the edges.
			if at, err := l.graph.mark(waiting); err != nil || at.Built {
				return p, err
			}
		}
		if sleep(waiting, pause) != nil {
			return p, errBehind
		}
	}
}

// walk is a breadth-first search, a level at a time. A variable-length MATCH lists
// every path, and algo.BFS copies the whole graph on each call.
func walk(root ledger.Node, children func(nodes []int64) ([]edge, error)) ([]Reached, error) {
	reached := []Reached{{ID: root}}
	seen := map[int64]bool{int64(root): true}
	for frontier, depth := []int64{int64(root)}, 1; len(frontier) > 0; depth++ {
		start := len(reached)
		for nodes := range slices.Chunk(frontier, frontierBatch) {
			edges, err := children(nodes)
			if err != nil {
				return nil, err
			}
			slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a[0], b[0]) })
			for _, e := range edges {
				if !seen[e[1]] {
					seen[e[1]] = true
					reached = append(reached, Reached{ID: ledger.Node(e[1]), Depth: depth, Parent: ledger.Node(e[0])})
				}
			}
		}
		level := reached[start:]
		slices.SortFunc(level, byPlace)
		frontier = frontier[:0]
		for _, node := range level {
			frontier = append(frontier, int64(node.ID))
		}
	}
	return reached, nil
}

func byPlace(a, b Reached) int { return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.ID, b.ID)) }
