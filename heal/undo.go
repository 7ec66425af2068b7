package heal

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/assess"
)

// act queues the statements of a change to a heal.
type act func(pgx.Tx, job, *pgx.Batch) error

// apply lets an act queue its statements while the heal stands still.
func (h *Healer) apply(ctx context.Context, by ledger.Caller, id string, queue act) error {
	defer h.wake()
	return ledger.Retry(ctx, func() error {
		return h.books.Transact(ctx, func(tx pgx.Tx) error {
			j, err := h.find(ctx, tx, by, id)
			if err != nil {
				return err
			}
			batch := &pgx.Batch{}
			j.queueStill(batch)
			if err := queue(tx, j, batch); err != nil {
				return err
			}
			return ledger.Send(ctx, tx, batch)
		})
	})
}

// change applies an analyst's act, and returns the heal as it then is.
func (h *Healer) change(ctx context.Context, by ledger.Caller, id string, queue act) (Report, error) {
	if err := h.apply(ctx, by, id, queue); err != nil {
		return Report{}, err
	}
	return h.Get(ctx, by, id)
}

// Undo releases all that a heal withholds, in any state and in every bank that it covers, and lets its tombstones lapse.
// What another heal or the scanner also withholds stays withheld, and what was purged stays gone.
// Once its root has been purged, a heal stands. An undo does not say that the text is harmless, so the scanner learns nothing.
func (h *Healer) Undo(ctx context.Context, by ledger.Caller, id string) (Report, error) {
	report, err := h.change(ctx, by, id, h.undoing(ctx))
	if err != nil {
		return report, err
	}
	if err := h.undoParts(ctx, by, report.ID); err != nil {
		return report, err
	}
	if report.Parts, err = h.partsOf(ctx, job{id: report.ID, by: by}); err == nil {
		h.awaitRestored(ctx, by)
	}
	return report, err
}

func (h *Healer) undoing(ctx context.Context) act {
	return func(tx pgx.Tx, j job, batch *pgx.Batch) error {
		if j.state == undone {
			return nil
		}
		var patterns []string
		if err := tx.QueryRow(ctx, `SELECT banks FROM heals WHERE id = $1`, j.id).Scan(&patterns); err != nil {
			return err
		}
		if err := checkBanks(j.by, patterns); err != nil {
			return err
		}
		if len(patterns) > 0 {
			ledger.QueueCoverLock(batch)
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
				return fault.Conflict("purged", "the root of %s has been purged, so the heal cannot be undone; release what is left by review", j.id.name())
			}
		}
		assess.QueueForget(batch, ids)
		batch.Queue(`UPDATE heals SET `+enter+`, undone_by = $3 WHERE id = $2`, undone, j.id, j.by.Key.Person)
		ledger.QueueUndone(batch, j.by.Bank.ID, int64(j.id))
		batch.Queue(`DELETE FROM tombstones WHERE heal_id = $1`, j.id)
		ledger.QueueLift(batch, j.by.Bank.ID, ledger.HoldDerived, j.id.name())
		ledger.QueueLift(batch, j.by.Bank.ID, ledger.HoldWrites, j.id.name())
		j.queueEvent(batch, undone, map[string]any{"root": j.root})
		// So that no write is born hidden for this heal afterwards.
		return ledger.LockBank(ctx, tx, j.by.Bank.ID)
	}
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
