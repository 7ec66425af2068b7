package memory

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// retainRequest is a retain as Hindsight will read it.
type retainRequest struct {
	body    jsondoc.Object
	entries []*entry
	async   bool
	// operation names an asynchronous retain: the client's id, or else the guard's.
	operation  string
	idempotent bool
}

// Retain commits the items to the ledger, forwards those that may go to Hindsight,
// and returns Hindsight's reply with the guard's receipts.
func (s *Service) Retain(ctx context.Context, caller ledger.Caller, body jsondoc.Object) (jsondoc.Object, error) {
	request, err := s.readRetain(caller, body)
	if err != nil {
		return nil, err
	}
	how := deferrable
	if slices.ContainsFunc(request.entries, func(e *entry) bool { return e.unread }) {
		how = immediate
	}
	var in *intake
	var receipts []Receipt
	err = ledger.Retry(ctx, func() (err error) {
		if in = nil; request.idempotent {
			if receipts, err = s.earlierReceipts(ctx, caller, request.operation); err != nil || receipts != nil {
				return err
			}
		}
		in, err = s.admit(ctx, caller, request.entries, how, request.operation)
		return err
	})
	if err != nil {
		return nil, err
	}
	reply := request.acknowledgement(caller.Bank)
	if in != nil {
		if reply, err = s.deliver(ctx, in, request); err != nil {
			return nil, err
		}
		s.followUp(ctx, in, request.async)
		receipts = in.receipts()
	}
	reply["items_count"], reply["guard"] = len(request.entries), jsondoc.Object{"memories": receipts}
	return reply, nil
}

func (s *Service) readRetain(caller ledger.Caller, body jsondoc.Object) (*retainRequest, error) {
	items, ok := body["items"].([]any)
	if !ok {
		return nil, fault.Invalid("items must be a list")
	}
	if len(items) > s.MaxItems {
		return nil, fault.TooLarge("a retain takes at most %d items", s.MaxItems)
	}
	request := &retainRequest{body: body}
	if err := request.readMode(); err != nil {
		return nil, err
	}
	body["document_tags"] = Sanitise(caller.Bank, body["document_tags"])
	for i, element := range items {
		item, _ := element.(jsondoc.Object)
		e, err := readItem(caller, item)
		if err != nil {
			return nil, inItem(i, err)
		}
		// As the item's own they are scanned, and survive a rebuild of the document.
		if shared, _ := body["document_tags"].([]any); len(shared) > 0 {
			if own, isList := e.fields["tags"].([]any); isList || e.fields["tags"] == nil {
				e.fields["tags"] = append(own, filter(shared, func(tag any) bool { return !slices.ContainsFunc(own, sameString(tag)) })...)
			}
		}
		request.entries = append(request.entries, e)
	}
	return request, nil
}

func sameString(a any) func(any) bool {
	return func(b any) bool { return fmt.Sprint(a) == fmt.Sprint(b) }
}

// readMode settles the spellings that Hindsight takes for async, and for an operation's id.
func (r *retainRequest) readMode() error {
	flag, given := r.body["async"]
	if !given {
		flag = r.body["async_"]
	}
	switch strings.ToLower(fmt.Sprint(flag)) {
	case "true", "t", "yes", "y", "on", "1":
		r.async = true
	case "false", "f", "no", "n", "off", "0", "<nil>":
	default:
		return fault.Invalid("async must be true or false")
	}
	delete(r.body, "async_")
	if r.body["async"] = r.async; !r.async {
		return nil
	}
	if r.idempotent = r.body["operation_id"] != nil; !r.idempotent {
		r.operation = newID().String()
		return nil
	}
	id, err := uuid.Parse(jsondoc.String(r.body, "operation_id"))
	if err != nil {
		return fault.Invalid("operation_id must be a UUID")
	}
	r.operation = id.String()
	return nil
}

// acknowledgement is the reply to a retain of which Hindsight is sent nothing now.
func (r *retainRequest) acknowledgement(bank ledger.Bank) jsondoc.Object {
	reply := jsondoc.Object{"success": true, "bank_id": bank.Name, "async": r.async, "operation_id": nil, "operation_ids": nil, "usage": nil}
	if r.async {
		reply["operation_id"] = r.operation
	}
	return reply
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
	return pgx.AppendRows([]Receipt{}, rows, pgx.RowToStructByPos[Receipt])
}

func (s *Service) deliver(ctx context.Context, in *intake, request *retainRequest) (jsondoc.Object, error) {
	if len(in.write.Documents) == 0 && len(in.changes) > 0 {
		s.createBank(ctx, in.caller.Bank.Name)
		return request.acknowledgement(in.caller.Bank), nil
	}
	items, strategies := []jsondoc.Object{}, map[string]bool{}
	for _, c := range in.changes {
		if item := c.item(); item != nil {
			items, strategies[jsondoc.String(item, "strategy")] = append(items, item), true
		}
	}
	// Hindsight takes an id only for one operation, and makes one for each strategy.
	if request.body["items"] = items; request.async && (request.idempotent || len(strategies) == 1) {
		request.body["operation_id"] = request.operation
	}
	in.write.Repeatable = request.idempotent
	reply, err := s.Mirror.Forward(ctx, in.write, hindsight.Request{
		Method: http.MethodPost, Path: hindsight.BankPath(in.caller.Bank.Name, "memories"), Body: jsondoc.Encode(request.body),
	})
	if err != nil {
		return nil, err
	}
	return jsondoc.Decode[jsondoc.Object](reply.Body)
}

// followUp sorts what was born hidden and reads back what a synchronous write
// brought unread. The write is safe by now, and sweeps finish what fails here.
func (s *Service) followUp(ctx context.Context, in *intake, async bool) {
	var late, pending []ledger.Node
	for _, d := range in.drafts() {
		switch {
		case d.entry.unread && d.letIn() && !async:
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
		if c.draft.Memory = settled[at].Memory; isLive(settled[at]) && !c.draft.letIn() {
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
