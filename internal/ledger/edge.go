package ledger

import (
	"slices"

	"github.com/jackc/pgx/v5"
)

// QueueEdges records the edges into a node and hands them to the projection.
// The caller has checked that all the nodes are of one bank.
func QueueEdges(batch *pgx.Batch, node Node, declared, inferred []Node) {
	if len(declared)+len(inferred) == 0 {
		return
	}
	batch.Queue(`
		WITH added AS (
			INSERT INTO edges (src, dst, inferred)
			SELECT src, $1, place > $3 FROM unnest($2::bigint[]) WITH ORDINALITY AS s (src, place)
			ON CONFLICT DO NOTHING)
		INSERT INTO graph_outbox (dst, srcs) VALUES ($1, $2)`,
		node, slices.Concat(declared, inferred), len(declared))
}

// A SpentAnswer a can go whole: nothing came of it, no heal reached it, and a
// later answer still shows that each of its memories has been served.
const SpentAnswer = `NOT EXISTS (SELECT FROM edges WHERE src = a.id) AND NOT EXISTS (SELECT FROM quarantine WHERE node = a.id)
	AND NOT EXISTS (SELECT FROM unnest(a.served) s (memory)
		WHERE (SELECT dst FROM edges WHERE src = s.memory AND dst > a.id AND dst` + IsAnswer + ` LIMIT 1) IS NULL)`

// A RoutineCall c can go whole: its one edge is from its session.
const RoutineCall = `NOT c.notable AND NOT EXISTS (SELECT FROM edges WHERE src = c.id)`

// QueueDropSpent deletes those of the nodes that are spent answers or routine calls, with their edges, and lists them.
func QueueDropSpent(batch *pgx.Batch, nodes []Node, dropped *[]Node) {
	batch.Queue(`WITH gone AS (DELETE FROM answers a WHERE id = ANY($1) AND `+SpentAnswer+` RETURNING id, served),
		unlinked AS (DELETE FROM edges USING gone, unnest(gone.served) s (memory) WHERE src = s.memory AND dst = gone.id),
		routine AS (DELETE FROM calls c WHERE id = ANY($1) AND `+RoutineCall+` RETURNING id, session),
		parted AS (DELETE FROM edges USING routine WHERE src = routine.session AND dst = routine.id)
		SELECT array(SELECT id FROM gone UNION ALL SELECT id FROM routine)`, nodes).
		QueryRow(func(row pgx.Row) error { return row.Scan(dropped) })
}
