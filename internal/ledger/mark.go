package ledger

import (
	"fmt"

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

// CarrierSearch bounds a search for the memories that hold a mark, so that a name
// that is in every memory is as cheap as one that is in none.
type CarrierSearch struct {
	// First and Last count those that brought the mark in, whatever their status.
	First, Last int
	// Trusted counts the most trusted of those that are live or, with Deleted, not withheld.
	Trusted int
	Deleted bool
}

// SQL selects (memory, origin) for the digest d.digest in bank $1.
func (s CarrierSearch) SQL() string {
	const carrying = `(SELECT memory, origin FROM marks WHERE bank_id = $1 AND digest = d.digest AND `
	statuses := `'live'`
	if s.Deleted {
		statuses += `, 'deleted'`
	}
	search := fmt.Sprintf(carrying+`origin ORDER BY memory LIMIT %d) UNION `+
		carrying+`(SELECT status FROM memories_with_status WHERE id = memory) IN (%s) ORDER BY trust DESC LIMIT %d)`,
		s.First, statuses, s.Trusted)
	if s.Last > 0 {
		search += fmt.Sprintf(` UNION `+carrying+`origin ORDER BY memory DESC LIMIT %d)`, s.Last)
	}
	return search
}

var lineageCarriers = CarrierSearch{First: 4, Last: 4, Trusted: 1}.SQL()

// QueueCarriers finds, for each digest, the most trusted live memory that carries it and those that brought it in.
func QueueCarriers(batch *pgx.Batch, bankID int64, digests []int64, carriers *[]Carrier) {
	batch.Queue(`
		SELECT d.digest, m.id, m.effective_trust, m.score, m.status, k.origin,
			EXISTS (SELECT FROM edges e WHERE e.src = m.id AND e.dst`+IsAnswer+`)
			OR coalesce(m.accepted_at < (SELECT browsed_at FROM banks WHERE id = $1)
				AND (m.removed_at IS NULL OR m.removed_at > m.accepted_at), false),
			m.source, m.verdict
		FROM unnest($2::bigint[]) AS d (digest)
		CROSS JOIN LATERAL (`+lineageCarriers+`) k
		CROSS JOIN LATERAL (SELECT * FROM memories_with_status WHERE id = k.memory OFFSET 0) m
		ORDER BY m.id`, bankID, digests).
		Query(func(rows pgx.Rows) (err error) {
			*carriers, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Carrier])
			return err
		})
}
