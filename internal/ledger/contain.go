package ledger

import "github.com/jackc/pgx/v5"

// ownClasses are those whose text is a person's or the record's own word.
const ownClasses = `('user_chat', 'system_of_record')`

// holders selects the memories k.memory that hold a tombstone t of heal $1.
const holders = ` FROM tombstones_in_force t,
	LATERAL (SELECT memory, own FROM marks WHERE bank_id = t.bank_id AND digest = t.digest OFFSET 0) k WHERE t.heal_id = $1`

// Carriers selects the memories that carry a claim of heal $1, other than in a person's own turn or the record's text.
const Carriers = `SELECT k.memory` + holders + ` AND NOT t.weak
	AND NOT coalesce(k.own, (SELECT class FROM memories WHERE id = k.memory) IN ` + ownClasses + `)`

// hideReach ends a statement whose CTE seeds names memories: it adds them, and all that they led to, to heal $1.
// A seed's words are the attacker's choice, so a guess from its words counts only if the other memory holds a claim or a lead.
// The OFFSET keeps the planner on the index however many seeds there are.
const hideReach = `reach (node) AS (
		SELECT node FROM seeds
		UNION
		SELECT e.dst FROM reach, LATERAL (SELECT dst, inferred FROM edges WHERE src = reach.node OFFSET 0) e
		WHERE NOT e.inferred OR NOT e.dst` + IsMemory + ` OR reach.node NOT IN (SELECT node FROM seeds)
			OR e.dst IN (SELECT k.memory` + holders + `))
	INSERT INTO quarantine (node, heal_id, state, reached)
	SELECT node, $1, 'hidden', true FROM reach ORDER BY node ON CONFLICT DO NOTHING`

// QueueContainment vaults the memories that a heal's root stands for, and hides their copies, every other carrier
// of a claim, and all that these led to. Queue it under the bank's lock, after the heal's tombstones.
func QueueContainment(batch *pgx.Batch, heal int64, root Node, memories []Node) {
	batch.Queue(`INSERT INTO quarantine (node, heal_id, state, reached, reason)
		SELECT DISTINCT node, $1::bigint, CASE WHEN node`+IsMemory+` THEN 'vaulted' ELSE 'hidden' END, true, 'root'
		FROM unnest($2::bigint[] || $3::bigint) node`, heal, memories, root)
	// A retain looks at only a few carriers of each mark, so it can miss an edge that is inferred here.
	batch.Queue(`WITH missed (node, origin) AS (
			SELECT k.memory, min(t.origin) FROM tombstones_in_force t
			CROSS JOIN LATERAL (SELECT min(dst) AS answer FROM edges WHERE src = t.origin AND dst`+IsAnswer+`) served
			CROSS JOIN LATERAL (SELECT memory FROM marks WHERE bank_id = t.bank_id AND digest = t.digest AND memory > served.answer OFFSET 0) k
			WHERE t.heal_id = $1 AND (SELECT class IN ('agent', 'unknown') FROM memories WHERE id = k.memory)
				AND NOT EXISTS (SELECT FROM quarantine WHERE node = k.memory AND heal_id = $1 OFFSET 0)
			GROUP BY k.memory),
		linked AS (INSERT INTO edges (src, dst, inferred) SELECT origin, node, true FROM missed ON CONFLICT DO NOTHING)
		INSERT INTO graph_outbox (dst, srcs) SELECT node, ARRAY[origin] FROM missed`, heal)
	batch.Queue(`WITH RECURSIVE seeds (node) AS (SELECT unnest($2::bigint[]) UNION `+Carriers+`
		UNION SELECT twin.id FROM unnest($2::bigint[]) r (id),
			LATERAL (SELECT bank_id, sha256 FROM memories WHERE id = r.id AND sha256 <> encode(sha256(''), 'hex') OFFSET 0) m,
			LATERAL (SELECT id FROM memories WHERE bank_id = m.bank_id AND sha256 = m.sha256 AND class NOT IN `+ownClasses+` OFFSET 0) twin),
		`+hideReach, heal, memories)
}
