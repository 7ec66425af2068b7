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

// HeldMark is a mark as one memory holds it.
type HeldMark struct {
	Digest int64
	Trust  float64
	// Origin is true if the memory brought it in, and Own if only a person's own turn or the record says it.
	Origin, Own bool
}

// QueueMarks stores a memory's marks.
func QueueMarks(batch *pgx.Batch, bankID int64, memory Node, marks []HeldMark) {
	n := len(marks)
	digests, trusts, origins, own := make([]int64, n), make([]float64, n), make([]bool, n), make([]bool, n)
	for i, m := range marks {
		digests[i], trusts[i], origins[i], own[i] = m.Digest, m.Trust, m.Origin, m.Own
	}
	batch.Queue(`INSERT INTO marks (bank_id, memory, digest, trust, origin, own)
		SELECT $1, $2, m.* FROM unnest($3::bigint[], $4::float8[], $5::boolean[], $6::boolean[]) m ON CONFLICT DO NOTHING`,
		bankID, memory, digests, trusts, origins, own)
}

// Carrier is a memory that holds a mark.
type Carrier struct {
	Digest int64
	Memory Node
	// Trust is the memory's effective trust, and MarkTrust that of the part which holds the mark.
	Trust, MarkTrust float64
	Status           Status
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

// SQL selects (memory, origin, trust) for the digest d.digest in bank $1.
func (s CarrierSearch) SQL() string {
	const carrying = `(SELECT memory, origin, trust FROM marks WHERE bank_id = $1 AND digest = d.digest AND `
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

// Served is true of a memory m that an agent has been given, or may have been.
const Served = `(EXISTS (SELECT FROM edges e WHERE e.src = m.id AND e.dst` + IsAnswer + `)
	OR coalesce(m.accepted_at < (SELECT browsed_at FROM banks WHERE id = m.bank_id)
		AND (m.removed_at IS NULL OR m.removed_at > m.accepted_at), false))`

var lineageCarriers = CarrierSearch{First: 4, Last: 4, Trusted: 1}.SQL()

// QueueCarriers finds, for each digest, the most trusted live memory that carries it and those that brought it in.
func QueueCarriers(batch *pgx.Batch, bankID int64, digests []int64, carriers *[]Carrier) {
	batch.Queue(`
		SELECT d.digest, m.id, m.effective_trust, k.trust, m.status, k.origin, `+Served+`, m.source, m.verdict
		FROM unnest($2::bigint[]) AS d (digest)
		CROSS JOIN LATERAL (`+lineageCarriers+`) k
		CROSS JOIN LATERAL (SELECT * FROM memories_with_status WHERE id = k.memory OFFSET 0) m
		ORDER BY m.id`, bankID, digests).
		Query(func(rows pgx.Rows) (err error) {
			*carriers, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Carrier])
			return err
		})
}
