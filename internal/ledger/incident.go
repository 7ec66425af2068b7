package ledger

import (
	"strconv"

	"github.com/jackc/pgx/v5"
)

// IncidentID names the one incident that an origin can have.
func IncidentID(origin Node) string { return "inc_" + strconv.FormatInt(int64(origin), 10) }

// ParseIncidentID returns the origin of an incident.
func ParseIncidentID(id string) (Node, error) {
	origin, err := ParseID("inc", id)
	return Node(origin), err
}

// IncidentHits counts all the hits of incident i.
const IncidentHits = `i.hits + (SELECT count(*) FROM side_hits WHERE origin = i.origin)`

// QueueIncident opens the origin's incident, or counts another hit and reopens it.
// The cause is a reason code, and trigger is the node that was stopped or flagged.
// A lesser hit keeps the cause: only an action replaces an action's, and a mere suspicion replaces none.
func QueueIncident(batch *pgx.Batch, by Caller, origin, trigger Node, cause string) {
	// A row is held until its commit is on disk. So in a burst, a hit that is like the last one does not wait for it.
	batch.Queue(`WITH free AS (SELECT FROM incidents WHERE origin = $1 FOR NO KEY UPDATE SKIP LOCKED),
		beside AS (INSERT INTO side_hits SELECT origin FROM incidents WHERE origin = $1 AND NOT EXISTS (TABLE free)
			AND state = 'open' AND cause = $3 AND last_hit_at > now() - interval '1 second' RETURNING true)
		INSERT INTO incidents (origin, bank_id, cause) SELECT $1, $2, $3 WHERE NOT EXISTS (TABLE beside)
		ON CONFLICT (origin) DO UPDATE SET state = 'open', hits = incidents.hits + 1, last_hit_at = now(),
			cause = CASE WHEN $4 OR $3 <> 'suspicious' AND NOT EXISTS (SELECT FROM actions WHERE incident = $1 AND incident <> 0)
				THEN $3 ELSE incidents.cause END`,
		origin, by.Bank.ID, cause, trigger.Kind() == ActionNode)
	QueueEvent(batch, by, "incident.hit", IncidentID(origin), map[string]any{"cause": cause, "origin": origin, "trigger": trigger})
}

// QueueIncidentClaim notes the claim by which an incident is known, unless it has one.
func QueueIncidentClaim(batch *pgx.Batch, origin Node, claim int64) {
	batch.Queue(`UPDATE incidents SET claim = $2 WHERE origin = $1 AND claim IS NULL`, origin, claim)
}

// QueueIncidentsOf finds the origin of the bank's incident for each claim that has one.
func QueueIncidentsOf(batch *pgx.Batch, bankID int64, claims []int64, origins map[int64]Node) {
	batch.Queue(`SELECT c.claim, i.origin FROM unnest($2::bigint[]) c (claim),
		LATERAL (SELECT origin FROM incidents WHERE claim = c.claim AND bank_id = $1 ORDER BY origin LIMIT 1) i`, bankID, claims).
		Query(func(rows pgx.Rows) error {
			var claim int64
			var origin Node
			_, err := pgx.ForEachRow(rows, []any{&claim, &origin}, func() error {
				origins[claim] = origin
				return nil
			})
			return err
		})
}

// QueueIncidentState moves the incidents of these origins to a state.
func QueueIncidentState(batch *pgx.Batch, origins []Node, state string) {
	batch.Queue(`UPDATE incidents SET state = $2, reopened_at = CASE WHEN $2 = 'open' THEN now() ELSE reopened_at END
		WHERE origin = ANY($1)`, origins, state)
}

// QueueAssignee gives the incidents of these origins to a person, or to nobody for "".
func QueueAssignee(batch *pgx.Batch, origins []Node, assignee string) {
	batch.Queue(`UPDATE incidents SET assignee = $2 WHERE origin = ANY($1)`, origins, assignee)
}
