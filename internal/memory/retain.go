package memory

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// Retain commits the items to the ledger, forwards those that may go to Hindsight,
// and returns Hindsight's reply with the guard's receipts.
func (s *Service) Retain(ctx context.Context, caller ledger.Caller, body jsondoc.Object) (jsondoc.Object, error) {
	request, err := hindsight.ReadRetain(body, s.MaxItems, cleaner(caller.Bank))
	if err != nil {
		return nil, err
	}
	entries, err := newEntries(caller.Key, request.Items)
	if err != nil {
		return nil, err
	}
	how := deferrable
	if slices.ContainsFunc(entries, (*entry).isUnread) {
		how = immediate
	}
	var in *intake
	var earlier []Receipt
	err = ledger.Retry(ctx, func() (err error) {
		if request.Named {
			if earlier, err = s.earlierReceipts(ctx, caller, request.Operation); err != nil || earlier != nil {
				return err
			}
		}
		in, err = s.admit(ctx, caller, entries, how, request.Operation)
		return err
	})
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		return request.Answer(caller.Bank.Name, nil, earlier)
	}
	reply, err := s.deliver(ctx, in, request)
	if err != nil {
		return nil, err
	}
	s.followUp(ctx, in, request.Async)
	return request.Answer(caller.Bank.Name, reply, in.receipts())
}

// earlierReceipts is nil if the operation is new.
func (s *Service) earlierReceipts(ctx context.Context, caller ledger.Caller, operation string) ([]Receipt, error) {
	var bankID int64
	var memories []ledger.Node
	err := s.Ledger.DB.QueryRow(ctx, `SELECT bank_id, memories FROM operations WHERE id = $1`, operation).Scan(&bankID, &memories)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, err
	case bankID != caller.Bank.ID:
		return nil, fault.Conflict("operation_in_use", "operation_id %s is already in use", operation)
	}
	rows, err := s.Ledger.DB.Query(ctx, `SELECT (place - 1)::int, id, source, status, score, verdict
		FROM unnest($1::bigint[]) WITH ORDINALITY AS o (id, place) JOIN memories_with_status USING (id) ORDER BY place`, memories)
	if err != nil {
		return nil, err
	}
	return pgx.AppendRows([]Receipt{}, rows, func(row pgx.CollectableRow) (r Receipt, err error) {
		err = row.Scan(&r.Item, &r.ID, &r.Source, &r.Status, &r.Score, &r.Verdict)
		return r, err
	})
}

// deliver returns no reply if nothing of the write goes to Hindsight now.
func (s *Service) deliver(ctx context.Context, in *intake, request *hindsight.Retain) (*hindsight.Reply, error) {
	bank := in.caller.Bank.Name
	if len(in.write.Documents) == 0 && len(in.changes) > 0 {
		// The client takes the bank to exist now. If this fails, the next retain that is forwarded creates it.
		_ = s.Hindsight.EnsureBank(ctx, bank)
		return nil, nil
	}
	var items []hindsight.Outgoing
	for _, c := range in.changes {
		if item := c.outgoing(); item != nil {
			items = append(items, *item)
		}
	}
	in.write.Repeatable = request.Named
	return s.Mirror.Forward(ctx, in.write, request.Request(bank, items))
}

// followUp sorts what was born hidden and reads back what a synchronous write
// brought unread. The write is safe by now, and sweeps finish what fails here.
func (s *Service) followUp(ctx context.Context, in *intake, async bool) {
	var late, pending []ledger.Node
	for _, d := range in.drafts() {
		switch {
		case d.entry.isUnread() && d.letIn() && !async:
			_ = s.vet(ctx, in.caller, d.ID)
		case !d.condemned && len(d.heals) > 0:
			late = append(late, d.ID)
		default:
			continue
		}
		pending = append(pending, d.ID)
	}
	if len(late) > 0 {
		_ = s.Healer.SortLate(ctx, in.caller, late)
	}
	if len(pending) == 0 {
		return
	}
	settled, _ := s.Ledger.OpenMemories(ctx, s.Ledger.DB, in.caller.Bank.ID, pending)
	batch := &pgx.Batch{}
	for _, c := range in.changes {
		at := slices.IndexFunc(settled, func(memory ledger.Opened) bool { return c.draft != nil && memory.ID == c.draft.ID })
		if at < 0 {
			continue
		}
		c.draft.Memory = settled[at].Memory
		if isLive(settled[at]) && !c.draft.letIn() {
			// Released after all, so it replaces what it was meant to.
			ledger.QueueDeleted(batch, ids(c.superseded), false)
			ledger.QueueDirty(batch, []ledger.Node{c.draft.ID})
		}
	}
	if batch.Len() > 0 && ledger.Send(ctx, s.Ledger.DB, batch) == nil && !async {
		_ = s.Mirror.FlushIdle(ctx, in.caller.Bank.ID)
	}
}

// OperationStatus is the status of an asynchronous retain that Hindsight does not
// know: one that waits in the ledger, was withheld, or whose record a heal removed.
// It is "" if the guard does not know it either.
func (s *Service) OperationStatus(ctx context.Context, caller ledger.Caller, id string) (string, error) {
	statuses, err := ledger.Column[string](ctx, s.Ledger.DB, `SELECT CASE WHEN EXISTS (
			SELECT FROM memories_with_status m JOIN documents d ON (d.bank_id, d.id) = (m.bank_id, m.document_id)
			WHERE m.id = ANY(o.memories) AND m.status = 'live' AND d.dirty
		) OR EXISTS (SELECT FROM writes WHERE bank_id = $1 AND o.id = ANY(operations)) THEN 'pending' ELSE 'completed' END
		FROM operations o WHERE bank_id = $1 AND id = lower($2)`, caller.Bank.ID, id)
	return strings.Join(statuses, ""), err
}
