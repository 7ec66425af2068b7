package heal

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action"
	"memoryguard/internal/ledger"
)

// catchActions adds the actions that repeat a claim or a lead after its root was served, but have no edge from the radius.
// Agents cannot read an action, so this need not hold up the acknowledgement of containment.
func (s *sortation) catchActions(ctx context.Context) error {
	served := map[ledger.Node]ledger.Node{}
	rows, err := s.db.Query(ctx, `SELECT t.origin, min(e.dst) FROM (SELECT DISTINCT origin FROM tombstones WHERE heal_id = $1) t
		JOIN edges e ON e.src = t.origin AND e.dst`+ledger.IsAnswer+` GROUP BY t.origin`, s.id)
	if err != nil {
		return err
	}
	var origin, answer, after ledger.Node
	_, err = pgx.ForEachRow(rows, []any{&origin, &answer}, func() error {
		served[origin] = answer
		if after == 0 || answer < after {
			after = answer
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
			if served[hit.Origin] != 0 && served[hit.Origin] < a.ID {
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
