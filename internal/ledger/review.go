package ledger

import (
	"github.com/jackc/pgx/v5"

	"memoryguard/internal/identity"
)

// FoundLie is true of a row q of quarantine whose heal vaulted the memory for being or repeating the lie.
const FoundLie = `q.heal_id <> 0 AND q.state = 'vaulted' AND q.reason IS DISTINCT FROM 'analyst'`

// QueueReviewed records an analyst's decision, 'released' or 'vaulted', under every heal that withholds the memories.
func QueueReviewed(batch *pgx.Batch, memories []Node, state string, by identity.Key) {
	batch.Queue(`UPDATE quarantine q SET state = $2, reason = 'analyst', returned = `+FoundLie+`,
			reviewed_by = $3, reviewer = $4, reviewed_at = now()
		WHERE node = ANY($1) AND state NOT IN ('released', $2)`, memories, state, by.Person, by.PersonID)
}

// QueueJudged records what an analyst makes of memories under one heal, whether or not it had reached them.
func QueueJudged(batch *pgx.Batch, heal int64, memories []Node, state, reason string, by identity.Key) {
	batch.Queue(`INSERT INTO quarantine (node, heal_id, state, reason, reached, reviewed_by, reviewer, reviewed_at)
		SELECT DISTINCT unnest($2::bigint[]), $1::bigint, $3, $4, true, $5, $6::bigint, now()
		ON CONFLICT (node, heal_id) DO UPDATE SET state = $3, reason = $4, reviewed_by = $5, reviewer = $6, reviewed_at = now()`,
		heal, memories, state, reason, by.Person, by.PersonID)
}

// QueueHideReach adds all that the memories led to, to a heal. Queue it under the bank's lock.
func QueueHideReach(batch *pgx.Batch, heal int64, memories []Node) {
	batch.Queue(`WITH RECURSIVE seeds (node) AS (SELECT unnest($2::bigint[])), `+hideReach, heal, memories)
}

// QueueReviewReason says why the guard has just kept a write for review.
func QueueReviewReason(batch *pgx.Batch, memory Node, reason string) {
	batch.Queue(`UPDATE quarantine SET reason = $2 WHERE node = $1 AND heal_id = 0 AND state = 'review'`, memory, reason)
}

// QueuePutBack frees a write of an analyst's, in the batch that stores it, from what withholds the memory that it quotes.
func QueuePutBack(batch *pgx.Batch, memory Node, by identity.Key) {
	batch.Queue(`UPDATE quarantine SET state = 'released', reason = 'put_back', reached = true,
		reviewed_by = $2, reviewer = $3, reviewed_at = now() WHERE node = $1 AND state <> 'vaulted'`, memory, by.Person, by.PersonID)
}
