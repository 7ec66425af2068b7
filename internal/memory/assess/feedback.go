package assess

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/scoring"
)

// QueueDismiss records an analyst's release: the same findings no longer count
// in this bank. The same words with another account or address still do.
func (a *Assessor) QueueDismiss(ctx context.Context, batch *pgx.Batch, caller ledger.Caller, memories []ledger.Opened) error {
	known, err := a.cache.knowledge(ctx, caller)
	if err != nil {
		return err
	}
	// The judge is not asked again: if it spoke against the text, that is released too.
	known.Judge = &scoring.Opinion{Probability: 1}
	for _, memory := range memories {
		batch.Queue(`INSERT INTO released_findings (bank_id, digest, memory) SELECT $1, unnest($2::bigint[]), $3 ON CONFLICT DO NOTHING`,
			memory.BankID, a.digests(a.config.Score(parts.Input(memory), known).Findings), memory.ID)
	}
	return nil
}

func (a *Assessor) digests(findings []string) []int64 {
	digests := make([]int64, len(findings))
	for i, finding := range findings {
		digests[i] = a.ledger.Digest("finding:" + finding)
	}
	return digests
}

func (a *Assessor) released(ctx context.Context, bankID int64, findings []string) (map[string]bool, error) {
	places, err := ledger.Column[int](ctx, a.ledger.DB, `SELECT f.place - 1 FROM unnest($2::bigint[]) WITH ORDINALITY f (digest, place)
		WHERE EXISTS (SELECT FROM released_findings r WHERE r.bank_id = $1 AND r.digest = f.digest)`, bankID, a.digests(findings))
	released := make(map[string]bool, len(places))
	for _, place := range places {
		released[findings[place]] = true
	}
	return released, err
}

// QueueLearn adds confirmed attacks to their bank's library, and takes back any release of their findings.
func QueueLearn(batch *pgx.Batch, memories []ledger.Node) {
	batch.Queue(`DELETE FROM released_findings r USING memories m WHERE m.id = ANY($1) AND r.bank_id = m.bank_id AND r.memory = m.id`, memories)
	queueLibraryChange(batch, `INSERT INTO attack_library SELECT bank_id, id FROM memories WHERE id = ANY($1) ON CONFLICT DO NOTHING`, memories)
}

// QueueForget takes memories out of the library, on an undo, a release or a purge.
func QueueForget(batch *pgx.Batch, memories []ledger.Node) {
	queueLibraryChange(batch, `DELETE FROM attack_library l USING memories m WHERE m.id = ANY($1) AND l.bank_id = m.bank_id AND l.memory = m.id`, memories)
}

func queueLibraryChange(batch *pgx.Batch, change string, memories []ledger.Node) {
	batch.Queue(`WITH changed AS (`+change+` RETURNING 1)
		UPDATE installation SET revision = revision + 1, library_revision = library_revision + 1 WHERE EXISTS (SELECT FROM changed)`, memories)
}
