package ledger

import "github.com/jackc/pgx/v5"

// QueueWithheld keeps a new write from agents. Heal 0 is the guard's own decision.
func QueueWithheld(batch *pgx.Batch, node Node, heal int64, state string) {
	batch.Queue(`INSERT INTO quarantine (node, heal_id, state) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, node, heal, state)
}

// QueueVetted stops hiding a memory for being unread. What a heal withholds stays withheld.
func QueueVetted(batch *pgx.Batch, memory Node) {
	batch.Queue(`DELETE FROM quarantine WHERE node = $1 AND heal_id = 0 AND state = 'hidden'`, memory)
}

// QueueReached adds a node to a heal's radius.
func QueueReached(batch *pgx.Batch, node Node, heal int64) {
	batch.Queue(`INSERT INTO quarantine (node, heal_id, state, reached) VALUES ($1, $2, 'hidden', true) ON CONFLICT DO NOTHING`, node, heal)
}

// hideReach ends a statement whose CTE seeds names nodes: it adds them, and all that they led to, to heal $1.
// The OFFSET keeps the planner on the index however many seeds there are.
const hideReach = `reach (node) AS (
		SELECT node FROM seeds
		UNION
		SELECT e.dst FROM reach, LATERAL (SELECT dst FROM edges WHERE src = reach.node OFFSET 0) e)
	INSERT INTO quarantine (node, heal_id, state, reached)
	SELECT node, $1, 'hidden', true FROM reach ORDER BY node ON CONFLICT DO NOTHING`

// QueueContainment vaults the memories that a heal's root stands for, and hides all that they led to.
// Queue it under the bank's lock, after the heal's tombstones.
func QueueContainment(batch *pgx.Batch, heal int64, root Node, memories []Node) {
	batch.Queue(`INSERT INTO quarantine (node, heal_id, state, reached, reason)
		SELECT DISTINCT node, $1::bigint, CASE WHEN node`+IsMemory+` THEN 'vaulted' ELSE 'hidden' END, true, 'root'
		FROM unnest($2::bigint[] || $3::bigint) node`, heal, memories, root)
	QueueHideReach(batch, heal, memories)
	// A retain looks at only a few carriers of each mark, so it can miss an edge that is inferred here.
	batch.Queue(`WITH RECURSIVE seeds (node, origin) AS (
			SELECT k.memory, min(t.origin) FROM tombstones t
			CROSS JOIN LATERAL (SELECT min(dst) AS answer FROM edges WHERE src = t.origin AND dst`+IsAnswer+`) served
			CROSS JOIN LATERAL (SELECT memory FROM marks WHERE bank_id = t.bank_id AND digest = t.digest AND memory > served.answer OFFSET 0) k
			WHERE t.heal_id = $1 AND NOT t.weak AND NOT EXISTS (SELECT FROM record_marks WHERE digest = t.digest OFFSET 0)
				AND NOT EXISTS (SELECT FROM quarantine WHERE node = k.memory AND heal_id = $1 OFFSET 0)
				AND (SELECT class FROM memories WHERE id = k.memory) IN ('agent', 'unknown')
			GROUP BY k.memory),
		linked AS (INSERT INTO edges (src, dst, inferred) SELECT origin, node, true FROM seeds ON CONFLICT DO NOTHING),
		projected AS (INSERT INTO graph_outbox (dst, srcs) SELECT node, ARRAY[origin] FROM seeds), `+hideReach, heal)
}

// Fate is where a heal sorts a hidden memory, and why.
type Fate struct {
	Node        int64   `json:"node"`
	State       string  `json:"state"`
	Reason      string  `json:"reason"`
	SupportedBy []int64 `json:"supported_by"`
}

// QueueFates sorts memories that the heal still hides.
func QueueFates(batch *pgx.Batch, heal int64, fates []Fate) {
	nodes := make([]int64, len(fates))
	for i, fate := range fates {
		nodes[i] = fate.Node
	}
	batch.Queue(`UPDATE quarantine q SET state = v.state, reason = v.reason, supported_by = v.supported_by
		FROM jsonb_to_recordset($2) v (node bigint, state text, reason text, supported_by bigint[])
		WHERE q.node = v.node AND q.heal_id = $1 AND q.node = ANY($3) AND q.state = 'hidden'`, heal, fates, nodes)
}

// QueueUndone releases what a heal withholds, but for what was purged, and reopens its closed incidents.
func QueueUndone(batch *pgx.Batch, bankID, heal int64) {
	queueDirtyReached(batch, bankID, heal, `q.state <> 'released' OR m.removed_at IS NOT NULL`)
	QueueReopenUnder(batch, []int64{heal})
	batch.Queue(`UPDATE quarantine q SET state = 'released', reason = 'undone' WHERE heal_id = $1 AND state <> 'released'
		AND NOT EXISTS (SELECT FROM memories WHERE id = q.node AND purged_at IS NOT NULL)`, heal)
}
