package mirror

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// longCall tells a call that some timeout ended from one whose connection merely broke.
const longCall = 10 * time.Second

// rebuilding is one attempt at a document.
type rebuilding struct {
	*Mirror
	document       dirtyDocument
	attempt        ledger.Rebuild
	sent           ledger.Sent
	live, withheld []ledger.Opened
	timedOut       bool
}

// rebuild sends a document's live parts. If that has to be done asynchronously, conclude notes the end.
func (m *Mirror) rebuild(ctx context.Context, document dirtyDocument) error {
	r := &rebuilding{
		Mirror: m, document: document, sent: ledger.Sent{Version: document.Version},
		attempt: ledger.Rebuild{BankID: document.BankID, Document: document.ID},
	}
	var parts []ledger.Opened
	batch := &pgx.Batch{}
	r.attempt.QueueStart(batch, m.patience)
	m.queueParts(batch, document, &parts)
	err := ledger.Send(ctx, m.ledger.DB, batch)
	if err != nil {
		return err
	}
	r.divide(parts)
	if document.ID == "" {
		err = m.evictSteering(ctx, document.Bank, r.withheld)
	} else {
		err = r.replace(ctx)
	}
	if err == nil && r.sent.Operation == "" {
		err = m.withdrawAgain(ctx, document, withdrawals(parts))
	}
	return errors.Join(err, r.note(ctx, err))
}

func (r *rebuilding) divide(parts []ledger.Opened) {
	for _, part := range parts {
		if part.Status == ledger.Live {
			r.live = append(r.live, part)
			continue
		}
		if part.RemovedAt != nil {
			continue
		}
		if part.Status.Withheld() {
			r.withheld = append(r.withheld, part)
		}
		if !r.attempt.MayReturn {
			r.sent.Gone = append(r.sent.Gone, part.ID)
		}
	}
}

// note records how the attempt went, also if its time ran out.
func (r *rebuilding) note(ctx context.Context, failure error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ledger.LeaseTime)
	defer cancel()
	batch := &pgx.Batch{}
	if hindsight.Unheard(failure) {
		r.attempt.QueueUnheard(batch)
	} else {
		r.attempt.QueueHeard(batch)
	}
	if r.timedOut {
		r.attempt.QueueSlow(batch)
	}
	if failure == nil && r.sent.Operation == "" {
		ledger.QueueRebuilt(batch, r.document.BankID, r.document.ID, r.sent)
	}
	return ledger.Send(ctx, r.ledger.DB, batch)
}

func (r *rebuilding) replace(ctx context.Context) error {
	items := Items(r.live)
	batch := &pgx.Batch{}
	if len(items) > 0 {
		r.attempt.QueueSending(batch)
	}
	// A plain replace keeps the facts of unchanged chunks, which saves model calls
	// but would keep whatever those facts absorbed from a withheld part.
	if len(r.withheld) > 0 || len(items) == 0 {
		if err := r.hindsight.Delete(ctx, hindsight.BankPath(r.document.Bank, "documents", r.document.ID)); err != nil {
			return err
		}
		ledger.QueueRemoved(batch, r.sent.Gone)
	}
	ids := make([]ledger.Node, len(r.live))
	for i, part := range r.live {
		ids[i] = part.ID
	}
	ledger.QueueStored(batch, ids)
	if err := ledger.Send(ctx, r.ledger.DB, batch); err != nil || len(items) == 0 {
		return err
	}
	err := r.retain(ctx, items)
	if !hindsight.Is(err, hindsight.Refused) {
		return err
	}
	// A write that was acknowledged while on hold may have a field that Hindsight
	// refuses. Its text still has to arrive.
	for i, item := range items {
		items[i] = hindsight.Acceptable(item)
	}
	return r.retain(ctx, items)
}

// retain is synchronous where it can be: that needs no worker, and keeps each item's own fields.
func (r *rebuilding) retain(ctx context.Context, items []jsondoc.Object) error {
	path := hindsight.BankPath(r.document.Bank, "memories")
	if !r.document.Slow {
		began := time.Now()
		err := r.hindsight.Call(ctx, http.MethodPost, path, nil, jsondoc.Object{"items": items}, nil)
		r.timedOut = hindsight.Unheard(err) && time.Since(began) >= min(r.patience, longCall)
		if !hindsight.Is(err, hindsight.AsyncOnly) {
			return err
		}
	}
	// Noted first, so that no later rebuild can be overtaken by this one.
	r.sent.Operation = uuid.NewString()
	batch := &pgx.Batch{}
	ledger.QueueRebuilding(batch, r.document.BankID, r.document.ID, &r.sent)
	if err := ledger.Send(ctx, r.ledger.DB, batch); err != nil {
		return err
	}
	whole := hindsight.AsOne(items, Content(r.live))
	body := jsondoc.Object{"items": []jsondoc.Object{whole}, "async": true, "operation_id": r.sent.Operation}
	return r.hindsight.Call(ctx, http.MethodPost, path, nil, body, nil)
}
