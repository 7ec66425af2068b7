package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// A request reads its facts together with the bank's epoch, decides, and commits
// under the shared lock only if the epoch still stands. Whoever hides memories or
// pauses writes takes the exclusive lock, which raises the epoch. So a request
// either commits its edges before a containment walks them, or decides again.

// LockBank takes the bank's exclusive lock until tx ends.
func LockBank(ctx context.Context, tx pgx.Tx, bankID int64) error {
	batch := &pgx.Batch{}
	QueueLock(batch, bankID)
	return Send(ctx, tx, batch)
}

// QueueLock is LockBank as part of a batch.
func QueueLock(batch *pgx.Batch, bankID int64) {
	batch.Queue(`SELECT pg_advisory_xact_lock($1)`, bankID)
	batch.Queue(`UPDATE banks SET epoch = epoch + 1 WHERE id = $1`, bankID)
}

// Hold is something that a bank does not do for now.
type Hold string

// The holds.
const (
	// HoldDerived withholds what cannot be traced: observations, reflect, mental models and pages.
	HoldDerived Hold = "derived"
	// HoldWrites keeps writes in the ledger, to be forwarded later. Place it under LockBank.
	HoldWrites Hold = "writes"
)

// QueueHold places a hold in the holder's name.
func QueueHold(batch *pgx.Batch, bankID int64, hold Hold, holder string) {
	batch.Queue(`INSERT INTO bank_holds (bank_id, kind, holder) VALUES ($1, $2, $3)
		ON CONFLICT (bank_id, kind, holder) DO UPDATE SET lifted_at = NULL`, bankID, hold, holder)
}

// QueueLift lifts the holder's hold. Others' holds stay.
func QueueLift(batch *pgx.Batch, bankID int64, hold Hold, holder string) {
	batch.Queue(`UPDATE bank_holds SET lifted_at = clock_timestamp()
		WHERE bank_id = $1 AND kind = $2 AND holder = $3 AND lifted_at IS NULL`, bankID, hold, holder)
}

// BankState is what a request must know of its bank before it decides.
type BankState struct {
	Epoch int64
	// DerivedHeld is true if derived text was on hold at any time since the request began.
	DerivedHeld bool
	WritesHeld  bool
}

// QueueBankState reads the state of the caller's bank. Queue it before the facts that it vouches for.
func QueueBankState(batch *pgx.Batch, caller Caller, state *BankState) {
	batch.Queue(`SELECT coalesce((SELECT epoch FROM banks WHERE id = $1), 0),
		EXISTS (SELECT FROM bank_holds WHERE bank_id = $1 AND kind = 'derived' AND (lifted_at IS NULL OR lifted_at >= $2)),
		EXISTS (SELECT FROM bank_holds WHERE bank_id = $1 AND kind = 'writes' AND lifted_at IS NULL)`,
		caller.Bank.ID, caller.Now).
		QueryRow(func(row pgx.Row) error { return row.Scan(&state.Epoch, &state.DerivedHeld, &state.WritesHeld) })
}

// QueueSharedLock takes the bank's lock shared and fails the batch, for Retry, if the epoch has moved.
func QueueSharedLock(batch *pgx.Batch, bankID int64, state BankState) {
	// Two statements, because a statement's snapshot is taken before it waits.
	batch.Queue(`SELECT pg_advisory_xact_lock_shared($1)`, bankID)
	batch.Queue(`SELECT require_fresh(epoch = $2) FROM banks WHERE id = $1`, bankID, state.Epoch)
}
