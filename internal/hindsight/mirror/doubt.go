package mirror

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

// Hindsight goes on with a call whose caller has left. So a call that got no reply may land after the rebuild that
// was to mend it, and bring back text that was evicted since. Its document is in doubt for as long as a call may
// take: it is rebuilt again and again, and what the call may bring back does not count as removed.

// doubt is a document's columns doubted_at and may_return.
type doubt struct {
	At        *time.Time
	MayReturn bool
}

// unheard reports whether a call that failed may still be under way.
func unheard(err error) bool {
	if refusal, ok := errors.AsType[*net.OpError](err); ok && refusal.Op == "dial" {
		return false
	}
	status := hindsight.Status(err)
	return errors.Is(err, hindsight.ErrUnreachable) || status == http.StatusBadGateway || status == http.StatusGatewayTimeout
}

// queueDoubt casts doubt on the documents of a write. Only a deletion brings no text.
func queueDoubt(batch *pgx.Batch, write Write) {
	batch.Queue(`UPDATE documents d SET dirty = true, version = version + 1, doubted_at = now(),
			may_return = may_return OR w.added <> '{}' OR w.superseded = '{}'
		FROM writes w WHERE w.id = $1 AND d.bank_id = w.bank_id AND d.id = ANY(w.documents)`, write.ID)
}

// recheck has doubted documents rebuilt at doubling intervals, and a last time once the doubt has run out.
func (m *Mirror) recheck(ctx context.Context) error {
	_, err := m.ledger.DB.Exec(ctx, `UPDATE documents SET dirty = true, version = version + 1 WHERE (bank_id, id) IN (
		SELECT bank_id, id FROM documents WHERE doubted_at IS NOT NULL AND NOT dirty
		AND now() > least(doubted_at + $1::interval, rebuilt_at + greatest($2::interval, rebuilt_at - doubted_at))
		FOR UPDATE SKIP LOCKED)`, m.patience, ledger.LeaseTime)
	return err
}

// DoubtEnds is when no earlier call can bring any of the memories back to Hindsight, or nil if none can now.
func (m *Mirror) DoubtEnds(ctx context.Context, memories []ledger.Node) (end *time.Time, err error) {
	err = m.ledger.DB.QueryRow(ctx, `SELECT max(d.doubted_at) + $2::interval
		FROM memories m JOIN documents d ON (d.bank_id, d.id) = (m.bank_id, m.document_id)
		WHERE m.id = ANY($1) AND m.removed_at IS NULL AND d.may_return`, memories, m.patience).Scan(&end)
	return end, err
}
