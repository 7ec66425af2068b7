package heal

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
)

// rejoin has the heals whose claims a stored memory repeats take it out of Hindsight, and reports whether there are any.
func (h *Healer) rejoin(ctx context.Context, by ledger.Caller, stored ledger.Node) (joined bool, err error) {
	heals, err := ledger.Column[healID](ctx, h.books.DB, `SELECT heal_id FROM quarantine
		WHERE node = $1 AND heal_id > 0 AND NOT reached AND (SELECT verdict FROM memories WHERE id = $1) <> 'quarantine'`, stored)
	if err != nil {
		return false, err
	}
	for _, id := range heals {
		err := h.apply(ctx, by, id.name(), func(_ pgx.Tx, j job, batch *pgx.Batch) error {
			switch j.state {
			case undone, failed: // A retry of a failed heal finds it.
			case done, waiting:
				ledger.QueueLock(batch, by.Bank.ID)
				j.queueResume(batch, []ledger.Node{stored})
			default:
				return memory.ErrHealBusy
			}
			return nil
		})
		if err != nil {
			return true, err
		}
	}
	return len(heals) > 0, nil
}

// queueResume adds memories and all that they led to, to a heal that has no step under way, and runs it again from its sorting.
// Queue it under the bank's lock.
func (j job) queueResume(batch *pgx.Batch, memories []ledger.Node) {
	ledger.QueueHideReach(batch, int64(j.id), memories)
	ledger.QueueHold(batch, j.by.Bank.ID, ledger.HoldDerived, j.id.name())
	batch.Queue(`UPDATE heals SET `+enter+`, rounds = 0, checks = '[]' WHERE id = $2`, sorting, j.id)
}
