package heal

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// Judgement is what an analyst makes of memories that a heal spared.
type Judgement struct {
	Memories []string `json:"memories"`
	// Decision is "warning" or "lie".
	Decision string `json:"decision"`
}

// JudgeSpared settles memories that repeat the lie and were left live. A warning stays live.
// The lie goes to the vault with all that it led to, and the heal runs again from its sorting.
func (h *Healer) JudgeSpared(ctx context.Context, by ledger.Caller, id string, judgement Judgement) (Report, error) {
	memories, err := parseMemories(judgement.Memories)
	if err != nil {
		return Report{}, err
	}
	if judgement.Decision != "warning" && judgement.Decision != "lie" {
		return Report{}, fault.Invalid("decision: it is warning or lie")
	}
	return h.change(ctx, by, id, func(tx pgx.Tx, j job, batch *pgx.Batch) error {
		// The heal's row before the bank's lock, as an undo and an eviction take them.
		still := &pgx.Batch{}
		j.queueStill(still)
		ledger.QueueLock(still, by.Bank.ID)
		if err := ledger.Send(ctx, tx, still); err != nil {
			return err
		}
		if err := checkSpared(ctx, tx, j, memories); err != nil {
			return err
		}
		for _, memory := range memories {
			j.queueEvent(batch, "spared_judged", map[string]any{"memory": memory, "decision": judgement.Decision})
		}
		if judgement.Decision == "warning" {
			ledger.QueueJudged(batch, int64(j.id), memories, released, "warning", by.Key)
			return nil
		}
		// A step that is under way would end without having seen them.
		if j.state != done && j.state != failed && j.state != waiting {
			return fault.Conflict("heal_busy", "%s is still %s; add to it when it has ended", id, j.state)
		}
		ledger.QueueJudged(batch, int64(j.id), memories, vaulted, "called_lie", by.Key)
		j.queueResume(batch, memories)
		return nil
	})
}

func checkSpared(ctx context.Context, tx pgx.Tx, j job, memories []ledger.Node) error {
	spared, err := ledger.Column[ledger.Node](ctx, tx, `SELECT node FROM (`+sparedBy+`) s WHERE node = ANY($2)`, j.id, memories)
	if err != nil {
		return err
	}
	for _, memory := range memories {
		if !slices.Contains(spared, memory) {
			return fault.Conflict("not_spared", "%s does not wait for a decision under %s; someone may have made one already",
				memory, j.id.name())
		}
	}
	return nil
}
