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

// QueueIncident opens the origin's incident, or counts another hit and reopens it.
// The cause is a reason code, and trigger is the node that was stopped or flagged.
// A lesser hit keeps the cause: only an action replaces an action's, and a mere suspicion replaces none.
func QueueIncident(batch *pgx.Batch, by Caller, origin, trigger Node, cause string) {
	batch.Queue(`INSERT INTO incidents (origin, bank_id, cause) VALUES ($1, $2, $3)
		ON CONFLICT (origin) DO UPDATE SET state = 'open', hits = incidents.hits + 1, last_hit_at = now(),
			cause = CASE WHEN $4 OR $3 <> 'suspicious' AND NOT EXISTS (SELECT FROM actions WHERE incident = $1 AND incident <> 0)
				THEN $3 ELSE incidents.cause END`,
		origin, by.Bank.ID, cause, trigger.Kind() == ActionNode)
	QueueEvent(batch, by, "incident.hit", IncidentID(origin), map[string]any{"cause": cause, "origin": origin, "trigger": trigger})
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
