package ledger

import "github.com/jackc/pgx/v5"

// Tombstone is a claim of a heal, or a lead, as the ledger holds it.
type Tombstone struct {
	Digest, Heal int64
	// Origin is the memory of this bank that the claim was taken from, or 0.
	Origin       Node
	Weak         bool
	Kind, Reason string
	TombstoneWords
}

// TombstoneWords are empty where they were not read, or have been purged.
type TombstoneWords struct {
	Text string `json:"text"`
	Key  string `json:"key"`
}

// QueueTombstones stores a heal's tombstones.
func (l *Ledger) QueueTombstones(batch *pgx.Batch, bankID, heal int64, tombstones []Tombstone) {
	n := len(tombstones)
	digests, origins, weak := make([]int64, n), make([]Node, n), make([]bool, n)
	kinds, reasons, words := make([]string, n), make([]string, n), make([][]byte, n)
	for i, t := range tombstones {
		digests[i], origins[i], weak[i] = t.Digest, t.Origin, t.Weak
		kinds[i], reasons[i], words[i] = t.Kind, t.Reason, l.Seal(t.TombstoneWords)
	}
	batch.Queue(`INSERT INTO tombstones (bank_id, heal_id, digest, origin, weak, kind, reason, words)
		SELECT $1, $2, t.* FROM unnest($3::bigint[], $4::bigint[], $5::boolean[], $6::text[], $7::text[], $8::bytea[]) t`,
		bankID, heal, digests, origins, weak, kinds, reasons, words)
}

const tombstoneColumns = `t.digest, t.heal_id, t.origin, t.weak, t.kind, t.reason`

// wordsOf selects the words of a tombstone t. A heal that is part of another has them from that one.
const wordsOf = `coalesce(t.words, (SELECT p.words FROM heals part JOIN heals whole ON whole.id = part.parent_id
	JOIN tombstones p ON p.bank_id = whole.bank_id AND p.digest = t.digest AND p.heal_id = whole.id WHERE part.id = t.heal_id))`

// QueueTombstonesMet reads a bank's tombstones in force that have one of the digests, without their words.
func (l *Ledger) QueueTombstonesMet(batch *pgx.Batch, bankID int64, digests []int64, each func(Tombstone)) {
	l.queueTombstones(batch, each, `SELECT `+tombstoneColumns+`, NULL::bytea FROM unnest($2::bigint[]) AS d (digest),
		LATERAL (SELECT * FROM tombstones_in_force WHERE bank_id = $1 AND digest = d.digest OFFSET 0) t
		WHERE (SELECT true FROM tombstones WHERE bank_id = $1 LIMIT 1)`, bankID, digests)
}

// QueueHealTombstones reads a heal's tombstones in force.
func (l *Ledger) QueueHealTombstones(batch *pgx.Batch, heal int64, each func(Tombstone)) {
	l.queueTombstones(batch, each, `SELECT `+tombstoneColumns+`, `+wordsOf+` FROM tombstones_in_force t WHERE heal_id = $1`, heal)
}

// QueueHealClaims reads the first of a heal's claims, in force or not.
func (l *Ledger) QueueHealClaims(batch *pgx.Batch, heal int64, limit int, each func(Tombstone)) {
	l.queueTombstones(batch, each, `SELECT `+tombstoneColumns+`, `+wordsOf+` FROM tombstones t
		WHERE heal_id = $1 AND NOT weak AND kind <> '' ORDER BY kind DESC, origin, reason, digest LIMIT $2`, heal, limit)
}

// QueueWordings reads the newest of a bank's claimed sentences and names that are in force.
func (l *Ledger) QueueWordings(batch *pgx.Batch, bankID int64, limit int, each func(Tombstone)) {
	l.queueTombstones(batch, each, `SELECT `+tombstoneColumns+`, `+wordsOf+` FROM tombstones_in_force t
		WHERE bank_id = $1 AND kind IN ('sentence', 'name') ORDER BY heal_id DESC LIMIT $2`, bankID, limit)
}

func (l *Ledger) queueTombstones(batch *pgx.Batch, each func(Tombstone), sql string, args ...any) {
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		var t Tombstone
		var words []byte
		_, err := pgx.ForEachRow(rows, []any{&t.Digest, &t.Heal, &t.Origin, &t.Weak, &t.Kind, &t.Reason, &words}, func() error {
			t.TombstoneWords = TombstoneWords{}
			err := l.Unseal(words, &t.TombstoneWords)
			each(t)
			return err
		})
		return err
	})
}

// QueueCoverLock keeps banks from being made until the transaction ends. See the trigger cover_new_bank.
func QueueCoverLock(batch *pgx.Batch) { batch.Queue(`SELECT pg_advisory_xact_lock(9, 0)`) }
