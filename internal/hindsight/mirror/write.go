package mirror

import (
	"context"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

// Forward sends a recorded write and notes the outcome. It goes on if the caller
// hangs up, so that the outcome is known.
func (m *Mirror) Forward(ctx context.Context, write ledger.Write, request hindsight.Request) (*hindsight.Reply, error) {
	ctx = context.WithoutCancel(ctx)
	stop := ledger.KeepAlive(func() {
		// If this fails the write counts as lost, and is finished from the ledger.
		_, _ = m.ledger.DB.Exec(ctx, `UPDATE writes SET check_at = now() + $2 WHERE id = $1`, write.ID, ledger.LeaseTime)
	})
	reply, err := m.hindsight.Do(ctx, request)
	stop()
	// An outcome that cannot be noted is found again by Settle, so the caller gets Hindsight's answer either way.
	switch {
	case err == nil && len(write.Operations) > 0 && slices.Equal(write.Operations, reply.Operations()):
		m.accepted.add(write.ID)
	case err == nil && len(reply.Operations()) > 0:
		batch := &pgx.Batch{}
		ledger.QueueAccepted(batch, write, reply.Operations())
		_ = ledger.Send(ctx, m.ledger.DB, batch)
	case err == nil, hindsight.Is(err, hindsight.Missing) && request.Method == http.MethodDelete:
		_ = m.settle(ctx, write, ledger.Landed)
	case hindsight.Untouched(err):
		_ = m.settle(ctx, write, ledger.Refused)
	case write.Repeatable:
		// Hindsight may know the operation, and would then store nothing for a repeat. So it stands, and Settle finishes it.
	case hindsight.Unheard(err):
		_ = m.settle(ctx, write, ledger.Cut)
	default:
		_ = m.settle(ctx, write, ledger.Broken)
	}
	return reply, err
}

func (m *Mirror) settle(ctx context.Context, write ledger.Write, result ledger.Outcome) error {
	return ledger.Retry(ctx, func() error {
		batch := &pgx.Batch{}
		ledger.QueueOutcome(batch, write, result)
		return ledger.Send(ctx, m.ledger.DB, batch)
	})
}

// Withdraw takes back a recorded write that will not be sent. If that fails, Settle finishes the write instead.
func (m *Mirror) Withdraw(ctx context.Context, write ledger.Write) {
	_ = m.settle(ctx, write, ledger.Refused)
}
