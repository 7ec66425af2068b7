package action

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
	"memoryguard/sor"
)

// move takes an action from one of the given states to the next. prepare checks the move and queues
// what goes with it; the batch fails, and all is tried again, if the state has changed meanwhile.
func (g *Gate) move(ctx context.Context, by ledger.Caller, id string, from []string, to string, permit func(Action) error,
	prepare func(Action, *pgx.Batch) error,
) (Action, error) {
	err := ledger.Retry(ctx, func() error {
		action, err := g.open(ctx, by, id)
		if err == nil {
			err = permit(action)
		}
		if err != nil {
			return err
		}
		if !slices.Contains(from, action.State) {
			return fault.Conflict("action_"+action.State, "the state of %s is %s, so it cannot be %s", id, action.State, to)
		}
		batch := &pgx.Batch{}
		batch.Queue(`WITH moved AS (UPDATE actions a SET state = $3 WHERE id = $1 AND `+stateSQL+` = $2 RETURNING 1)
			SELECT require_fresh(EXISTS (SELECT FROM moved))`, action.ID, action.State, to)
		if err := prepare(action, batch); err != nil {
			return err
		}
		ledger.QueueEvent(batch, by, "action."+to, id, map[string]any{"requested_by": action.RequestedBy})
		return ledger.Send(ctx, g.Ledger.DB, batch)
	})
	if err != nil {
		return Action{}, err
	}
	return g.Get(ctx, by, id)
}

// recheck decides an action again, on today's record and policy. It refuses
// unless all that is now against the action was before the approver's eyes.
func (g *Gate) recheck(ctx context.Context, by ledger.Caller, action Action) (*hearing, error) {
	if action.Fields == nil {
		return nil, fault.Conflict("action_erased", "the fields of %s have been erased; submit it again", action.ID)
	}
	h := g.hear(by, action.Kind, action.Fields, action.AnswerID)
	h.own, h.ownFirst = action.ID, true
	if err := h.decide(ctx, &pgx.Batch{}); err != nil {
		return nil, err
	}
	for _, now := range h.decision.Reasons {
		seen := slices.ContainsFunc(action.Reasons, func(then gate.Reason) bool { return then.Covers(now) })
		if now.Verdict == gate.Block || now.Verdict == gate.Hold && !seen {
			return nil, fault.Conflict("facts_changed", "%s no longer stands as it was decided (%s): %s", action.ID, now.Code, now.Message)
		}
	}
	return h, nil
}

func (g *Gate) queueDecided(batch *pgx.Batch, by ledger.Caller, id ledger.Node, note string) {
	batch.Queue(`UPDATE actions SET decided_by = $2, decided_at = now(), note = $3,
		expires_at = CASE state WHEN 'approved' THEN now() + $4 END WHERE id = $1`, id, by.Key.Person, g.Ledger.Seal(note), g.ApprovalTTL)
}

func queueClosed(batch *pgx.Batch, by ledger.Caller, id ledger.Node) {
	batch.Queue(`UPDATE actions SET closed_by = $2, closed_at = now() WHERE id = $1`, id, by.Key.Person)
}

func anyone(Action) error { return nil }

// changesOf is the record changes that the reasons rest on.
func (g *Gate) changesOf(ctx context.Context, reasons []gate.Reason) ([]sor.Change, error) {
	changes := []sor.Change{}
	for _, reason := range reasons {
		if reason.ChangeID == "" || slices.ContainsFunc(changes, func(c sor.Change) bool { return c.ID == reason.ChangeID }) {
			continue
		}
		change, err := g.Records.Change(ctx, reason.ChangeID)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// mayApprove is the two-person rule. It covers the changes too, or one
// person could change an account and then wave the payment to it through.
func mayApprove(by ledger.Caller, action Action, changes []sor.Change) error {
	if by.Key.PersonID == action.RequesterID {
		return fault.Forbidden("same_person", "%s requested %s, so another person must approve it", by.Key.Person, action.ID)
	}
	for _, change := range changes {
		if change.State != "active" && slices.Contains(change.RequesterIDs, by.Key.PersonID) {
			return fault.Forbidden("same_person", "%s rests on change %s, which %s requested; another person must approve it",
				action.ID, change.ID, by.Key.Person)
		}
	}
	return nil
}

// Approve lets a held action be redeemed once, with exactly its fields, until the approval expires.
func (g *Gate) Approve(ctx context.Context, by ledger.Caller, id, note string) (Action, error) {
	permit := func(action Action) error { return mayApprove(by, action, nil) }
	return g.move(ctx, by, id, []string{Held}, Approved, permit, func(action Action, batch *pgx.Batch) error {
		h, err := g.recheck(ctx, by, action)
		if err != nil {
			return err
		}
		changes, err := g.changesOf(ctx, h.decision.Reasons)
		if err == nil {
			err = mayApprove(by, action, changes)
		}
		if err != nil {
			return err
		}
		h.queueReserve(batch, action.ID)
		g.queueDecided(batch, by, action.ID, note)
		return nil
	})
}

// Reject ends a held action.
func (g *Gate) Reject(ctx context.Context, by ledger.Caller, id, note string) (Action, error) {
	return g.move(ctx, by, id, []string{Held}, Rejected, anyone, func(action Action, batch *pgx.Batch) error {
		// Its reservations are made and released at once, so that a repeat finds them and can name it.
		h := g.hear(by, action.Kind, action.Fields, action.AnswerID)
		if err := h.decide(ctx, &pgx.Batch{}); err != nil {
			return err
		}
		h.queueReserve(batch, action.ID)
		queueRelease(batch, action.ID)
		g.queueDecided(batch, by, action.ID, note)
		return nil
	})
}

// Redeem is the executor's last check before it acts. It succeeds once.
func (g *Gate) Redeem(ctx context.Context, by ledger.Caller, id string, fields json.RawMessage) (Action, error) {
	return g.move(ctx, by, id, []string{Allowed, Approved}, Redeemed, anyone, func(action Action, batch *pgx.Batch) error {
		if action.Fields != nil && !sameFields(action.Fields, fields) {
			return fault.Conflict("fields_differ", "these are not the fields that %s was decided on", id)
		}
		h, err := g.recheck(ctx, by, action)
		if err != nil {
			return err
		}
		h.queueReserve(batch, action.ID)
		queueClosed(batch, by, action.ID)
		return nil
	})
}

// Cancel ends an action that has not been redeemed, and frees what it reserved.
func (g *Gate) Cancel(ctx context.Context, by ledger.Caller, id, reason string) (Action, error) {
	return g.move(ctx, by, id, []string{Allowed, Held, Approved, Expired}, Cancelled, func(action Action) error {
		approver := by.Key.Is(identity.Analyst) && by.Key.Has(identity.Approve)
		if !approver && !by.Key.Has(identity.Redeem) && by.Key.PersonID != action.RequesterID {
			return fault.Forbidden("grant_missing", "only the requester, an approver or a key with the redeem grant may cancel %s", id)
		}
		return nil
	}, func(action Action, batch *pgx.Batch) error {
		queueRelease(batch, action.ID)
		batch.Queue(`UPDATE actions SET cancel_reason = $2 WHERE id = $1`, action.ID, g.Ledger.Seal(reason))
		queueClosed(batch, by, action.ID)
		return nil
	})
}
