package gateway

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
)

// Expire deletes the turns whose answers retention or a purge has erased, and all that only they needed.
func (g *Gateway) Expire(ctx context.Context, period time.Duration) error {
	_, err := g.Ledger.WithLease(ctx, "gateway retention", func(ctx context.Context) error {
		batch := &pgx.Batch{}
		batch.Queue(`WITH RECURSIVE kept (answer, base) AS (
				SELECT answer, base FROM gateway_turns JOIN answers ON id = answer WHERE request IS NOT NULL
				UNION SELECT t.answer, t.base FROM kept JOIN gateway_turns t ON t.answer = kept.base)
			DELETE FROM gateway_turns t WHERE NOT EXISTS (SELECT FROM kept WHERE kept.answer = t.answer)`)
		batch.Queue(`DELETE FROM gateway_messages m WHERE NOT EXISTS (
			SELECT FROM (SELECT bank_id, unnest(leads || added || frame || reply || stopped) AS digest FROM gateway_turns) used
			WHERE used.bank_id = m.bank_id AND used.digest = m.digest)`)
		if period > 0 {
			// A system prompt's sentences are seen once and stay in use, and a withheld memory's must still be cut.
			batch.Queue(`DELETE FROM gateway_passages p WHERE seen_at < now() - $1::interval AND kind <> 'system'
				AND NOT EXISTS (SELECT FROM quarantine WHERE node = ANY(p.nodes) AND state <> 'released')`, period)
			batch.Queue(`UPDATE call_approvals h SET body = NULL, state = CASE state WHEN 'held' THEN 'expired' ELSE state END
				WHERE body IS NOT NULL AND created_at < now() - $1::interval AND NOT EXISTS (
					SELECT FROM legal_holds WHERE bank_id = h.bank_id AND lifted_at IS NULL)`, period)
		}
		return ledger.Send(ctx, g.Ledger.DB, batch)
	})
	return err
}
