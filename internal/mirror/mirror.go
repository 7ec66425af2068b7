// Package mirror keeps Hindsight's documents equal to the ledger's live memories.
//
// A change is committed to the ledger first and forwarded second. Whenever that
// leaves Hindsight's copy of a document in doubt, or a memory is evicted or
// released, the document is marked dirty and rebuilt from its live parts.
package mirror

import (
	"context"
	"errors"
	"time"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

// Mirror is safe for concurrent use, on any number of replicas.
type Mirror struct {
	ledger    *ledger.Ledger
	hindsight *hindsight.Client
}

// New returns a Mirror.
func New(books *ledger.Ledger, upstream *hindsight.Client) *Mirror {
	return &Mirror{ledger: books, hindsight: upstream}
}

// Settle finds the outcome of the writes that are due.
func (m *Mirror) Settle(ctx context.Context) error { return m.settleDue(ctx, 0) }

// FlushIdle rebuilds dirty documents without waiting. It leaves alone a bank
// whose writes are on hold, or that is being flushed.
// Bank 0 stands for all.
func (m *Mirror) FlushIdle(ctx context.Context, bankID int64) error {
	banks, err := ledger.Column[int64](ctx, m.ledger.DB, `SELECT DISTINCT bank_id FROM documents d
		WHERE dirty AND $1::bigint IN (0, bank_id)
		AND NOT EXISTS (SELECT FROM bank_holds WHERE bank_id = d.bank_id AND kind = 'writes' AND lifted_at IS NULL)`, bankID)
	for _, bank := range banks {
		_, failure := m.tryFlush(ctx, bank)
		err = errors.Join(err, failure)
	}
	return err
}

// Flush rebuilds every document of the bank that is dirty now, even under a hold
// on writes. It waits for a flush under way, and for writes to those documents.
func (m *Mirror) Flush(ctx context.Context, bankID int64) error {
	return until(ctx, func() (bool, error) {
		if err := m.settleDue(ctx, bankID); err != nil {
			return false, err
		}
		return m.tryFlush(ctx, bankID)
	})
}

// Drain waits until every write forwarded to the bank has an outcome. Under a
// hold on writes, nothing more is then on its way to Hindsight.
func (m *Mirror) Drain(ctx context.Context, bankID int64) error {
	return until(ctx, func() (drained bool, err error) {
		if err := m.settleDue(ctx, bankID); err != nil {
			return false, err
		}
		err = m.ledger.DB.QueryRow(ctx, `SELECT NOT EXISTS (SELECT FROM writes WHERE bank_id = $1)`, bankID).Scan(&drained)
		return drained, err
	})
}

func until(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(100 * time.Millisecond):
		}
	}
}
