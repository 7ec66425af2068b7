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
