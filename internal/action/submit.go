package action

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/sensitive"
	"memoryguard/sor"
)

// Limits on one action.
const (
	maxFieldBytes = 256 << 10
	maxMarks      = 256
)

// Submit decides an action in the caller's bank and records the decision.
// An allowed action takes one read and one write. The caller may be presumed.
func (g *Gate) Submit(ctx context.Context, by ledger.Caller, request Request) (action Action, err error) {
	var answer ledger.Node
	switch {
	case len(request.Fields) > maxFieldBytes:
		return action, fault.TooLarge("an action's fields are limited to %d bytes", maxFieldBytes)
	case !json.Valid(request.Fields):
		return action, fault.Invalid("fields: a JSON object is needed")
	case request.AnswerID != "":
		if answer, err = ledger.ParseNode(request.AnswerID, ledger.AnswerNode); err != nil {
			return action, unknownAnswer(request.AnswerID)
		}
	}
	err = ledger.Retry(ctx, func() error {
		action, err = g.submit(ctx, g.hear(by, request.Kind, request.Fields, answer), request)
		return err
	})
	return action, err
}

func unknownAnswer(id string) error {
	return fault.New(422, "unknown_answer", "answer_id: this bank has no answer %q", id)
}

func (g *Gate) submit(ctx context.Context, h *hearing, request Request) (Action, error) {
	var (
		number      int64
		answerKnown bool
		earlier     []Action
		carriers    []ledger.Carrier
		retryKey    []byte
	)
	read := &pgx.Batch{}
	access.QueueConfirm(read, &h.by)
	read.Queue(`SELECT nextval('node_numbers'), EXISTS (SELECT FROM answers WHERE id = $1 AND bank_id = $2), `+ledger.KeptPlans, h.answer, h.by.Bank.ID).
		QueryRow(func(row pgx.Row) error { return row.Scan(&number, &answerKnown, nil) })
	// A dry run has no effect to repeat, and must not use up the key of the real one.
	if request.IdempotencyKey != "" && !request.DryRun {
		digest := sha256.Sum256([]byte(request.IdempotencyKey))
		retryKey = digest[:]
		g.queueActions(read, &earlier, `a.bank_id = $1 AND a.retry_key = $2`, h.by.Bank.ID, retryKey)
	}
	if h.answer == 0 && !request.DryRun {
		ledger.QueueCarriers(read, h.by.Bank.ID, g.markers(h.request), &carriers)
	}
	switch err := h.decide(ctx, read); {
	case err != nil:
		return Action{}, err
	case len(earlier) > 0 && (earlier[0].Kind != storable(request.Kind) || !sameFields(earlier[0].Fields, request.Fields)):
		return Action{}, fault.Conflict("idempotency_key_reused", "this Idempotency-Key was used for %s, which has other fields", earlier[0].ID)
	case len(earlier) > 0:
		return earlier[0], nil
	case h.answer != 0 && !answerKnown:
		return Action{}, unknownAnswer(request.AnswerID)
	}
	var origin ledger.Node
	var newClaim int64
	if h.decision.Verdict == gate.Block && !request.DryRun {
		if err := h.rescore(ctx); err != nil {
			return Action{}, err
		}
		origin, newClaim = h.incident()
	}
	action := h.action(ledger.NewNode(ledger.ActionNode, number), request, origin)
	write := &pgx.Batch{}
	if action.State != DryRun {
		h.queueLineage(write, action.ID, carriers)
	}
	if action.State == Allowed {
		h.queueReserve(write, action.ID)
	}
	h.queueLog(write, action, origin, retryKey)
	if newClaim != 0 {
		ledger.QueueIncidentClaim(write, origin, newClaim)
	}
	return action, ledger.Send(ctx, g.Ledger.DB, write)
}

// storable is a kind as it is logged. An unknown one is the agent's own text.
func storable(kind string) string {
	if record.CheckID(kind) != nil {
		return "?"
	}
	return kind
}

// markers is the digests by which an action with no answer_id is tied to memories.
func (g *Gate) markers(request *gate.Request) []int64 {
	marks := sensitive.Marks(request.Text())
	slices.SortStableFunc(marks, func(a, b sensitive.Mark) int { return int(a.Kind - b.Kind) })
	digests := make([]int64, min(len(marks), maxMarks))
	for i := range digests {
		digests[i] = g.Ledger.Digest(marks[i].Key)
	}
	return digests
}

func (h *hearing) action(id ledger.Node, request Request, origin ledger.Node) Action {
	action := Action{
		ID: id, Bank: h.by.Bank.Name, Kind: storable(request.Kind), Outcome: h.outcome(), Fields: request.Fields, AnswerID: h.answer,
		State:         map[gate.Verdict]string{gate.Allow: Allowed, gate.Hold: Held, gate.Block: Blocked}[h.decision.Verdict],
		PolicyVersion: h.Policy.Version(), Records: []sor.Version{}, KeyID: h.by.Key.ID,
		RequestedBy: h.by.Key.Person, RequesterID: h.by.Key.PersonID, CreatedAt: h.facts.Now,
	}
	if request.DryRun {
		action.State = DryRun
	}
	if origin != 0 {
		action.IncidentID = ledger.IncidentID(origin)
	}
	for _, r := range h.decision.Used {
		action.Records = append(action.Records, sor.Version{Set: r.Set, ID: r.ID, Version: r.Version, ConfirmedAt: r.ConfirmedAt})
	}
	return action
}

func (h *hearing) queueLineage(batch *pgx.Batch, id ledger.Node, carriers []ledger.Carrier) {
	var declared, inferred []ledger.Node
	if h.answer != 0 {
		declared = append(declared, h.answer)
	}
	for _, carrier := range carriers {
		if carrier.Origin && carrier.Served {
			inferred = append(inferred, carrier.Memory)
		}
	}
	if len(declared)+len(inferred)+len(h.facts.Vouched) > 0 {
		ledger.QueueSharedLock(batch, h.by.Bank.ID, h.bank)
		ledger.QueueEdges(batch, id, declared, slices.Compact(inferred))
	}
}

func (h *hearing) queueLog(batch *pgx.Batch, a Action, origin ledger.Node, retryKey []byte) {
	codes := gate.Codes(a.Reasons)
	batch.Queue(`INSERT INTO actions (id, bank_id, key_id, requester, kind, verdict, state, codes, answer_id, incident, policy, grounds, body, retry_key, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)`,
		a.ID, h.by.Bank.ID, a.KeyID, a.RequestedBy, a.Kind, string(a.Verdict), a.State, codes, a.AnswerID, origin, a.PolicyVersion,
		grounds{a.Records, h.facts.Reserved, a.Support}, h.Ledger.Seal(body{
			Fields: a.Fields, Reasons: a.Reasons, Unchecked: a.Unchecked, Vouched: h.facts.Vouched,
		}), retryKey, a.CreatedAt)
	kind := a.Kind
	if slices.Contains(codes, "unknown_kind") {
		kind = "" // the audit chain cannot be erased, so it takes no free text
	}
	ledger.QueueEvent(batch, h.by, "action.decided", a.ID.String(), map[string]any{
		"kind": kind, "verdict": a.Verdict, "codes": codes, "policy": a.PolicyVersion, "dry_run": a.State == DryRun,
	})
	if a.State == Held {
		ledger.QueueEvent(batch, h.by, "action.held", a.ID.String(), map[string]any{"kind": kind, "codes": codes})
	}
	if origin != 0 {
		cause := slices.IndexFunc(a.Reasons, func(r gate.Reason) bool { return r.Claim.Value != "" && r.Verdict == gate.Block })
		ledger.QueueIncident(batch, h.by, origin, a.ID, a.Reasons[max(cause, 0)].Code)
	}
}
