package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// soil starts the statement that has documents d rebuilt. The new version keeps a rebuild under way from clearing the flag.
const soil = `UPDATE documents d SET dirty = true, version = version + 1`

// QueueDirty marks the documents of these memories, so that Hindsight's copies
// are rebuilt from the live parts. Queue it with every release and eviction.
func QueueDirty(batch *pgx.Batch, memories []Node) {
	batch.Queue(soil+` WHERE (d.bank_id, d.id) IN (SELECT bank_id, document_id FROM memories WHERE id = ANY($1))`, memories)
}

// QueueDirtyWithheld marks the documents of the memories that a heal withholds.
func QueueDirtyWithheld(batch *pgx.Batch, bankID, heal int64) {
	queueDirtyReached(batch, bankID, heal, `q.state <> 'released'`)
}

// QueueDirtyReleased marks the documents that were rebuilt while a heal hid a memory that is live again.
func QueueDirtyReleased(batch *pgx.Batch, bankID, heal int64) {
	queueDirtyReached(batch, bankID, heal, `m.status = 'live' AND m.removed_at IS NOT NULL`)
}

func queueDirtyReached(batch *pgx.Batch, bankID, heal int64, condition string) {
	batch.Queue(soil+` WHERE bank_id = $2 AND id IN (SELECT m.document_id FROM quarantine q
		JOIN memories_with_status m ON m.id = q.node WHERE q.heal_id = $1 AND (`+condition+`))`, heal, bankID)
}

// QueueVersion fails the batch, for Retry, if the document has changed since it was read at that version.
func QueueVersion(batch *pgx.Batch, bankID int64, id string, version int64, dirty bool) {
	batch.Queue(`INSERT INTO documents AS d (bank_id, id, dirty) VALUES ($1, $2, $4)
		ON CONFLICT (bank_id, id) DO UPDATE SET version = d.version + 1, dirty = d.dirty OR $4
		RETURNING require_fresh(version = $3::bigint + 1)`, bankID, id, version, dirty)
}

// NoteCompared records the hash under which Hindsight listed a document whose text matched the ledger's.
func (l *Ledger) NoteCompared(ctx context.Context, bankID int64, id string, version int64, hash string) error {
	_, err := l.DB.Exec(ctx, `UPDATE documents SET seen_hash = $3 || version WHERE bank_id = $1 AND id = $2 AND version = $4`,
		bankID, id, hash, version)
	return err
}

// RecheckDoubted has doubted documents rebuilt at doubling intervals, and a last time once the doubt has run out.
func (l *Ledger) RecheckDoubted(ctx context.Context, patience time.Duration) error {
	_, err := l.DB.Exec(ctx, soil+` WHERE (bank_id, id) IN (
		SELECT bank_id, id FROM documents WHERE doubted_at IS NOT NULL AND NOT dirty
		AND now() > least(doubted_at + $1::interval, rebuilt_at + greatest($2::interval, rebuilt_at - doubted_at))
		FOR UPDATE SKIP LOCKED)`, patience, LeaseTime)
	return err
}

// QueueHindsightRestored marks what changed since the time of Hindsight's backup, and counts the documents.
// Text that is back in Hindsight withholds its document until that is rebuilt.
func QueueHindsightRestored(batch *pgx.Batch, since time.Time, documents *int64) {
	batch.Queue(`WITH returned AS (UPDATE memories SET removed_at = NULL WHERE removed_at > greatest($1, accepted_at)),
		stale AS (`+soil+` WHERE rebuilt_at >= $1 OR (bank_id, id) IN (
			SELECT bank_id, document_id FROM memories WHERE greatest(accepted_at, deleted_at, removed_at) >= $1) RETURNING 1)
		SELECT count(*) FROM stale`, since).QueryRow(func(row pgx.Row) error { return row.Scan(documents) })
}

// Rebuild is one attempt to make Hindsight's copy of a document match the ledger. It is itself a
// call that may go unheard, so the document is in doubt from its start until its end is noted.
type Rebuild struct {
	BankID   int64
	Document string
	// MayReturn is true if an earlier call that had no reply may still bring text back.
	MayReturn bool

	doubtedAt *time.Time
	began     time.Time
}

// QueueStart reads the doubt that stands, if it is younger than patience, and casts the rebuild's own.
func (r *Rebuild) QueueStart(batch *pgx.Batch, patience time.Duration) {
	const stands = `(doubted_at > now() - $3::interval) IS TRUE`
	batch.Queue(`SELECT CASE WHEN `+stands+` THEN doubted_at END, may_return AND `+stands+`, now()
		FROM documents WHERE bank_id = $1 AND id = $2 FOR UPDATE`, r.BankID, r.Document, patience).
		QueryRow(func(row pgx.Row) error { return row.Scan(&r.doubtedAt, &r.MayReturn, &r.began) })
	batch.Queue(`UPDATE documents SET may_return = may_return AND `+stands+`, doubted_at = now()
		WHERE bank_id = $1 AND id = $2`, r.BankID, r.Document, patience)
}

// QueueSending notes that the rebuild is about to send text. Over a broken connection
// this can arrive after the rebuild has given up and taken back its doubt, and then does nothing.
func (r *Rebuild) QueueSending(batch *pgx.Batch) {
	batch.Queue(`UPDATE documents SET may_return = true WHERE bank_id = $1 AND id = $2 AND doubted_at IS NOT NULL`, r.BankID, r.Document)
}

// QueueUnheard keeps the document in doubt, since a call of the rebuild had no reply.
func (r *Rebuild) QueueUnheard(batch *pgx.Batch) {
	batch.Queue(`UPDATE documents SET doubted_at = now() WHERE bank_id = $1 AND id = $2`, r.BankID, r.Document)
}

// QueueHeard takes back the rebuild's own doubt.
func (r *Rebuild) QueueHeard(batch *pgx.Batch) {
	batch.Queue(`UPDATE documents SET doubted_at = $4, may_return = $5 WHERE bank_id = $1 AND id = $2 AND doubted_at = $3`,
		r.BankID, r.Document, r.began, r.doubtedAt, r.MayReturn)
}

// QueueSlow has the document rebuilt asynchronously from now on.
func (r *Rebuild) QueueSlow(batch *pgx.Batch) {
	batch.Queue(`UPDATE documents SET slow = true WHERE bank_id = $1 AND id = $2`, r.BankID, r.Document)
}

// QueueRebuilding notes the asynchronous rebuild of a document that is about to be sent or, with nil, that none is.
func QueueRebuilding(batch *pgx.Batch, bankID int64, document string, sent *Sent) {
	batch.Queue(`UPDATE documents SET rebuilding = $3 WHERE bank_id = $1 AND id = $2`, bankID, document, sent)
}

// Sent is what a rebuild has given Hindsight.
type Sent struct {
	// Operation is Hindsight's, or "" for a rebuild that is over when its call returns.
	Operation string `json:"operation"`
	// Version is the document's when it was found dirty, and Gone are the memories that the rebuild removes.
	Version int64  `json:"version"`
	Gone    []Node `json:"gone"`
}

// QueueRebuilt clears the document's flag, unless it has changed again meanwhile.
func QueueRebuilt(batch *pgx.Batch, bankID int64, document string, sent Sent) {
	batch.Queue(`UPDATE documents SET dirty = dirty AND version <> $3, rebuilt_version = $3, rebuilt_at = now()
		WHERE bank_id = $1 AND id = $2`, bankID, document, sent.Version)
	QueueRemoved(batch, sent.Gone)
}
