package heal

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
)

// withheld selects the memories m that heal $1 keeps from agents.
const withheld = `quarantine q JOIN memories m ON m.id = q.node WHERE q.heal_id = $1 AND q.state <> 'released'`

func (h *Healer) evict(ctx context.Context, j job) error {
	if err := h.evictDocuments(ctx, j); err != nil {
		return err
	}
	if postponed, err := h.awaitLateWrites(ctx, j); postponed || err != nil {
		return err
	}
	poison, err := h.evictedPoison(ctx, j)
	if err != nil {
		return err
	}
	bank := h.upstream(j.by)
	if err := errors.Join(bank.RepairEntities(ctx, poison), bank.PurgeOperations(ctx, poison)); err != nil {
		return err
	}
	// Nothing derives from a write that Hindsight never had.
	var wasStored bool
	err = h.books.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+withheld+` AND coalesce(m.removed_at > m.accepted_at, true))`, j.id).Scan(&wasStored)
	if err != nil {
		return err
	}
	next := verifying
	if wasStored || j.rounds > 0 {
		next = waiting
	}
	batch := j.moveTo(next)
	j.queueEvent(batch, "evicted", map[string]any{"documents": len(poison.evicted)})
	return h.send(ctx, batch)
}

// awaitLateWrites has the eviction repeated later if a write whose reply was lost may yet bring the text back.
func (h *Healer) awaitLateWrites(ctx context.Context, j job) (postponed bool, err error) {
	lingering, err := ledger.Column[ledger.Node](ctx, h.books.DB, `SELECT m.id FROM `+withheld+` AND m.removed_at IS NULL`, j.id)
	if err != nil {
		return false, err
	}
	end, err := h.parts.Mirror.DoubtEnds(ctx, lingering)
	if err != nil || end == nil {
		return false, err
	}
	_, err = h.books.DB.Exec(ctx, `UPDATE heals SET due_at = $3, failing_since = NULL, error = $4 WHERE id = $1 AND state = $2`, j.id, j.state, end,
		"Hindsight may still carry out a write whose reply was lost, so the eviction is repeated at "+end.UTC().Format(time.RFC3339))
	return true, err
}

// evictDocuments holds the bank's writes, since one in flight would bring a deleted document back.
func (h *Healer) evictDocuments(ctx context.Context, j job) (err error) {
	bankID := j.by.Bank.ID
	err = h.books.Transact(ctx, func(tx pgx.Tx) error {
		batch := &pgx.Batch{}
		j.queueStill(batch)
		ledger.QueueHold(batch, bankID, ledger.HoldWrites, j.id.name())
		if err := ledger.LockBank(ctx, tx, bankID); err != nil {
			return err
		}
		return ledger.Send(ctx, tx, batch)
	})
	if err != nil {
		return err
	}
	defer func() {
		lifting, cancel := context.WithTimeout(context.WithoutCancel(ctx), ledger.LeaseTime)
		defer cancel()
		batch := &pgx.Batch{}
		ledger.QueueLift(batch, bankID, ledger.HoldWrites, j.id.name())
		err = errors.Join(err, h.send(lifting, batch))
	}()
	if err := h.parts.Mirror.Drain(ctx, bankID); err != nil {
		return err
	}
	if err := h.upstream(j.by).AwaitWrites(ctx); err != nil {
		return err
	}
	// The second pass restores a released memory whose document was rebuilt while it was hidden.
	for _, queueStale := range []func(*pgx.Batch, int64, int64){ledger.QueueDirtyWithheld, ledger.QueueDirtyReleased} {
		batch := &pgx.Batch{}
		queueStale(batch, bankID, int64(j.id))
		if err := h.send(ctx, batch); err != nil {
			return err
		}
		if err := h.parts.Mirror.Flush(ctx, bankID); err != nil {
			return err
		}
	}
	return nil
}

func (h *Healer) evictedPoison(ctx context.Context, j job) (*poison, error) {
	poison, err := h.poisonOf(ctx, h.books.DB, j)
	if err != nil {
		return nil, err
	}
	documents, err := ledger.Column[string](ctx, h.books.DB, `SELECT DISTINCT m.document_id FROM `+withheld+` AND m.document_id <> ''`, j.id)
	poison.evicted = make(map[string]bool, len(documents))
	for _, document := range documents {
		poison.evicted[document] = true
	}
	return poison, err
}
