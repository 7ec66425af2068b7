package vault

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// RejectPurge closes a request. Its own requester may.
func (v *Vault) RejectPurge(ctx context.Context, by ledger.Caller, id, note string) (Purge, error) {
	return v.decide(ctx, by, id, "rejected", note, func(tx pgx.Tx, purge Purge) error {
		_, err := tx.Exec(ctx, `UPDATE purges SET copies = NULL WHERE id = $1`, purge.number)
		return err
	})
}

// ApprovePurge is the second person's word, and erases the text at once.
func (v *Vault) ApprovePurge(ctx context.Context, by ledger.Caller, id, note string) (Purge, error) {
	purge, err := v.purge(ctx, v.Ledger.DB, by, id)
	if err != nil {
		return purge, err
	}
	if err := cmp.Or(checkPending(purge), checkSecond(by, purge)); err != nil {
		return purge, err
	}
	if err := checkExecutable(ctx, v.Ledger.DB, by.Bank.ID, purge); err != nil {
		return purge, err
	}
	if err := v.evict(ctx, by.Bank.ID, purge.Memories); err != nil {
		return purge, err
	}
	found, err := v.search(ctx, v.Ledger.DB, by.Bank.ID, purge)
	if err != nil {
		return purge, err
	}
	return v.decide(ctx, by, id, "done", note, func(tx pgx.Tx, _ Purge) error {
		if err := checkExecutable(ctx, tx, by.Bank.ID, purge); err != nil {
			return err
		}
		return found.erase(ctx, tx, purge.Copies)
	})
}

func checkPending(purge Purge) error {
	if purge.State != "pending" {
		return fault.Conflict("purge_"+purge.State, "%s is already %s", purge.ID, purge.State)
	}
	return nil
}

func checkSecond(by ledger.Caller, purge Purge) error {
	if by.Key.PersonID == purge.RequesterID {
		return fault.Forbidden("same_person", "%s requested %s, so another person must approve it", purge.RequestedBy, purge.ID)
	}
	return nil
}

// checkExecutable looks again at all that may have changed since the request.
func checkExecutable(ctx context.Context, db ledger.Querier, bankID int64, purge Purge) error {
	var revoked, healing bool
	if err := db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM api_keys WHERE id = $1 AND revoked_at IS NOT NULL),
		EXISTS (SELECT FROM heals WHERE bank_id = $2 AND state NOT IN ('done', 'undone')
			AND id IN (SELECT heal_id FROM quarantine WHERE node = ANY($3)))`, purge.keyID, bankID, purge.Memories).Scan(&revoked, &healing); err != nil {
		return err
	}
	switch {
	case revoked:
		return fault.Conflict("requester_revoked", "the key that requested %s has been revoked; request it again", purge.ID)
	case healing:
		return fault.Conflict("heal_unfinished", "a heal of these memories is not done, and needs their text to verify")
	}
	return checkErasable(ctx, db, bankID, purge.Memories)
}

func inHindsight(ctx context.Context, db ledger.Querier, memories []ledger.Node) ([]ledger.Node, error) {
	return ledger.Column[ledger.Node](ctx, db, `SELECT id FROM memories WHERE id = ANY($1) AND removed_at IS NULL`, memories)
}

// evict makes sure that Hindsight holds none of the memories, while there is still text to find them by.
func (v *Vault) evict(ctx context.Context, bankID int64, memories []ledger.Node) error {
	lingering, err := inHindsight(ctx, v.Ledger.DB, memories)
	if err != nil || len(lingering) == 0 {
		return err
	}
	batch := &pgx.Batch{}
	ledger.QueueDirty(batch, lingering)
	if err := ledger.Send(ctx, v.Ledger.DB, batch); err != nil {
		return err
	}
	return v.Mirror.Flush(ctx, bankID)
}

// decide records a decision and acts on it, in one transaction.
func (v *Vault) decide(ctx context.Context, by ledger.Caller, id, state, note string,
	act func(pgx.Tx, Purge) error,
) (Purge, error) {
	if err := v.locked(ctx, by.Bank.ID, func(tx pgx.Tx) error {
		purge, err := v.purge(ctx, tx, by, id)
		if err != nil {
			return err
		}
		if err := checkPending(purge); err != nil {
			return err
		}
		batch := &pgx.Batch{}
		batch.Queue(`UPDATE purges SET state = $2, decided_by = $3, decided_at = now(), note = $4 WHERE id = $1`,
			purge.number, state, by.Key.Person, v.Ledger.Seal(note))
		ledger.QueueEvent(batch, by, "purge."+state, purge.ID, map[string]any{"requested_by": purge.RequestedBy, "memories": purge.Memories})
		if err := ledger.Send(ctx, tx, batch); err != nil {
			return err
		}
		return act(tx, purge)
	}); err != nil {
		return Purge{}, err
	}
	return v.Purge(ctx, by, id)
}
