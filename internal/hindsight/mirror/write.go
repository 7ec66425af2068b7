package mirror

import (
	"context"
	"net/http"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

// Write is a change on its way to Hindsight. It stays in the ledger until its
// outcome is known, so that a heal can wait for it and a crash cannot lose it.
type Write struct {
	ID        uuid.UUID
	BankID    int64
	Documents []string
	// Added are the memories that it brings, and Superseded those that it deletes or replaces.
	Added, Superseded []ledger.Node
	// Operations are Hindsight's, for an asynchronous write.
	Operations []string
	// Repeatable is true if the client named the operation, and so may send it again.
	Repeatable bool `db:"-"`
}

type outcome int

const (
	// landed: Hindsight has the change.
	landed outcome = iota
	// refused: Hindsight said no and changed nothing, so the ledger takes the change back.
	refused
	// broken: the caller was told of a failure, so the change is taken back on both sides.
	broken
	// cut: as broken, but Hindsight may be carrying it out still.
	cut
	// failed: an accepted operation failed. The caller can see that and retry it.
	failed
	// lost: nobody heard the outcome, so the change is finished from the ledger.
	lost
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
		write.ID, write.BankID, write.Documents, write.Added, write.Superseded, write.Operations, ledger.LeaseTime)
}

// Forward sends a recorded write and notes the outcome. It goes on if the caller
// hangs up, as Hindsight would.
func (m *Mirror) Forward(ctx context.Context, write Write, request hindsight.Request) (*hindsight.Reply, error) {
	ctx = context.WithoutCancel(ctx)
	stop := ledger.KeepAlive(func() {
		// If this fails the write counts as lost, and is finished from the ledger.
		_, _ = m.ledger.DB.Exec(ctx, `UPDATE writes SET check_at = now() + $2 WHERE id = $1`, write.ID, ledger.LeaseTime)
	})
	reply, err := m.hindsight.Do(ctx, request)
	stop()
	// An outcome that cannot be noted is found again by Settle, so the caller gets Hindsight's answer either way.
	switch status := hindsight.Status(err); {
	case err == nil && len(write.Operations) > 0 && slices.Equal(write.Operations, operationsOf(reply)):
		m.accepted.add(write.ID)
	case err == nil && len(operationsOf(reply)) > 0:
		batch := &pgx.Batch{}
		batch.Queue(unflushed)
		batch.Queue(`UPDATE writes SET operations = $2, check_at = now() WHERE id = $1`, write.ID, operationsOf(reply))
		_ = ledger.Send(ctx, m.ledger.DB, batch)
	case err == nil, status == http.StatusNotFound && request.Method == http.MethodDelete:
		_ = m.settle(ctx, write, landed)
	case status/100 == 4:
		_ = m.settle(ctx, write, refused)
	case write.Repeatable:
		// Hindsight may know the operation, and would then store nothing for a repeat. So it stands, and Settle finishes it.
	case unheard(err):
		_ = m.settle(ctx, write, cut)
	default:
		_ = m.settle(ctx, write, broken)
	}
	return reply, err
}

func operationsOf(reply *hindsight.Reply) []string {
	var ids []string
	for _, id := range gjson.GetBytes(reply.Body, "operation_ids").Array() {
		ids = append(ids, id.Str)
	}
	if id := gjson.GetBytes(reply.Body, "operation_id").Str; id != "" && len(ids) == 0 {
		ids = append(ids, id)
	}
	return ids
}

func (m *Mirror) settle(ctx context.Context, write Write, result outcome) error {
	batch := &pgx.Batch{}
	batch.Queue(`SELECT FROM writes WHERE id = $1 FOR UPDATE`, write.ID)
	if result == cut || result == lost {
		queueDoubt(batch, write)
	}
	switch result {
	case landed:
		// The write itself is durable. If a crash loses this note, it counts as lost and is finished from the ledger.
		batch.Queue(unflushed)
		if len(write.Superseded) > 0 {
			// After an overlap Hindsight may have applied the writes in the other order.
			batch.Queue(`UPDATE documents d SET dirty = true, version = version + 1 FROM writes w
				WHERE w.id = $1 AND d.bank_id = w.bank_id AND d.id = ANY(w.documents) AND w.overlapped`, write.ID)
			batch.Queue(`UPDATE memories m SET removed_at = clock_timestamp() FROM writes w
				WHERE w.id = $1 AND NOT w.overlapped AND m.id = ANY(w.superseded) AND m.removed_at IS NULL
				AND NOT EXISTS (SELECT FROM documents WHERE bank_id = m.bank_id AND id = m.document_id AND may_return)`, write.ID)
		}
	case refused, broken, cut:
		batch.Queue(`UPDATE documents d SET dirty = dirty OR $2 OR w.overlapped, version = version + 1
			FROM writes w WHERE w.id = $1 AND d.bank_id = w.bank_id AND d.id = ANY(w.documents)`, write.ID, result != refused)
		batch.Queue(`UPDATE memories m SET deleted_at = now(), removed_at = CASE WHEN $2 THEN to_timestamp(0) END
			FROM writes w WHERE w.id = $1 AND m.id = ANY(w.added)`, write.ID, result == refused)
		batch.Queue(`UPDATE memories m SET deleted_at = NULL FROM writes w WHERE w.id = $1 AND m.id = ANY(w.superseded)`, write.ID)
		batch.Queue(`DELETE FROM operations o USING writes w WHERE w.id = $1 AND o.id = ANY(w.operations)`, write.ID)
	case lost, failed:
	}
	if result == cut && len(write.Operations) > 0 {
		// It may wait in Hindsight's queue for any time, so the rebuild waits for its end.
		batch.Queue(`UPDATE writes SET superseded = '{}', check_at = now() WHERE id = $1`, write.ID)
	} else {
		batch.Queue(`DELETE FROM writes WHERE id = $1`, write.ID)
	}
	return ledger.Retry(ctx, func() error { return ledger.Send(ctx, m.ledger.DB, &pgx.Batch{QueuedQueries: batch.QueuedQueries}) })
}

// Withdraw takes back a recorded write that will not be sent. If that fails, Settle finishes the write instead.
func (m *Mirror) Withdraw(ctx context.Context, write Write) { _ = m.settle(ctx, write, refused) }
