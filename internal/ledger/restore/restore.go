// Package restore makes a store that was put back from a backup safe to serve from. Each step can be repeated.
package restore

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/scrub"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

var operator = ledger.Caller{Key: identity.Guard()}

// Ledger keeps a restored ledger from repeating what it has forgotten. It returns how many actions it expired.
func Ledger(ctx context.Context, books *ledger.Ledger) (expired int64, err error) {
	err = books.Transact(ctx, func(tx pgx.Tx) error {
		// They may have been redeemed since.
		ended, err := tx.Exec(ctx, `UPDATE actions SET expires_at = now() WHERE state IN ('allowed', 'approved') AND coalesce(expires_at > now(), true)`)
		if err != nil {
			return err
		}
		expired = ended.RowsAffected()
		batch := &pgx.Batch{}
		// Clients hold ids that were drawn since. None is drawn as fast as this, however often the ledger was restored.
		batch.Queue(`SELECT setval(name, greatest(nextval(name), (per_second * extract(epoch FROM now() - (SELECT min(created_at) FROM api_keys)))::bigint))
			FROM (VALUES ('node_numbers', 100000), ('heal_numbers', 100) UNION ALL
				SELECT pg_get_serial_sequence(unnest(ARRAY['api_keys', 'people', 'legal_holds', 'purges', 'webhooks', 'tool_pins']), 'id'), 100) s (name, per_second)`)
		batch.Queue(`DELETE FROM console_sessions`)
		batch.Queue(`UPDATE banks SET reconciled_at = to_timestamp(0)`)
		ledger.QueueEvent(batch, operator, "ledger.restored", "", map[string]any{"expired_actions": expired})
		return ledger.Send(ctx, tx, batch)
	})
	return expired, err
}

// Redone counts what the guard will do again.
type Redone struct{ Documents, Heals int64 }

// Hindsight has the guard do again all that it did to Hindsight since a time.
func Hindsight(ctx context.Context, books *ledger.Ledger, upstream *hindsight.Client, since time.Time) (redone Redone, err error) {
	banks, err := ledger.Column[string](ctx, books.DB, `SELECT name FROM banks WHERE confirmed`)
	if err != nil {
		return redone, err
	}
	// The backup has Hindsight's queue too, whose writes must not land on a rebuilt document.
	for _, name := range banks {
		if err := (scrub.Bank{Client: upstream, Name: name}).AwaitWrites(ctx); err != nil {
			return redone, err
		}
	}
	err = books.Transact(ctx, func(tx pgx.Tx) error {
		batch := &pgx.Batch{}
		ledger.QueueHindsightRestored(batch, since, &redone.Documents)
		// The observations and models that a heal had removed are back too.
		batch.Queue(`WITH again AS (
				UPDATE heals SET state = 'evicting', history = history || jsonb_build_object('state', 'evicting', 'at', now()),
					rounds = 0, waits_for = '', error = '', failing_since = NULL, due_at = now()
				WHERE state NOT IN ('sorting', 'failed', 'undone') AND (state <> 'done' OR (history -> -1 ->> 'at')::timestamptz >= $1)
				RETURNING id, bank_id),
			held AS (INSERT INTO bank_holds (bank_id, kind, holder) SELECT bank_id, $2, 'heal_' || id FROM again
				ON CONFLICT (bank_id, kind, holder) DO UPDATE SET lifted_at = NULL)
			SELECT count(*) FROM again`, since, ledger.HoldDerived).QueryRow(func(row pgx.Row) error { return row.Scan(&redone.Heals) })
		ledger.QueueEvent(batch, operator, "hindsight.restored", "", map[string]any{"since": since})
		return ledger.Send(ctx, tx, batch)
	})
	return redone, err
}
