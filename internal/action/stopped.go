package action

import (
	"context"

	"memoryguard/internal/ledger"
)

// StoppedLines gives, by incident id, the lines of the latest few actions that hit each origin's incident, newest first.
func (g *Gate) StoppedLines(ctx context.Context, origins []ledger.Node, each int) (map[string][]Line, error) {
	byIncident := map[string][]Line{}
	if len(origins) == 0 {
		return byIncident, nil
	}
	actions, err := g.actions(ctx, `a.id IN (SELECT latest.id FROM unnest($1::bigint[]) origin, LATERAL (
		SELECT id FROM actions WHERE incident = origin AND incident <> 0 ORDER BY id DESC LIMIT $2) latest) ORDER BY a.id DESC`, origins, each)
	if err != nil {
		return nil, err
	}
	lines, err := g.lines(ctx, actions)
	for i, own := range lines {
		byIncident[actions[i].IncidentID] = append(byIncident[actions[i].IncidentID], own...)
	}
	return byIncident, err
}
