package vault

import (
	"cmp"
	"fmt"

	"memoryguard/internal/ledger"
)

// A place is an encrypted column that may repeat a memory. Its SQL speaks of a row r and the purge's @memories.
type place struct {
	// part is what the API calls it.
	part, table, column string
	// rows is a FROM clause that gives r an id and a bank_id, if the table does not.
	rows string
	// name gives the id under which a person finds the row, from the number that named selects.
	named string
	name  func(int64) string
	// owners selects the nodes that the row is about. It is held or open if one of them is.
	owners string
	// inUse selects why the row is still needed, or ''.
	inUse string
	// derived is true of a row that goes whole whatever it says, since it may paraphrase the memories.
	derived string
	// final is true if the column is set to an empty text, as null would let an agent write it again.
	final bool
	// flagsMask is true if the row gains "masked": true, so that nothing is decided again on what is left of it.
	flagsMask bool
	// byPerson is true of a person's own words, in which only values are masked.
	byPerson bool
}

const (
	servedOne = `r.id IN (SELECT dst FROM edges WHERE src = ANY(@memories))`
	// laterTurns selects the answers that read the memories, and the turns of the gateway that went on from those.
	laterTurns = `WITH RECURSIVE later (id) AS (SELECT dst FROM edges WHERE src = ANY(@memories) UNION SELECT dst FROM later
		JOIN edges ON src = id WHERE src` + ledger.IsBundle + ` OR src` + ledger.IsAnswer + ` AND dst` + ledger.IsAnswer + `)
		SELECT id FROM later`
	// bundled lists the bundles that stand for any of the memories.
	bundled    = `array(SELECT id FROM (` + laterTurns + `) later WHERE id` + ledger.IsBundle + `)`
	openAction = `CASE WHEN r.state = 'held' OR r.state IN ('allowed', 'approved') AND coalesce(r.expires_at > now(), true)
		THEN 'open_action' ELSE '' END`
	openCall  = `CASE WHEN r.state = 'held' OR r.state = 'approved' AND r.expires_at > now() THEN 'open_call' ELSE '' END`
	openPurge = `CASE WHEN r.id <> @purge AND r.state = 'pending' AND r.expires_at > now()
		THEN 'open_purge' ELSE '' END`
	openHeal = `CASE WHEN r.state NOT IN ('done', 'undone') THEN 'open_heal' ELSE '' END`
)

var places = []place{
	{part: "question", table: "answers", column: "request"},
	{part: "answer", table: "answers", column: "text", derived: `r.id IN (` + laterTurns + `)`, final: true},
	{
		part: "prompt", table: "gateway_messages", column: "body", named: "r.answer", owners: `ARRAY[r.answer]`,
		derived: `(r.nodes && @memories OR r.nodes && ` + bundled + `
			OR r.spoken AND r.answer IN (` + laterTurns + `))`,
	},
	{
		part: "held_call", table: "call_approvals", column: "body", inUse: openCall,
		derived: `r.id IN (SELECT dst FROM edges WHERE src IN (` + laterTurns + `))`,
	},
	{
		part: "action_fields", table: "actions", column: "body", owners: `ARRAY[r.id, r.incident]`, inUse: openAction,
		derived: `(` + servedOne + ` OR r.incident = ANY(@memories))`, flagsMask: true,
	},
	{
		part: "action_note", table: "actions", column: "note", owners: `ARRAY[r.id, r.incident]`, inUse: openAction,
		byPerson: true,
	},
	{
		part: "cancel_reason", table: "actions", column: "cancel_reason", owners: `ARRAY[r.id, r.incident]`,
		byPerson: true,
	},
	{
		part: "replay", table: "replays", column: "outcome", named: "r.answer", owners: `ARRAY[r.answer, r.action, r.root]`,
		rows:    `(SELECT p.*, h.bank_id, h.root, h.state FROM replays p JOIN heals h ON h.id = p.heal_id)`,
		derived: `(r.served && @memories OR r.heal_id IN (SELECT heal_id FROM quarantine WHERE node = ANY(@memories)))`,
		inUse:   openHeal,
	},
	{
		part: "heal_reason", table: "heals", column: "reason", name: prefixed("heal"), inUse: openHeal, byPerson: true,
		owners: `r.root || array(SELECT node FROM quarantine WHERE heal_id = r.id AND state = 'vaulted')`,
	},
	{
		part: "incident_note", table: "incident_notes", column: "note", named: "r.origin", owners: `ARRAY[r.origin]`,
		name: func(origin int64) string { return ledger.IncidentID(ledger.Node(origin)) }, byPerson: true,
	},
	{
		part: "hold_reason", table: "legal_holds", column: "reason", name: prefixed("hold"), owners: `ARRAY[r.node]`,
		inUse: `CASE WHEN r.lifted_at IS NULL THEN 'legal_hold' ELSE '' END`, byPerson: true,
	},
	{
		part: "purge_reason", table: "purges", column: "reason", name: prefixed("purge"), owners: `r.memories`,
		inUse: openPurge, byPerson: true,
	},
	{
		part: "watch", table: "watches", column: "body", name: prefixed("watch"), inUse: `'on_watch'`, byPerson: true,
		rows: `(SELECT w.id, w.body, b.id AS bank_id FROM watches w JOIN banks b ON b.name LIKE ANY(w.likes))`, owners: `ARRAY[]::bigint[]`,
	},
	{part: notePart, table: "purges", column: "note", name: prefixed("purge"), owners: `r.memories`, byPerson: true},
}

// The parts that are spoken of by name.
const (
	notePart   = "purge_note"
	sourcePart = "source_id"
	memoryPart = "memory"
)

func prefixed(prefix string) func(int64) string {
	return func(number int64) string { return fmt.Sprint(prefix, "_", number) }
}

func (p place) from() string {
	return ` FROM ` + cmp.Or(p.rows, p.table) + ` r WHERE r.bank_id = @bank`
}

func (p place) id(number int64) string {
	if p.name == nil {
		return ledger.Node(number).String()
	}
	return p.name(number)
}

// searchSQL reads the next rows that have text.
func (p place) searchSQL() string {
	return `SELECT r.id, r.` + p.column + p.from() + ` AND r.id > @after AND r.` + p.column + ` IS NOT NULL
		ORDER BY r.id LIMIT @limit`
}

func (p place) derivedSQL() string {
	return `SELECT r.id` + p.from() + ` AND ` + cmp.Or(p.derived, "false")
}

// judgeSQL selects a suspect for each of @rows.
func (p place) judgeSQL() string {
	return fmt.Sprintf(`SELECT r.id, %s, %s, %s, %s, r.%s`,
		cmp.Or(p.named, "r.id"), cmp.Or(p.owners, "ARRAY[r.id]"), cmp.Or(p.inUse, "''"), cmp.Or(p.derived, "false"), p.column,
	) + p.from() + ` AND r.id = ANY(@rows) ORDER BY r.id`
}
