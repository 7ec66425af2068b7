package heal

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight/scrub"
	"memoryguard/internal/ledger"
)

func (h *Healer) needsApproval(cost scrub.Cost) bool {
	return cost.Facts+cost.Models > h.parts.Config.RebuildLimit
}

// rebuild resumes the bank's rebuild, or starts one for all the heals that wait.
// It is finished even if they are undone, since it has deleted the bank's models.
func (h *Healer) rebuild(ctx context.Context, self ledger.Caller) error {
	bankID := self.Bank.ID
	var sealed []byte
	if err := h.books.DB.QueryRow(ctx, `SELECT (SELECT progress FROM rebuilds WHERE bank_id = $1)`, bankID).Scan(&sealed); err != nil {
		return err
	}
	if sealed == nil {
		return h.admitRebuild(ctx, self)
	}
	var progress scrub.Progress
	if err := h.books.Unseal(sealed, &progress); err != nil {
		return err
	}
	err := h.upstream(self).Rebuild(ctx, &progress, func() error {
		_, err := h.books.DB.Exec(ctx, `UPDATE rebuilds SET progress = $2 WHERE bank_id = $1`, bankID, h.books.Seal(progress))
		return err
	})
	if err != nil {
		_, failure := h.books.DB.Exec(ctx, `UPDATE rebuilds SET due_at = now() + interval '5 seconds' WHERE bank_id = $1`, bankID)
		return errors.Join(err, failure)
	}
	batch := &pgx.Batch{}
	batch.Queue(`UPDATE rebuilds SET progress = NULL, finished_at = now() WHERE bank_id = $1`, bankID)
	batch.Queue(`UPDATE heals SET `+enter+` WHERE bank_id = $2 AND state = 'rebuilding'`, verifying, bankID)
	ledger.QueueEvent(batch, self, "bank.rebuilt", self.Bank.Name, map[string]any{"models": len(progress.Models)})
	return h.send(ctx, batch)
}

// admitRebuild starts a rebuild, or notes what the heals wait for.
func (h *Healer) admitRebuild(ctx context.Context, self ledger.Caller) error {
	cost, err := h.upstream(self).Cost(ctx)
	if err != nil {
		return err
	}
	return h.books.Transact(ctx, func(tx pgx.Tx) error {
		var heals []healID
		var approved, manual bool
		var allowedAt time.Time
		err := tx.QueryRow(ctx, `SELECT array_agg(id), coalesce(bool_or(approved_by <> ''), false), coalesce(bool_or(NOT automatic), false),
				coalesce((SELECT finished_at FROM rebuilds WHERE bank_id = $1) + $2::interval, to_timestamp(0))
			FROM (SELECT * FROM heals WHERE bank_id = $1 AND state = 'waiting' ORDER BY id FOR UPDATE) h`,
			self.Bank.ID, h.parts.Config.RebuildEvery).Scan(&heals, &approved, &manual, &allowedAt)
		if err != nil || len(heals) == 0 {
			return err
		}
		const wait = `UPDATE heals SET waits_for = $2, due_at = $3, error = '', failing_since = NULL WHERE id = ANY($1)`
		batch := &pgx.Batch{}
		batch.Queue(`UPDATE heals SET cost = $2 WHERE id = ANY($1)`, heals, cost)
		switch {
		case !approved && h.needsApproval(cost):
			// It is looked at again now and then, as the limit or the bank may change.
			batch.Queue(wait, heals, "approval", self.Now.Add(10*time.Minute))
		case !approved && !manual && cost != scrub.Cost{} && self.Now.Before(allowedAt):
			batch.Queue(wait, heals, "rate_limit", allowedAt)
		default:
			batch.Queue(`INSERT INTO rebuilds (bank_id, progress) VALUES ($1, $2)
				ON CONFLICT (bank_id) DO UPDATE SET progress = $2, due_at = now()`, self.Bank.ID, h.books.Seal(scrub.Progress{}))
			batch.Queue(`UPDATE heals SET `+enter+` WHERE id = ANY($2)`, rebuilding, heals)
		}
		return ledger.Send(ctx, tx, batch)
	})
}

// ApproveRebuild lets a heal's rebuild go ahead whatever its size, and at once. It may be given before the heal waits.
func (h *Healer) ApproveRebuild(ctx context.Context, by ledger.Caller, id string) (Report, error) {
	return h.change(ctx, by, id, func(_ pgx.Tx, j job, batch *pgx.Batch) error {
		if j.state != sorting && j.state != evicting && j.state != waiting {
			return fault.Conflict("not_waiting", "%s is %s, and has no rebuild to approve", id, j.state)
		}
		batch.Queue(`UPDATE heals SET approved_by = $2, waits_for = '', due_at = now() WHERE id = $1`, j.id, by.Key.Person)
		j.queueEvent(batch, "rebuild_approved", nil)
		return nil
	})
}
