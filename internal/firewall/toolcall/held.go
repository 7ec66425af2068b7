package toolcall

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/identity"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// The states of a held call.
const (
	held     = "held"
	approved = "approved"
	rejected = "rejected"
	expired  = "expired"
)

// holdState is the state of the held call h now.
const holdState = `CASE WHEN h.state = 'approved' AND h.expires_at <= now() THEN 'expired' ELSE h.state END`

// Held is a call that the gateway keeps from an agent until a person approves it.
type Held struct {
	ID    ledger.Node `json:"id"`
	Bank  string      `json:"bank"`
	State string      `json:"state"`
	grounds
	KeyID       identity.KeyID `json:"key_id"`
	RequestedBy string         `json:"requested_by"`
	DecidedBy   string         `json:"decided_by,omitempty"`
	ExpiresAt   *time.Time     `json:"expires_at,omitempty"`
	CreatedAt   time.Time      `json:"created_at"`

	requester identity.PersonID
}

// grounds is what the approver is shown. It is empty once it has been erased.
type grounds struct {
	Tool     string              `json:"tool,omitempty"`
	Input    jsondoc.Raw         `json:"input,omitempty"`
	Reasons  []firewall.Reason   `json:"reasons,omitempty"`
	Evidence []firewall.Evidence `json:"evidence,omitempty"`
}

// hold is the open hold on calls just like one, if it has an id.
type hold struct {
	digest int64
	id     ledger.Node
	state  string
}

func (s *Service) queueHold(batch *pgx.Batch, by ledger.Caller, call firewall.Call, found *hold) {
	found.digest = s.Ledger.Digest(fmt.Sprintf("firewall hold:%d %q %s", by.Key.ID, call.Tool, jsondoc.Encode(call.Input)))
	batch.Queue(`SELECT coalesce(max(id), 0), coalesce(max(`+holdState+`), '') FROM call_approvals h
		WHERE bank_id = $1 AND digest = $2 AND state IN ('held', 'approved')`, by.Bank.ID, found.digest).
		QueryRow(func(row pgx.Row) error { return row.Scan(&found.id, &found.state) })
}

// applyHold puts a relayed call that is in doubt before a person, or lets it pass if one has approved it.
func applyHold(decision *firewall.Decision, e *entry) {
	switch {
	case e.judge.Relay == nil || decision.Verdict != firewall.Ask:
	case e.hold.state == approved:
		decision.Verdict, decision.HeldAs = firewall.None, e.hold.id.String()
	case e.hold.state == held:
		decision.HeldAs = e.hold.id.String()
	default:
		decision.HeldAs = decision.ID
	}
}

// queueHeld opens the decision's hold, or uses its approval up.
func (s *Service) queueHeld(batch *pgx.Batch, e *entry, decision firewall.Decision) {
	switch {
	case decision.HeldAs == decision.ID:
		if e.hold.state == expired {
			batch.Queue(`UPDATE call_approvals SET state = 'expired' WHERE id = $1 AND state = 'approved'`, e.hold.id)
		}
		shown := grounds{e.judge.ToolLabel(), jsondoc.Encode(e.judge.ShownInput()), decision.Reasons, decision.Evidence}
		batch.Queue(`INSERT INTO call_approvals (id, bank_id, key_id, digest, state, body) VALUES ($1, $2, $3, $4, 'held', $5)`,
			e.call, e.by.Bank.ID, e.by.Key.ID, e.hold.digest, s.Ledger.Seal(shown))
		ledger.QueueEvent(batch, e.by, "call.held", decision.ID, map[string]any{"codes": codesOf(decision.Reasons)})
	case decision.HeldAs != "" && !decision.Verdict.Stops():
		batch.Queue(`WITH used AS (UPDATE call_approvals SET state = 'used' WHERE id = $1 AND state = 'approved' RETURNING 1)
			SELECT require_fresh(EXISTS (SELECT FROM used))`, e.hold.id)
		ledger.QueueEvent(batch, e.by, "call.released", decision.HeldAs, map[string]any{"call": decision.ID})
	}
}

// HeldCalls lists those of the banks that the key reaches, newest first. An empty filter lets all through.
func (s *Service) HeldCalls(ctx context.Context, by ledger.Caller, bank, state string, page ledger.PageRequest,
) (ledger.Page[Held], error) {
	calls, err := s.heldCalls(ctx, `h.id < $1 AND b.name LIKE ANY($2) AND $3 IN ('', b.name) AND $4 IN ('', `+holdState+`)
		ORDER BY h.id DESC LIMIT $5`, cmp.Or(page.After, math.MaxInt64), by.Key.BankPatterns(), bank, state, page.Limit+1)
	return ledger.NewPage(calls, page, func(call Held) int64 { return int64(call.ID) }), err
}

func (s *Service) heldCalls(ctx context.Context, where string, args ...any) ([]Held, error) {
	rows, err := s.Ledger.DB.Query(ctx, `SELECT h.id, b.name, `+holdState+`, h.key_id, k.person, k.person_id, h.decided_by,
			h.expires_at, h.created_at, h.body
		FROM call_approvals h JOIN banks b ON b.id = h.bank_id JOIN api_keys k ON k.id = h.key_id WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (call Held, err error) {
		var sealed []byte
		err = row.Scan(&call.ID, &call.Bank, &call.State, &call.KeyID, &call.RequestedBy, &call.requester, &call.DecidedBy,
			&call.ExpiresAt, &call.CreatedAt, &sealed)
		if err == nil {
			err = s.Ledger.Unseal(sealed, &call.grounds)
		}
		return call, err
	})
}

// ApproveCall lets the same key make the same call once, until the approval expires.
func (s *Service) ApproveCall(ctx context.Context, by ledger.Caller, id string) (Held, error) {
	return s.decideHeld(ctx, by, id, approved)
}

// RejectCall ends a held call.
func (s *Service) RejectCall(ctx context.Context, by ledger.Caller, id string) (Held, error) {
	return s.decideHeld(ctx, by, id, rejected)
}

func (s *Service) decideHeld(ctx context.Context, by ledger.Caller, id, state string) (call Held, err error) {
	err = ledger.Retry(ctx, func() error {
		switch call, err = s.HeldCall(ctx, by, id); {
		case err != nil:
			return err
		case call.State != held:
			return fault.Conflict("call_"+call.State, "the state of %s is %s, so it cannot be %s", id, call.State, state)
		case state == approved && call.requester == by.Key.PersonID:
			return fault.Forbidden("same_person", "%s made %s, so another person must approve it", by.Key.Person, id)
		case state == approved && call.Input == nil:
			return fault.Conflict("call_erased", "the arguments of %s have been erased; reject it", id)
		}
		batch := &pgx.Batch{}
		batch.Queue(`WITH decided AS (UPDATE call_approvals SET state = $2, decided_by = $3,
				expires_at = CASE WHEN $2 = 'approved' THEN now() + $4 END WHERE id = $1 AND state = 'held' RETURNING 1)
			SELECT require_fresh(EXISTS (SELECT FROM decided))`, call.ID, state, by.Key.Person, s.Gate.ApprovalTTL)
		ledger.QueueEvent(batch, by, "call."+state, id, map[string]any{"requested_by": call.RequestedBy})
		return ledger.Send(ctx, s.Ledger.DB, batch)
	})
	if err != nil {
		return Held{}, err
	}
	return s.HeldCall(ctx, by, id)
}

// HeldCall returns one of the caller's bank.
func (s *Service) HeldCall(ctx context.Context, by ledger.Caller, id string) (Held, error) {
	node, err := ledger.ParseNode(id, ledger.CallNode)
	if err != nil {
		return Held{}, err
	}
	calls, err := s.heldCalls(ctx, `h.id = $1 AND h.bank_id = $2`, node, by.Bank.ID)
	if err != nil {
		return Held{}, err
	} else if len(calls) == 0 {
		return Held{}, fault.NotFound("there is no held call %q", id)
	}
	return calls[0], nil
}
