package ledger

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Write is a change on its way to Hindsight. It stays in the ledger until its
// outcome is known, so that a heal can wait for it and a crash cannot lose it.
type Write struct {
	ID        uuid.UUID
	BankID    int64
	Documents []string
	// Added are the memories that it brings, and Superseded those that it deletes or replaces.
	Added, Superseded []Node
	// Operations are Hindsight's, for an asynchronous write.
	Operations []string
	// TakesOver is true if it also supersedes what other writes did, which Superseded does not list.
	TakesOver bool `db:"-"`
	// Repeatable is true if the client named the operation, and so may send it again.
	Repeatable bool `db:"-"`
}

// Outcome is what became of a write.
type Outcome int

// The outcomes.
const (
	// Landed: Hindsight has the change.
	Landed Outcome = iota
	// Refused: Hindsight said no and changed nothing, so the ledger takes the change back.
	Refused
	// Broken: the caller was told of a failure, so the change is taken back on both sides.
	Broken
	// Cut: as Broken, but Hindsight may be carrying it out still.
	Cut
	// Failed: an accepted operation failed. The caller can see that and retry it.
	Failed
	// Lost: nobody heard the outcome, so the change is finished from the ledger.
	Lost
)

// unflushed lets a batch commit without waiting for the disk.
const unflushed = `SELECT set_config('synchronous_commit', 'off', true)`

// QueueWrite records a write in the transaction that commits its memories.
func QueueWrite(batch *pgx.Batch, write Write) {
	batch.Queue(`
		WITH others AS (UPDATE writes SET overlapped = true WHERE bank_id = $2 AND documents && $3 AND NOT overlapped)
		INSERT INTO writes (id, bank_id, documents, added, superseded, operations, overlapped, check_at)
		VALUES ($1, $2, coalesce($3::text[], '{}'), coalesce($4::bigint[], '{}'), coalesce($5::bigint[], '{}'),
			coalesce($6::text[], '{}'), EXISTS (SELECT FROM writes WHERE bank_id = $2 AND documents && $3), now() + $7)`,
		write.ID, write.BankID, write.Documents, write.Added, write.Superseded, write.Operations, LeaseTime)
}

// Writes to one document may overlap and fail in any order. A memory that they superseded
// is listed by each of them, and comes back only when the last of those has failed.

// QueueTakeOver has a recorded write supersede, in the documents, all that the others under way do.
func QueueTakeOver(batch *pgx.Batch, write *Write, documents []string) {
	write.TakesOver = true
	batch.Queue(`UPDATE writes SET superseded = superseded || array(SELECT DISTINCT m.id
		FROM (SELECT superseded FROM writes WHERE bank_id = $2 AND documents && $3 AND id <> $1 ORDER BY id FOR UPDATE) o
		JOIN memories m ON m.id = ANY(o.superseded) WHERE m.document_id = ANY($3)) WHERE id = $1`, write.ID, write.BankID, documents)
}

// QueueFinal keeps the writes under way from bringing back anything in the documents.
func QueueFinal(batch *pgx.Batch, bankID int64, documents []string) {
	batch.Queue(`UPDATE writes o SET superseded = array(SELECT id FROM memories WHERE id = ANY(o.superseded) AND document_id <> ALL($2))
		WHERE bank_id = $1 AND documents && $2`, bankID, documents)
}

// queueGoneForGood takes the memories in a column of the write out of the other writes' lists.
func queueGoneForGood(batch *pgx.Batch, write Write, column string) {
	batch.Queue(`UPDATE writes o SET superseded = array(SELECT unnest(o.superseded) EXCEPT SELECT unnest(w.`+column+`)) FROM writes w
		WHERE w.id = $1 AND w.overlapped AND o.bank_id = w.bank_id AND o.id <> w.id AND o.superseded && w.`+column, write.ID)
}

// QueueAccepted notes the operations under which Hindsight took an asynchronous write, and makes it due.
func QueueAccepted(batch *pgx.Batch, write Write, operations []string) {
	batch.Queue(unflushed)
	batch.Queue(`UPDATE writes SET operations = $2, check_at = now() WHERE id = $1`, write.ID, operations)
}

// QueueOutcome ends a write: the ledger keeps the change, takes it back, or has it finished by a rebuild.
func QueueOutcome(batch *pgx.Batch, write Write, result Outcome) {
	if result == Landed {
		batch.Queue(`SELECT FROM writes WHERE id = $1 FOR UPDATE`, write.ID)
	} else {
		// Overlapping writes fail one at a time, so that each sees whether the other still stands.
		batch.Queue(`SELECT FROM writes WHERE id = $1 OR bank_id = $2 AND documents && $3 ORDER BY id FOR UPDATE`,
			write.ID, write.BankID, write.Documents)
	}
	if result == Cut || result == Lost {
		queueDoubt(batch, write)
	}
	switch result {
	case Landed:
		// The write itself is durable. If a crash loses this note, it counts as lost and is finished from the ledger.
		batch.Queue(unflushed)
		if len(write.Superseded) > 0 || write.TakesOver {
			queueGoneForGood(batch, write, "superseded")
			// After an overlap Hindsight may have applied the writes in the other order.
			batch.Queue(soil+` FROM writes w
				WHERE w.id = $1 AND d.bank_id = w.bank_id AND d.id = ANY(w.documents) AND w.overlapped`, write.ID)
			batch.Queue(`UPDATE memories m SET removed_at = clock_timestamp() FROM writes w
				WHERE w.id = $1 AND NOT w.overlapped AND m.id = ANY(w.superseded) AND m.removed_at IS NULL
				AND NOT EXISTS (SELECT FROM documents WHERE bank_id = m.bank_id AND id = m.document_id AND may_return)`, write.ID)
		}
	case Refused, Broken, Cut:
		batch.Queue(`UPDATE documents d SET dirty = dirty OR $2 OR w.overlapped, version = version + 1
			FROM writes w WHERE w.id = $1 AND d.bank_id = w.bank_id AND d.id = ANY(w.documents)`, write.ID, result != Refused)
		batch.Queue(`UPDATE memories m SET deleted_at = now(), removed_at = CASE WHEN $2 THEN to_timestamp(0) END
			FROM writes w WHERE w.id = $1 AND m.id = ANY(w.added)`, write.ID, result == Refused)
		queueGoneForGood(batch, write, "added")
		batch.Queue(`UPDATE memories m SET deleted_at = NULL FROM writes w WHERE w.id = $1 AND m.id = ANY(w.superseded)
			AND NOT EXISTS (SELECT FROM writes o WHERE o.bank_id = w.bank_id AND o.id <> w.id AND m.id = ANY(o.superseded))`, write.ID)
		batch.Queue(`DELETE FROM operations o USING writes w WHERE w.id = $1 AND o.id = ANY(w.operations)`, write.ID)
	case Lost, Failed:
		queueGoneForGood(batch, write, "superseded")
	}
	if result == Cut && len(write.Operations) > 0 {
		// It may wait in Hindsight's queue for any time, so the rebuild waits for its end.
		batch.Queue(`UPDATE writes SET superseded = '{}', check_at = now() WHERE id = $1`, write.ID)
	} else {
		batch.Queue(`DELETE FROM writes WHERE id = $1`, write.ID)
	}
}

// queueDoubt casts doubt on the documents of a write. Only a deletion brings no text.
func queueDoubt(batch *pgx.Batch, write Write) {
	batch.Queue(soil+`, doubted_at = now(),
			may_return = may_return OR w.added <> '{}' OR w.superseded = '{}'
		FROM writes w WHERE w.id = $1 AND d.bank_id = w.bank_id AND d.id = ANY(w.documents)`, write.ID)
}
