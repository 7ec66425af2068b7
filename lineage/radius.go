package lineage

import (
	"context"
	"errors"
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
	// Parent is a node one step nearer the root that leads to this one: the most suspect, and of
	// equals the oldest. The root has none.
	Parent ledger.Node `json:"parent"`
}

// Radius returns the root and all that it led to, by depth and then by id. It has
// every edge that was committed before the call, whichever engine walked it.
// A source stands for its sender, under every key.
func (l *Lineage) Radius(ctx context.Context, root ledger.Node) (reached []Reached, engine string, err error) {
	from := start{root: root, suspicion: func(memories []int64) (map[int64]float64, error) { return l.suspicion(ctx, memories) }}
	if root.Kind() == ledger.SourceNode {
		if from.alike, err = ledger.Column[int64](ctx, l.ledger.DB, ledger.SourcesOf("$1"), root); err != nil {
			return nil, engineLedger, err
		}
	}
	if l.HasGraph() {
		if reached, err = l.walkGraph(ctx, from); err == nil || ctx.Err() != nil {
			return reached, engineFalkorDB, err
		}
		l.log.WarnContext(ctx, "walking lineage in the ledger", "cause", err)
	}
	reached, err = from.walk(func(nodes []int64) ([]edge, error) {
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

func (l *Lineage) walkGraph(ctx context.Context, from start) ([]Reached, error) {
	p, err := l.catchUp(ctx)
	if err != nil {
		return nil, err
	}
	return from.walk(func(nodes []int64) ([]edge, error) {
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

// suspicion ranks memories: first those that an incident or a heal points at, and then by score.
func (l *Lineage) suspicion(ctx context.Context, memories []int64) (map[int64]float64, error) {
	rows, err := l.ledger.DB.Query(ctx, `SELECT m.id, m.score
			+ (EXISTS (SELECT FROM incidents WHERE origin = m.id AND state <> 'dismissed'))::int
			+ (EXISTS (SELECT FROM quarantine WHERE node = m.id AND state = 'vaulted'))::int
		FROM unnest($1::bigint[]) n (id), LATERAL (SELECT id, score FROM memories WHERE id = n.id OFFSET 0) m`, memories)
	if err != nil {
		return nil, err
	}
	ranks := make(map[int64]float64, len(memories))
	var id int64
	var rank float64
	_, err = pgx.ForEachRow(rows, []any{&id, &rank}, func() error {
		ranks[id] = rank
		return nil
	})
	return ranks, err
}
