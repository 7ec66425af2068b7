package audit

import (
	"context"

	"memoryguard/internal/ledger"
)

// Subjects gives the subjects of the entries that tell an id's story. A memory's goes on in its incident, its heals,
// the holds that covered it and its purges, each of which is audited under an id of its own. Banks are LIKE patterns.
func (c *Chain) Subjects(ctx context.Context, banks []string, id string) ([]string, error) {
	if id == "" {
		return nil, nil
	}
	memory, notMemory := ledger.ParseNode(id, ledger.MemoryNode)
	if notMemory != nil {
		return []string{id}, nil
	}
	related, err := ledger.Column[string](ctx, c.ledger.DB, `
		WITH m AS (SELECT m.* FROM memories m JOIN banks b ON b.id = m.bank_id WHERE m.id = $1 AND b.name LIKE ANY($2))
		SELECT 'heal_' || heal_id FROM m JOIN quarantine ON node = m.id AND heal_id > 0
		UNION SELECT 'purge_' || p.id FROM m JOIN purges p ON p.bank_id = m.bank_id AND m.id = ANY(p.memories)
		UNION SELECT 'hold_' || h.id FROM m JOIN legal_holds h ON h.bank_id = m.bank_id AND h.node IN (0, m.id, m.source)
			AND coalesce(h.lifted_at >= m.accepted_at, true) AND coalesce(h.placed_at <= m.purged_at, true)`, memory, banks)
	return append(related, id, ledger.IncidentID(memory)), err
}
