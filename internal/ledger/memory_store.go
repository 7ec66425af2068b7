package ledger

import (
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// NeverStored is the removal time of a memory that Hindsight has not been sent.
var NeverStored = time.Unix(0, 0)

// QueueMemory inserts a memory, or completes an upload with the text that was read back.
func (l *Ledger) QueueMemory(batch *pgx.Batch, m Memory, body Body, findings any) {
	e := m.Envelope
	batch.Queue(`INSERT INTO memories (id, bank_id, document_id, source, parents, key_id, class, source_id, session_id,
			content_type, trust, effective_trust, sha256, event_time, accepted_at, score, verdict, body, findings, removed_at)
		VALUES ($1, $2, $3, $4, coalesce($5::bigint[], '{}'), $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)
		ON CONFLICT (id) DO UPDATE SET parents = excluded.parents, effective_trust = $12, sha256 = $13, score = $16,
			verdict = $17, body = $18, findings = $19`,
		m.ID, m.BankID, m.DocumentID, m.Source, m.Parents, m.KeyID, e.SourceClass, e.SourceID, e.SessionID, e.ContentType,
		e.Trust, e.EffectiveTrust, e.SHA256, e.EventTime, e.AcceptedTime, m.Score, m.Verdict,
		l.Seal(body), l.Seal(findings), m.RemovedAt)
}

// QueueScore stores a memory's new score.
func (l *Ledger) QueueScore(batch *pgx.Batch, memory Node, score float64, verdict string, findings any) {
	batch.Queue(`UPDATE memories SET score = $2, verdict = $3, findings = $4 WHERE id = $1 AND purged_at IS NULL`,
		memory, score, verdict, l.Seal(findings))
}

// QueueDeleted notes that an agent deleted or replaced memories and, if removed, that Hindsight has lost them already.
func QueueDeleted(batch *pgx.Batch, memories []Node, removed bool) {
	batch.Queue(`UPDATE memories SET deleted_at = coalesce(deleted_at, now()),
		removed_at = coalesce(removed_at, CASE WHEN $2 THEN now() END) WHERE id = ANY($1)`, memories, removed)
}

// QueueRemoved notes that Hindsight no longer holds the memories.
func QueueRemoved(batch *pgx.Batch, memories []Node) {
	batch.Queue(`UPDATE memories SET removed_at = clock_timestamp() WHERE id = ANY($1) AND removed_at IS NULL`, memories)
}

// QueueStored notes that Hindsight may hold the memories from now on.
func QueueStored(batch *pgx.Batch, memories []Node) {
	batch.Queue(`UPDATE memories SET removed_at = NULL WHERE id = ANY($1) AND removed_at IS NOT NULL`, memories)
}

// QueueExpired erases the text of those of the memories that an agent has deleted.
func QueueExpired(batch *pgx.Batch, memories []Node) {
	batch.Queue(`UPDATE memories SET body = NULL, findings = NULL WHERE id = ANY($1) AND deleted_at IS NOT NULL`, memories)
}

// QueuePurged erases the memories' text and source id for good, and tells how many still had either.
func QueuePurged(batch *pgx.Batch, memories []Node, erased func(count int64)) {
	batch.Queue(`UPDATE tombstones SET words = NULL WHERE origin = ANY($1) AND words IS NOT NULL`, memories)
	batch.Queue(`UPDATE memories SET body = NULL, findings = NULL, source_id = '', purged_at = coalesce(purged_at, now())
		WHERE id = ANY($1) AND (purged_at IS NULL OR source_id <> '')`, memories).
		Exec(func(tag pgconn.CommandTag) error {
			erased(tag.RowsAffected())
			return nil
		})
}
