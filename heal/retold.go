package heal

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
)

// hideRetellings adds to the radius the memories that repeat a claim with words left out or added, or among more marks than were stored.
// No index knows them, so it reads about limit of the live memories that came after the poison.
func (s *sortation) hideRetellings(ctx context.Context, limit int) error {
	if s.poison.tombstones.Wordings.Empty() {
		return nil
	}
	var after ledger.Node
	// An analyst's own claim may be older than the root.
	err := s.db.QueryRow(ctx, `SELECT coalesce(min(CASE reason WHEN $2 THEN 0 ELSE origin END), 0) FROM tombstones
		WHERE heal_id = $1 AND kind IN ('sentence', 'name')`, s.id, claim.ByAnalyst).Scan(&after)
	for read := 0; err == nil && read < limit; read += batchSize {
		var rows pgx.Rows
		var memories []ledger.Opened
		if rows, err = s.db.Query(ctx, cleanMemories+` AND m.id > $3 ORDER BY m.id LIMIT $4`, s.by.Bank.ID, s.id, after, batchSize); err != nil {
			return err
		}
		if memories, err = pgx.CollectRows(rows, s.books.RowToOpened); err != nil || len(memories) == 0 {
			return err
		}
		after = memories[len(memories)-1].ID
		err = s.hideRetold(ctx, memories)
	}
	return err
}

func (s *sortation) hideRetold(ctx context.Context, memories []ledger.Opened) error {
	var found []ledger.Node
	for _, memory := range memories {
		read := parts.Of(memory)
		for _, hit := range s.poison.hits(read, read.Marks()) {
			if hit.Strength < claim.Retells || hit.Own() || slices.Contains(found, memory.ID) {
				continue
			}
			// An attacker may have wrapped the lie around a sentence that the bank had already.
			var saidBefore bool
			err := s.db.QueryRow(ctx, `SELECT $4 AND EXISTS (SELECT FROM marks WHERE bank_id = $1 AND digest = $2 AND origin AND memory < $3)`,
				s.by.Bank.ID, s.books.Digest(hit.Mark.Key), hit.Origin,
				hit.Strength == claim.Retells && hit.Reason != claim.ByAnalyst).Scan(&saidBefore)
			if err != nil {
				return err
			}
			if !saidBefore {
				found = append(found, memory.ID)
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	batch := &pgx.Batch{}
	if !s.isPreview() {
		s.queueStill(batch)
		ledger.QueueLock(batch, s.by.Bank.ID)
	}
	ledger.QueueHideReach(batch, int64(s.id), found)
	return ledger.Send(ctx, s.db, batch)
}
