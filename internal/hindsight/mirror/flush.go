package mirror

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

type dirtyDocument struct {
	Bank, ID string
	Version  int64
	// Busy is true while a write to it is under way, or an upload has not been read back.
	Busy bool
}

// tryFlush reports whether it rebuilt every document that was dirty when it began.
func (m *Mirror) tryFlush(ctx context.Context, bankID int64) (bool, error) {
	complete := true
	ran, err := m.ledger.WithLease(ctx, fmt.Sprint("flush ", bankID), func(ctx context.Context) error {
		rows, err := m.ledger.DB.Query(ctx, `
			SELECT b.name, d.id, d.version, EXISTS (SELECT FROM writes w WHERE w.bank_id = b.id AND d.id = ANY(w.documents))
				OR EXISTS (SELECT FROM unvetted u WHERE u.bank_id = b.id AND u.document_id = d.id AND u.unread)
			FROM documents d JOIN banks b ON b.id = d.bank_id WHERE d.bank_id = $1 AND d.dirty`, bankID)
		if err != nil {
			return err
		}
		documents, err := pgx.CollectRows(rows, pgx.RowToStructByPos[dirtyDocument])
		for _, document := range documents {
			if document.Busy {
				complete = false
			} else if err = errors.Join(err, m.rebuild(ctx, bankID, document)); errors.Is(err, hindsight.ErrUnreachable) {
				break
			}
		}
		return err
	})
	return ran && complete && err == nil, err
}

func (m *Mirror) rebuild(ctx context.Context, bankID int64, document dirtyDocument) error {
	attempt := &ledger.Rebuild{BankID: bankID, Document: document.ID, Version: document.Version}
	var parts []ledger.Opened
	batch := &pgx.Batch{}
	attempt.QueueStart(batch, m.patience)
	batch.Queue(`SELECT `+ledger.OpenedColumns+` FROM memories_with_status m
		WHERE bank_id = $1 AND document_id = $2 AND (deleted_at IS NULL OR removed_at IS NULL) ORDER BY id`, bankID, document.ID).
		Query(func(rows pgx.Rows) (err error) {
			parts, err = pgx.CollectRows(rows, m.ledger.RowToOpened)
			return err
		})
	err := ledger.Send(ctx, m.ledger.DB, batch)
	if err != nil {
		return err
	}
	var live, withheld []ledger.Opened
	var gone []ledger.Node
	for _, part := range parts {
		if part.Status == ledger.Live {
			live = append(live, part)
			continue
		}
		if part.RemovedAt != nil {
			continue
		}
		if part.Status.Withheld() {
			withheld = append(withheld, part)
		}
		if !attempt.MayReturn {
			gone = append(gone, part.ID)
		}
	}
	if document.ID == "" {
		err = m.evictSteering(ctx, document.Bank, withheld)
	} else {
		err = m.replace(ctx, attempt, document, live, gone, len(withheld) > 0)
	}
	if err == nil {
		err = m.withdrawAgain(ctx, document, withdrawals(parts))
	}
	batch = &pgx.Batch{}
	if unheard(err) {
		attempt.QueueUnheard(batch)
	} else {
		attempt.QueueHeard(batch)
	}
	if err == nil {
		attempt.QueueDone(batch)
		ledger.QueueRemoved(batch, gone)
	}
	return errors.Join(err, ledger.Send(ctx, m.ledger.DB, batch))
}

func (m *Mirror) replace(ctx context.Context, attempt *ledger.Rebuild, document dirtyDocument, live []ledger.Opened, gone []ledger.Node, evicting bool) error {
	items := Items(live)
	batch := &pgx.Batch{}
	if len(items) > 0 {
		attempt.QueueSending(batch)
	}
	// A plain replace keeps the facts of unchanged chunks, which saves model calls
	// but would keep whatever those facts absorbed from a withheld part.
	if evicting || len(items) == 0 {
		if err := m.hindsight.Delete(ctx, hindsight.BankPath(document.Bank, "documents", document.ID)); err != nil {
			return err
		}
		ledger.QueueRemoved(batch, gone)
	}
	ids := make([]ledger.Node, len(live))
	for i, part := range live {
		ids[i] = part.ID
	}
	ledger.QueueStored(batch, ids)
	if err := ledger.Send(ctx, m.ledger.DB, batch); err != nil || len(items) == 0 {
		return err
	}
	retain := func() error {
		return m.hindsight.Call(ctx, http.MethodPost, hindsight.BankPath(document.Bank, "memories"), nil, jsondoc.Object{"items": items}, nil)
	}
	err := retain()
	if status := hindsight.Status(err); status != http.StatusBadRequest && status != http.StatusUnprocessableEntity {
		return err
	}
	// A write that was acknowledged while on hold may have a field that Hindsight
	// refuses. Its text still has to arrive.
	for i, item := range items {
		items[i] = hindsight.Acceptable(item)
	}
	return retain()
}
