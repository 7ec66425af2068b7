package action

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/ledger"
	"memoryguard/sor"
)

// hearing is one action being decided.
type hearing struct {
	*Gate
	by       ledger.Caller
	request  *gate.Request
	answer   ledger.Node
	bank     ledger.BankState
	facts    gate.Facts
	decision gate.Decision
	// own is an earlier action that this is a second look at. Its reservations
	// do not count against it; with ownFirst, nor do those made after them.
	own      ledger.Node
	ownFirst bool
	owned    map[string]bool
	// places is the last place taken in each scope.
	places     map[string]int
	supporters []supporter
	// incidents are the origins of the bank's incidents, by the digests of the decision's claims.
	incidents map[int64]ledger.Node
}

func (g *Gate) hear(by ledger.Caller, kind string, fields json.RawMessage, answer ledger.Node) *hearing {
	return &hearing{
		Gate: g, by: by, request: g.Policy.Read(kind, fields), answer: answer, owned: map[string]bool{}, places: map[string]int{},
		facts: gate.Facts{
			Records: record.Index{}, Reserved: map[string][]gate.Reservation{}, Rejected: map[string][]gate.Reservation{},
		},
	}
}

// decide reads the facts, together with what the batch already asks, and
// decides. Only an action that the record does not back costs a second read.
func (h *hearing) decide(ctx context.Context, batch *pgx.Batch) error {
	query := h.request.Query()
	sor.QueueFind(batch, query, h.facts.Records)
	h.queueReservations(batch, query)
	batch.Queue(`SELECT clock_timestamp(), coalesce((SELECT epoch FROM banks WHERE id = $1), 0)`, h.by.Bank.ID).
		QueryRow(func(row pgx.Row) error { return row.Scan(&h.facts.Now, &h.bank.Epoch) })
	if err := ledger.Send(ctx, h.Ledger.DB, batch); err != nil {
		return err
	}
	h.decision = h.request.Decide(h.facts)
	if len(h.decision.Claims()) == 0 {
		return nil
	}
	if err := h.findSupport(ctx); err != nil {
		return err
	}
	if len(h.facts.Vouched) > 0 || len(h.facts.Domains) > 0 {
		h.decision = h.request.Decide(h.facts)
	}
	return nil
}

func (h *hearing) queueReservations(batch *pgx.Batch, query record.Query) {
	parties, prefixes, suffixes := query.OwnedColumns()
	if len(parties) == 0 {
		return
	}
	batch.Queue(`SELECT DISTINCT r.scope, r.place, r.action, r.number, r.amount::text, r.paid::text, r.released, a.*
		FROM unnest((SELECT $1::text[]), (SELECT $2::text[]), (SELECT $3::text[])) AS o (party, prefix, suffix),
		LATERAL (SELECT id FROM record_keys WHERE key = o.party COLLATE "C" OFFSET 0) p,
		LATERAL (SELECT * FROM reservations WHERE scope = (o.prefix || p.id || o.suffix) COLLATE "C" OFFSET 0) r,
		LATERAL (SELECT state = 'rejected', coalesce(decided_at, created_at) FROM actions WHERE id = r.action OFFSET 0) a
		ORDER BY r.place`, parties, prefixes, suffixes).Query(func(rows pgx.Rows) error {
		var (
			r                  gate.Reservation
			place              int
			action             ledger.Node
			released, rejected bool
		)
		columns := []any{&r.Scope, &place, &action, &r.Number, &r.Amount, &r.Paid, &released, &rejected, &r.At}
		_, err := pgx.ForEachRow(rows, columns, func() error {
			h.places[r.Scope], r.Action = place, action.String()
			switch {
			case rejected && action != h.own:
				h.facts.Rejected[r.Scope] = append(h.facts.Rejected[r.Scope], r)
			case released:
			case action == h.own:
				h.owned[r.Scope] = true
			case !h.ownFirst || !h.owned[r.Scope]:
				h.facts.Reserved[r.Scope] = append(h.facts.Reserved[r.Scope], r)
			}
			return nil
		})
		if h.ownFirst && len(h.owned) > 0 {
			// What other scopes held was weighed when the action took its place, and the rest came after it.
			maps.DeleteFunc(h.facts.Reserved, func(scope string, _ []gate.Reservation) bool { return !h.owned[scope] })
		}
		return err
	})
}

// queueReserve sets the action's amounts aside. It fails the batch, for
// ledger.Retry, if another action has reserved in the same scope since the read.
func (h *hearing) queueReserve(batch *pgx.Batch, id ledger.Node) {
	// One order for all, so that two actions with the same invoices cannot deadlock.
	byScope := func(a, b gate.Reservation) int { return strings.Compare(a.Scope, b.Scope) }
	for _, r := range slices.SortedStableFunc(slices.Values(h.decision.Reserve), byScope) {
		if !h.owned[r.Scope] {
			h.places[r.Scope]++
			batch.Queue(`INSERT INTO reservations (scope, place, action, number, amount, paid) VALUES ($1, $2, $3, $4, $5, $6)`,
				r.Scope, h.places[r.Scope], id, r.Number, r.Amount.String(), r.Paid.String())
		}
	}
}

func queueRelease(batch *pgx.Batch, id ledger.Node) {
	batch.Queue(`UPDATE reservations SET released = true WHERE action = $1`, id)
}

func (h *hearing) outcome() Outcome {
	outcome := Outcome{Verdict: h.decision.Verdict, Reasons: append([]gate.Reason{}, h.decision.Reasons...), Unchecked: h.decision.Unchecked, Support: []Support{}}
	for _, s := range h.supporters {
		outcome.Support = append(outcome.Support, Support{s.ID, s.Score})
	}
	return outcome
}

// Evaluate gives the verdict that an action would get now, and records nothing.
// The reservations of the original action, if it is not 0, do not count against it.
func (g *Gate) Evaluate(ctx context.Context, by ledger.Caller, kind string, fields json.RawMessage, original ledger.Node) (Outcome, error) {
	h := g.hear(by, kind, fields, 0)
	h.own = original
	if err := h.decide(ctx, &pgx.Batch{}); err != nil {
		return Outcome{}, err
	}
	return h.outcome(), nil
}
