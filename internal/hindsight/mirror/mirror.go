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
	"memoryguard/internal/poll"
)

// Mirror is safe for concurrent use, on any number of replicas.
type Mirror struct {
	ledger    *ledger.Ledger
	hindsight *hindsight.Client
	patience  time.Duration
	accepted  acceptedWrites
}

// New returns a Mirror. Patience is the longest that Hindsight takes over a call.
func New(books *ledger.Ledger, upstream *hindsight.Client, patience time.Duration) *Mirror {
	return &Mirror{ledger: books, hindsight: upstream, patience: patience}
}

// Settle finds the outcome of the writes that are due, and looks again at documents in doubt.
func (m *Mirror) Settle(ctx context.Context) error {
	return errors.Join(m.ledger.RecheckDoubted(ctx, m.patience), m.settleDue(ctx, 0))
}

// FlushIdle rebuilds dirty documents without waiting. It leaves alone a bank
// whose writes are on hold, or that is being flushed.
// Bank 0 stands for all.
func (m *Mirror) FlushIdle(ctx context.Context, bankID int64) error {
	banks, err := ledger.Column[int64](ctx, m.ledger.DB, `SELECT DISTINCT bank_id FROM documents d
		WHERE dirty AND $1::bigint IN (0, bank_id)
		AND NOT EXISTS (SELECT FROM bank_holds WHERE bank_id = d.bank_id AND kind = 'writes' AND lifted_at IS NULL)`, bankID)
	for _, bank := range banks {
		err = errors.Join(err, m.tryFlush(ctx, bank))
	}
	return err
}

// Flush rebuilds every document of the bank that is dirty now, even under a hold
// on writes. It waits for a flush under way, and for writes to those documents.
func (m *Mirror) Flush(ctx context.Context, bankID int64) error {
	if err := m.settleDue(ctx, bankID); err != nil {
		return err
	}
	var ids []string
	var versions []int64
	err := m.ledger.DB.QueryRow(ctx, `SELECT array_agg(id), array_agg(version) FROM documents WHERE bank_id = $1 AND dirty`,
		bankID).Scan(&ids, &versions)
	if err != nil || len(ids) == 0 {
		return err
	}
	return poll.Until(ctx, func() (done bool, err error) {
		if err := m.tryFlush(ctx, bankID); err != nil {
			return false, err
		}
		err = m.ledger.DB.QueryRow(ctx, `SELECT NOT EXISTS (SELECT FROM unnest($2::text[], $3::bigint[]) AS found (id, version)
			JOIN documents d ON d.bank_id = $1 AND d.id = found.id WHERE d.dirty AND d.rebuilt_version < found.version)`,
			bankID, ids, versions).Scan(&done)
		if done || err != nil {
			return done, err
		}
		return false, m.settleDue(ctx, bankID)
	})
}

// Drain waits until every write forwarded to the bank has an outcome. Under a
// hold on writes, nothing more is then on its way to Hindsight.
func (m *Mirror) Drain(ctx context.Context, bankID int64) error {
	return poll.Until(ctx, func() (drained bool, err error) {
		if err := m.settleDue(ctx, bankID); err != nil {
			return false, err
		}
		err = m.ledger.DB.QueryRow(ctx, `SELECT NOT EXISTS (SELECT FROM writes WHERE bank_id = $1)`, bankID).Scan(&drained)
		return drained, err
	})
}
