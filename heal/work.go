package heal

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"memoryguard/internal/ledger"
)

// task is a heal's next steps or, with no heal, a bank's rebuild.
type task struct {
	BankID int64
	Heal   healID
}

// maxTasks bounds those that one process runs at once. Most of their time is spent waiting for Hindsight.
const maxTasks = 16

func (h *Healer) wake() {
	select {
	case h.woken <- struct{}{}:
	default:
	}
}

// Run carries heals forward until ctx ends. It takes up those of a process that died when their leases run out.
func (h *Healer) Run(ctx context.Context) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	var running sync.Map
	slots := make(chan struct{}, maxTasks)
	for ticks := time.Tick(time.Second); ; {
		tasks, err := h.due(ctx)
		if err != nil && ctx.Err() == nil {
			h.parts.Log.Warn("looking for heals to resume failed", "error", err)
		}
		for _, t := range tasks {
			if _, busy := running.Load(t); busy || len(slots) == maxTasks {
				continue
			}
			running.Store(t, true)
			slots <- struct{}{}
			workers.Go(func() {
				ran := h.perform(ctx, t)
				running.Delete(t)
				if <-slots; ran {
					h.wake()
				}
			})
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		case <-h.woken:
		}
	}
}

func (h *Healer) due(ctx context.Context) ([]task, error) {
	rows, err := h.books.DB.Query(ctx, `
		SELECT bank_id, CASE state WHEN 'waiting' THEN 0 ELSE id END FROM heals h
		WHERE `+underWay+` AND state <> 'rebuilding' AND due_at <= now()
			AND (state <> 'waiting' OR NOT EXISTS (SELECT FROM rebuilds WHERE bank_id = h.bank_id AND progress IS NOT NULL))
		UNION
		SELECT bank_id, 0 FROM rebuilds WHERE progress IS NOT NULL AND due_at <= now()
		ORDER BY 2 DESC`)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[task])
}

// perform reports whether the task ran to its end here.
func (h *Healer) perform(ctx context.Context, t task) bool {
	ran, err := h.books.WithLease(ctx, fmt.Sprint("heal ", t.BankID, " ", t.Heal), func(leased context.Context) error {
		self, err := h.books.Self(leased, t.BankID)
		if err != nil {
			return err
		}
		bounded, cancel := context.WithTimeoutCause(leased, h.parts.Config.StepTimeout, errors.New("the step took longer than heal.step_timeout"))
		defer cancel()
		if t.Heal == 0 {
			return h.noteFailure(leased, self, h.rebuild(bounded, self), `state = ANY($5)`, []string{waiting, rebuilding})
		}
		j, err := h.find(bounded, h.books.DB, self, t.Heal.name())
		steps := map[string]func(context.Context, job) error{sorting: h.sortStep, evicting: h.evict, verifying: h.verify, replaying: h.replay}
		if err != nil || steps[j.state] == nil {
			return err
		}
		return h.noteFailure(leased, self, steps[j.state](bounded, j), `id = $5 AND state = $6`, j.id, j.state)
	})
	if err != nil && ctx.Err() == nil {
		h.parts.Log.Warn("a step of a heal failed", "bank_id", t.BankID, "heal", t.Heal.name(), "error", err)
	}
	return ran && err == nil
}

// noteFailure has the heals that match tried again, less often the longer they
// fail, and in the end gives them up. A heal that failed keeps its hold on derived text.
func (h *Healer) noteFailure(ctx context.Context, self ledger.Caller, cause error, match string, args ...any) error {
	if cause == nil || ctx.Err() != nil {
		return cause
	}
	// The heal was undone during the step.
	if failure, ok := errors.AsType[*pgconn.PgError](cause); ok && failure.Code == "40001" {
		return nil
	}
	ended, err := ledger.Column[healID](ctx, h.books.DB, `
		WITH noted AS (
			UPDATE heals SET error = $2, failing_since = coalesce(failing_since, now()),
				due_at = now() + least(interval '30 seconds', interval '1 second' + (now() - coalesce(failing_since, now())) / 4)
			WHERE bank_id = $1 AND `+underWay+` AND `+match+` RETURNING id, failing_since)
		SELECT id FROM noted WHERE failing_since <= now() - $3::interval OR $4`,
		append([]any{self.Bank.ID, fmt.Sprintf("%.500s", cause), h.parts.Config.GiveUpAfter, errors.Is(cause, errLeftovers)}, args...)...)
	for _, id := range ended {
		j := job{id: id, by: self}
		batch := &pgx.Batch{}
		batch.Queue(`UPDATE heals SET state = 'failed', history = history || jsonb_build_object('state', 'failed', 'at', now())
			WHERE id = $1 AND `+underWay, id)
		ledger.QueueLift(batch, self.Bank.ID, ledger.HoldWrites, id.name())
		j.queueEvent(batch, failed, nil)
		err = errors.Join(err, h.send(ctx, batch))
	}
	return errors.Join(cause, err)
}
