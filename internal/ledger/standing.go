package ledger

import "github.com/jackc/pgx/v5"

// What is said of a heal or an incident is worked out from the present state, by these expressions alone.

// Spared selects, as node, the live memories that repeat what a heal removed and on which nobody has decided.
func Spared(heal string) string {
	return `SELECT DISTINCT k.memory AS node FROM tombstones_in_force t,
		LATERAL (SELECT memory, own FROM marks WHERE bank_id = t.bank_id AND digest = t.digest OFFSET 0) k
		WHERE t.heal_id = ` + heal + ` AND NOT t.weak AND (t.kind <> '' OR k.own IS NULL)
			AND NOT EXISTS (SELECT FROM quarantine WHERE node = k.memory AND heal_id = t.heal_id
				AND (reviewed_by IS NOT NULL OR t.kind = '') OFFSET 0)
			AND (SELECT status FROM memories_with_status WHERE id = k.memory) = 'live'`
}

// Returned selects, as node, the memories in which a heal found the lie and that are live or in Hindsight again.
func Returned(heal string) string {
	return `SELECT back.node FROM quarantine back WHERE back.heal_id = ` + heal + ` AND back.returned
		AND (SELECT status = 'live' OR removed_at IS NULL FROM memories_with_status WHERE id = back.node)`
}

// HealVerified is true of a heal h whose checks found nothing, in any bank that it covers,
// for as long as no memory is known to serve its lie.
var HealVerified = `CASE WHEN ` + verifiedHere("h") + `
	THEN NOT EXISTS (SELECT FROM heals part WHERE part.parent_id = h.id AND NOT ` + verifiedHere("part") + `) ELSE false END`

// verifiedHere speaks of one bank. A heal's part in a bank that never had the lie has had nothing to check.
func verifiedHere(h string) string {
	return `CASE WHEN ` + h + `.state = 'done' AND (` + h + `.checks <> '[]' OR ` + h + `.parent_id IS NOT NULL)
		AND NOT ` + h + `.checks @? '$[*] ? (@.found > 0)'
		THEN NOT EXISTS (` + Returned(h+".id") + `) AND NOT EXISTS (` + Spared(h+".id") + `) ELSE false END`
}

// HealNeedsAnalyst is true of a heal h that has failed, waits for approval, or has spared a memory.
var HealNeedsAnalyst = `CASE WHEN h.state = 'failed' OR h.waits_for = 'approval' THEN true
	WHEN h.state = 'undone' THEN false ELSE EXISTS (` + Spared("h.id") + `) END`

// IncidentState is the state of an incident i. One that is stored as open is healed while a
// verified heal holds its origin, unless it was hit or reopened after that heal ended.
var IncidentState = `CASE WHEN i.state <> 'open' THEN i.state WHEN EXISTS (
		SELECT FROM quarantine held, LATERAL (SELECT * FROM heals WHERE id = held.heal_id OFFSET 0) h
		WHERE held.node = i.origin AND held.state = 'vaulted'
			AND (h.history -> -1 ->> 'at')::timestamptz >= greatest(i.last_hit_at, i.reopened_at) AND ` + HealVerified + `)
	THEN 'healed' ELSE 'open' END`

// IncidentKey is equal for the rows i that are one incident: those of the same claim, in whichever bank.
const IncidentKey = `coalesce(i.claim, i.origin)`

// Withholding is one reason why agents cannot read a memory.
type Withholding struct {
	// Heal is empty if the guard decided by itself, at the door.
	Heal string `json:"heal_id,omitempty"`
	// State is hidden, review or vaulted.
	State  string `json:"state"`
	Reason string `json:"reason"`
	// Root is true if the heal started from this very memory, so that only an undo releases it.
	Root       bool   `json:"root,omitempty"`
	ReviewedBy string `json:"reviewed_by,omitempty"`
}

// Withholdings selects the []Withholding of a memory m.
const Withholdings = `(SELECT coalesce(jsonb_agg(jsonb_build_object(
		'heal_id', 'heal_' || nullif(w.heal_id, 0), 'state', w.state, 'reviewed_by', w.reviewed_by,
		'root', EXISTS (SELECT FROM heals WHERE id = w.heal_id AND root = w.node),
		'reason', coalesce(w.reason, CASE WHEN w.heal_id <> 0 THEN 'unsorted' WHEN w.state = 'vaulted' THEN 'scanner'
			WHEN w.state = 'review' THEN 'derives_from_withheld' ELSE 'not_read_yet' END)) ORDER BY w.heal_id), '[]')
	FROM quarantine w WHERE w.node = m.id AND w.state <> 'released')`

// Undecided is a FROM and WHERE clause for the memories m, of banks b, that stay hidden until an analyst decides.
const Undecided = ` FROM (SELECT DISTINCT node FROM quarantine WHERE state = 'review') waiting
	JOIN memories_with_status m ON m.id = waiting.node JOIN banks b ON b.id = m.bank_id WHERE m.status = 'hidden'`

// SourcesOf selects the sources of the same sender as a node: itself, and its like under the bank's other keys.
// Anyone can put a label on a write, so a person's or the record's source is joined only by its own class.
func SourcesOf(node string) string {
	return `SELECT own.id FROM sources own WHERE own.id = ` + node + `
		UNION SELECT s.id FROM sources own JOIN sources s ON s.bank_id = own.bank_id AND s.label IS NOT NULL
			AND sender_of(s.label) = sender_of(own.label)
		WHERE own.id = ` + node + ` AND (s.class = own.class OR s.class NOT IN ('system_of_record', 'user_chat'))`
}

// MemoriesOf selects what a heal's root stands for: the node itself and, for a source, all that its sender wrote.
func MemoriesOf(node string) string {
	return `SELECT ` + node + `::bigint UNION SELECT e.dst FROM (` + SourcesOf(node) + `) sender,
		LATERAL (SELECT dst FROM edges WHERE src = sender.id OFFSET 0) e`
}

// QueueReopenUnder reopens the closed incidents whose origin one of the heals vaulted, since their lie is back.
func QueueReopenUnder(batch *pgx.Batch, heals []int64) {
	batch.Queue(`UPDATE incidents SET state = 'open' WHERE state = 'closed' AND origin IN (
		SELECT node FROM quarantine WHERE heal_id = ANY($1) AND state <> 'released')`, heals)
}
