package ledger

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/identity"
)

// AnnounceReviews writes a review.waiting event for the memories that have come to wait for an analyst: one for each
// bank and heal, once the heal has sorted them all.
func (l *Ledger) AnnounceReviews(ctx context.Context) error {
	const due = `state = 'review' AND announced_at IS NULL AND heal_id NOT IN (SELECT id FROM heals WHERE state = 'sorting')`
	var anyDue bool
	if err := l.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM quarantine WHERE `+due+`)`).Scan(&anyDue); err != nil || !anyDue {
		return err
	}
	return l.Transact(ctx, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `WITH announced AS (UPDATE quarantine SET announced_at = now()
				WHERE (node, heal_id) IN (SELECT node, heal_id FROM quarantine WHERE `+due+` FOR UPDATE SKIP LOCKED)
				RETURNING node, heal_id)
			SELECT b.name, a.heal_id, min(a.node), count(*) FROM announced a JOIN memories_with_status m ON m.id = a.node
			JOIN banks b ON b.id = m.bank_id WHERE m.status = 'hidden' GROUP BY 1, 2 ORDER BY 3`)
		var (
			first       Node
			heal, count int64
		)
		batch, guard := &pgx.Batch{}, Caller{Key: identity.Guard()}
		if _, err := pgx.ForEachRow(rows, []any{&guard.Bank.Name, &heal, &first, &count}, func() error {
			subject := first.String()
			if heal > 0 {
				subject = fmt.Sprint("heal_", heal)
			}
			QueueEvent(batch, guard, "review.waiting", subject, map[string]any{"memories": count})
			return nil
		}); err != nil {
			return err
		}
		return Send(ctx, tx, batch)
	})
}
