package mirror

import (
	"context"
	"time"

	"memoryguard/internal/ledger"
)

// Hindsight cancels a synchronous retain whose caller has left, but it may hear of that late, or through a proxy never,
// and other calls go on. So a call that got no reply may land after the rebuild that was to mend it, and
// bring back text that was evicted since. Its document is in doubt for as long as a call may
// take: it is rebuilt again and again, and what the call may bring back does not count as removed.

// DoubtEnds is when no earlier call can bring any of the memories back to Hindsight, or nil if none can now.
func (m *Mirror) DoubtEnds(ctx context.Context, memories []ledger.Node) (end *time.Time, err error) {
	err = m.ledger.DB.QueryRow(ctx, `SELECT max(d.doubted_at) + $2::interval
		FROM memories m JOIN documents d ON (d.bank_id, d.id) = (m.bank_id, m.document_id)
		WHERE m.id = ANY($1) AND m.removed_at IS NULL AND d.may_return`, memories, m.patience).Scan(&end)
	return end, err
}
