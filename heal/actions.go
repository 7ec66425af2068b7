package heal

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
)

// catchActions adds the actions that have no edge from the radius, but repeat a claim or a lead after its root was served.
// A claimed value counts from when its root came, since an agent may act on a mail that it has read and never recalled.
// Agents cannot read an action, so this need not hold up the acknowledgement of containment.
func (s *sortation) catchActions(ctx context.Context) error {
	served := map[ledger.Node]ledger.Node{}
	rows, err := s.db.Query(ctx, `SELECT origin, coalesce((SELECT min(dst) FROM edges WHERE src = t.origin AND dst`+ledger.IsAnswer+`), 0), bool_or(kind = $2)
		FROM tombstones t WHERE heal_id = $1 AND origin <> 0 GROUP BY origin`, s.id, claim.Value)
	if err != nil {
		return err
	}
	var origin, answer, after ledger.Node
	var claimsValue bool
	_, err = pgx.ForEachRow(rows, []any{&origin, &answer, &claimsValue}, func() error {
		served[origin] = answer
		from := answer
		if claimsValue {
			from = origin
		}
		if from != 0 && (after == 0 || from < after) {
			after = from
		}
		return nil
	})
	for err == nil && after != 0 {
		after, err = s.catchActionsAfter(ctx, after, served)
	}
	return err
}

// catchActionsAfter does one batch, and returns its last action, or 0 at the end.
func (s *sortation) catchActionsAfter(ctx context.Context, after ledger.Node, served map[ledger.Node]ledger.Node) (ledger.Node, error) {
	ids, err := ledger.Column[ledger.Node](ctx, s.db, `SELECT id FROM actions a WHERE bank_id = $1 AND id > $2
		AND NOT EXISTS (SELECT FROM quarantine WHERE node = a.id AND heal_id = $3) ORDER BY id LIMIT $4`, s.by.Bank.ID, after, s.id, batchSize)
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	actions, err := s.parts.Actions.Open(ctx, s.by.Bank.ID, ids)
	if err != nil {
		return 0, err
	}
	batch := &pgx.Batch{}
	for _, a := range actions {
		text := s.parts.Actions.Policy.Read(a.Kind, a.Fields).Text()
		hits, err := s.unbacked(ctx, text, s.poison.hitsInText(text))
		if err != nil {
			return 0, err
		}
		var origins []ledger.Node
		for _, hit := range hits {
			since := served[hit.Origin]
			if hit.Strength == claim.Carries {
				since = hit.Origin
			}
			if since != 0 && since < a.ID {
				origins = append(origins, hit.Origin)
			}
		}
		slices.Sort(origins)
		if len(origins) > 0 {
			ledger.QueueEdges(batch, a.ID, nil, slices.Compact(origins))
			ledger.QueueReached(batch, a.ID, int64(s.id))
		}
	}
	return ids[len(ids)-1], ledger.Send(ctx, s.db, batch)
}

// wentAhead is true of an action a that its requester was told it may carry out.
var wentAhead = `a.state IN ('` + strings.Join([]string{action.Allowed, action.Approved, action.Redeemed}, "', '") + `')`
