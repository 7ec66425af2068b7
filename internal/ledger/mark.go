package ledger

import (
	"github.com/jackc/pgx/v5"

	"memoryguard/internal/text/sensitive"
)

// Digests returns each mark's digest, in order.
func (k *Keyring) Digests(marks []sensitive.Mark) []int64 {
	digests := make([]int64, len(marks))
	for i, mark := range marks {
		digests[i] = k.Digest(mark.Key)
	}
	return digests
}

// Carrier is a memory that holds a mark.
type Carrier struct {
	Digest int64
	Memory Node
	// Trust is the memory's effective trust.
	Trust  float64
	Score  float64
	Status Status
	// Origin is true if the memory brought the mark into the bank.
	Origin bool
	// Served is true if an agent has been given the memory, or may have been.
	Served  bool
	Source  Node
	Verdict string
}

// QueueCarriers finds, for each digest, the most trusted live memory that carries
// it and the first and last few that brought it in, whatever their status. The
// bound keeps a name that is in every memory as cheap as one that is in none.
func QueueCarriers(batch *pgx.Batch, bankID int64, digests []int64, carriers *[]Carrier) {
	batch.Queue(`
		SELECT d.digest, m.id, m.effective_trust, m.score, m.status, k.origin,
			EXISTS (SELECT FROM edges e WHERE e.src = m.id AND e.dst % 16 = 3)
			OR coalesce(m.accepted_at < (SELECT browsed_at FROM banks WHERE id = $1)
				AND (m.removed_at IS NULL OR m.removed_at > m.accepted_at), false),
			m.source, m.verdict
		FROM unnest($2::bigint[]) AS d (digest)
		CROSS JOIN LATERAL (
			(SELECT memory, origin FROM marks WHERE bank_id = $1 AND digest = d.digest AND origin ORDER BY memory LIMIT 4)
			UNION
			(SELECT memory, origin FROM marks WHERE bank_id = $1 AND digest = d.digest AND origin ORDER BY memory DESC LIMIT 4)
			UNION
			(SELECT memory, origin FROM marks WHERE bank_id = $1 AND digest = d.digest
				AND (SELECT status FROM memories_with_status WHERE id = memory) = 'live' ORDER BY trust DESC LIMIT 1)
		) k
		CROSS JOIN LATERAL (SELECT * FROM memories_with_status WHERE id = k.memory OFFSET 0) m
		ORDER BY m.id`, bankID, digests).
		Query(func(rows pgx.Rows) (err error) {
			*carriers, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Carrier])
			return err
		})
}
