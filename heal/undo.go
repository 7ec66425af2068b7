package heal

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/assess"
)

// change lets an analyst's act queue its statements while the heal stands still, and returns the heal as it then is.
func (h *Healer) change(ctx context.Context, by ledger.Caller, id string, act func(pgx.Tx, job, *pgx.Batch) error) (Report, error) {
	err := ledger.Retry(ctx, func() error {
		return h.books.Transact(ctx, func(tx pgx.Tx) error {
			j, err := h.find(ctx, tx, by, id)
			if err != nil {
				return err
			}
			batch := &pgx.Batch{}
			j.queueStill(batch)
			if err := act(tx, j, batch); err != nil {
				return err
			}
			return ledger.Send(ctx, tx, batch)
		})
	})
	if err != nil {
		return Report{}, err
	}
	h.wake()
	return h.Get(ctx, by, id)
}

// Undo releases all that a heal withholds, in any state, and lets its tombstones lapse.
// What another heal or the scanner also withholds stays withheld, and what was purged stays gone.
// Once its root has been purged, a heal stands. An undo does not say that the text is harmless, so the scanner learns nothing.
func (h *Healer) Undo(ctx context.Context, by ledger.Caller, id string) (Report, error) {
	report, err := h.change(ctx, by, id, func(tx pgx.Tx, j job, batch *pgx.Batch) error {
		if j.state == undone {
			return nil
		}
		ids, err := h.chiefRoots(ctx, tx, j)
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			var purged bool
			err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM quarantine q JOIN memories m ON m.id = q.node
				WHERE q.heal_id = $1 AND q.reason = 'root' AND m.purged_at IS NOT NULL)`, j.id).Scan(&purged)
			if err != nil {
				return err
			}
			if purged {
				return fault.Conflict("purged", "the root of %s has been purged, so the heal cannot be undone; release what is left by review", id)
			}
		}
		assess.QueueForget(batch, ids)
		batch.Queue(`UPDATE heals SET `+enter+`, undone_by = $3 WHERE id = $2`, undone, j.id, by.Key.Person)
		ledger.QueueUndone(batch, by.Bank.ID, int64(j.id))
		batch.Queue(`DELETE FROM tombstones WHERE heal_id = $1`, j.id)
		ledger.QueueLift(batch, by.Bank.ID, ledger.HoldDerived, j.id.name())
		ledger.QueueLift(batch, by.Bank.ID, ledger.HoldWrites, j.id.name())
		j.queueEvent(batch, undone, map[string]any{"root": j.root})
		// So that no write is born hidden for this heal afterwards.
		return ledger.LockBank(ctx, tx, by.Bank.ID)
	})
	if err == nil {
		h.awaitRestored(ctx, by)
	}
	return report, err
}

// Retry starts a failed heal again from its sorting. What was done is not lost.
func (h *Healer) Retry(ctx context.Context, by ledger.Caller, id string) (Report, error) {
	return h.change(ctx, by, id, func(_ pgx.Tx, j job, batch *pgx.Batch) error {
		if j.state != failed {
			return fault.Conflict("not_failed", "%s is %s; only a failed heal is retried", id, j.state)
		}
		batch.Queue(`UPDATE heals SET `+enter+` WHERE id = $2`, sorting, j.id)
		j.queueEvent(batch, "retried", nil)
		return nil
	})
}
