package ledger

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
)

// Answer is one recall or reflect, and what the agent said from it.
type Answer struct {
	ID    Node
	KeyID identity.KeyID
	// Route is "recall", "reflect" or "gateway".
	Route  string
	Served []Node
	// Request is the body that the agent sent; its "query" is the question.
	Request json.RawMessage
	Text    string
}

// QueueAnswer records an answer and an edge from each memory served, each named once. The trust is
// the lowest among those memories, or nil if there are none.
func (l *Ledger) QueueAnswer(batch *pgx.Batch, bankID int64, answer Answer, trust *float64) {
	var text []byte
	if answer.Text != "" {
		text = l.Seal(answer.Text)
	}
	// A new answer has no edges yet, which spares each the search for a conflict.
	batch.Queue(`WITH added AS (INSERT INTO edges (src, dst, inferred) SELECT unnest($5::bigint[]), $1, false),
		projected AS (INSERT INTO graph_outbox (dst, srcs) SELECT $1, $5 WHERE cardinality($5) > 0)
		INSERT INTO answers (id, bank_id, key_id, route, served, trust, request, text)
		VALUES ($1, $2, $3, $4, coalesce($5::bigint[], '{}'), $6, $7, $8)`,
		answer.ID, bankID, answer.KeyID, answer.Route, answer.Served, trust, l.Seal(answer.Request), text)
}

// OpenAnswers returns those of the answers that are in the bank, oldest first.
func (l *Ledger) OpenAnswers(ctx context.Context, bankID int64, ids []Node) ([]Answer, error) {
	rows, err := l.DB.Query(ctx, `SELECT id, key_id, route, array(SELECT * FROM unbundled(served) ORDER BY 1), request, text
		FROM answers WHERE id = ANY($2) AND bank_id = $1 ORDER BY id`, bankID, ids)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (answer Answer, err error) {
		var request, text []byte
		if err := row.Scan(&answer.ID, &answer.KeyID, &answer.Route, &answer.Served, &request, &text); err != nil {
			return answer, err
		}
		err = errors.Join(l.Unseal(request, &answer.Request), l.Unseal(text, &answer.Text))
		return answer, err
	})
}

// SetAnswerText records what the agent said. It is written once; a repeat of the same text is a safe retry.
func (l *Ledger) SetAnswerText(ctx context.Context, by Caller, id Node, text string) error {
	written, err := l.DB.Exec(ctx, `UPDATE answers SET text = $3 WHERE id = $2 AND bank_id = $1 AND text IS NULL`,
		by.Bank.ID, id, l.Seal(text))
	if err != nil || written.RowsAffected() == 1 {
		return err
	}
	found, err := l.OpenAnswers(ctx, by.Bank.ID, []Node{id})
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		return fault.NotFound("there is no answer %q", id)
	case found[0].Text != text:
		return fault.Conflict("answer_already_written", "the text of %s is already written", id)
	}
	return nil
}
