package mirror

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

type dirtyDocument struct {
	BankID   int64
	Bank, ID string
	Version  int64
	Slow     bool
	// Rebuilding is nil unless Hindsight has been sent an asynchronous rebuild.
	Rebuilding *ledger.Sent
	// Busy is true while a write to it is under way, or an upload has not been read back.
	Busy bool
}

// tryFlush takes each dirty document of the bank a step further, unless another flush is doing so.
func (m *Mirror) tryFlush(ctx context.Context, bankID int64) error {
	_, err := m.ledger.WithLease(ctx, fmt.Sprint("flush ", bankID), func(ctx context.Context) error {
		rows, err := m.ledger.DB.Query(ctx, `
			SELECT b.id, b.name, d.id, d.version, d.slow, d.rebuilding,
				EXISTS (SELECT FROM writes w WHERE w.bank_id = b.id AND d.id = ANY(w.documents))
				OR EXISTS (SELECT FROM unvetted u WHERE u.bank_id = b.id AND u.document_id = d.id AND u.unread)
			FROM documents d JOIN banks b ON b.id = d.bank_id WHERE d.bank_id = $1 AND d.dirty`, bankID)
		if err != nil {
			return err
		}
		documents, err := pgx.CollectRows(rows, pgx.RowToStructByPos[dirtyDocument])
		for _, document := range documents {
			var failure error
			if document.Rebuilding != nil {
				failure = m.conclude(ctx, document)
			} else if !document.Busy {
				failure = m.rebuild(ctx, document)
			}
			err = errors.Join(err, failure)
			if hindsight.IsOutage(failure) {
				break
			}
		}
		return err
	})
	return err
}

// conclude notes the end of an asynchronous rebuild, if it has come. One that failed or was lost is made again.
func (m *Mirror) conclude(ctx context.Context, document dirtyDocument) error {
	operation, err := m.hindsight.Operation(ctx, document.Bank, document.Rebuilding.Operation)
	if err != nil || operation.Running() {
		return err
	}
	var failure error
	batch := &pgx.Batch{}
	ledger.QueueRebuilding(batch, document.BankID, document.ID, nil)
	if operation.Completed() {
		var parts []ledger.Opened
		read := &pgx.Batch{}
		m.queueParts(read, document, &parts)
		if err := ledger.Send(ctx, m.ledger.DB, read); err != nil {
			return err
		}
		if err := m.withdrawAgain(ctx, document, withdrawals(parts)); err != nil {
			return err
		}
		ledger.QueueRebuilt(batch, document.BankID, document.ID, *document.Rebuilding)
	} else if !operation.Unknown() {
		failure = fmt.Errorf("the rebuild of a document ended in Hindsight as %s", operation.Status)
	}
	if err := m.hindsight.Forget(ctx, document.Bank, operation); err != nil {
		return err
	}
	return errors.Join(failure, ledger.Send(ctx, m.ledger.DB, batch))
}

func (m *Mirror) queueParts(batch *pgx.Batch, document dirtyDocument, parts *[]ledger.Opened) {
	batch.Queue(`SELECT `+ledger.OpenedColumns+` FROM memories_with_status m
		WHERE bank_id = $1 AND document_id = $2 AND (deleted_at IS NULL OR removed_at IS NULL) ORDER BY id`,
		document.BankID, document.ID).
		Query(func(rows pgx.Rows) (err error) {
			*parts, err = pgx.CollectRows(rows, m.ledger.RowToOpened)
			return err
		})
}
