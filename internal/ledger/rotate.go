package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
)

// RotateMasterKey wraps the data keys with a new master key. It asks for the current
// one, so that an admin key alone cannot lock the operator out at the next start.
func (l *Ledger) RotateMasterKey(ctx context.Context, by Caller, current, next string) error {
	if current == next {
		return fault.Invalid("the new master key is the same as the current one")
	}
	return l.Transact(ctx, func(tx pgx.Tx) error {
		var wrapped []byte
		if err := tx.QueryRow(ctx, `SELECT wrapped_keys FROM installation FOR UPDATE`).Scan(&wrapped); err != nil {
			return err
		}
		if _, err := unseal([]byte(current), wrapped); err != nil {
			return fault.Forbidden("wrong_master_key", "that is not the current master key")
		}
		batch := &pgx.Batch{}
		if err := l.QueueRewrap(batch, next); err != nil {
			return err
		}
		QueueEvent(batch, by, "master_key.rotated", "", nil)
		return Send(ctx, tx, batch)
	})
}
