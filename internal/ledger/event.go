package ledger

import "github.com/jackc/pgx/v5"

// QueueEvent records a decision or a person's act for the audit chain. The detail
// holds ids, codes and counts: never a memory's text or a protected value, which
// could not be erased from the chain.
func QueueEvent(batch *pgx.Batch, by Caller, eventType, subject string, detail map[string]any) {
	if detail == nil {
		detail = map[string]any{}
	}
	batch.Queue(`INSERT INTO events (type, actor, key_id, bank, subject, detail) VALUES ($1, $2, $3, $4, $5, $6)`,
		eventType, by.Key.Person, by.Key.ID, by.Bank.Name, subject, detail)
}
