package memory

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// ErrNoDocument answers for a withheld document as Hindsight does for a missing one.
var ErrNoDocument = fault.NotFound("Document not found")

// Trigger forwards a request that brings no text but sets Hindsight to work on
// the bank. A heal waits for it, and it is refused while a heal evicts.
func (s *Service) Trigger(ctx context.Context, caller ledger.Caller, request hindsight.Request, documents ...string) (*hindsight.Reply, error) {
	write := ledger.Write{ID: newID(), BankID: caller.Bank.ID}
	err := ledger.Retry(ctx, func() error {
		view, err := s.View(ctx, caller, documents...)
		switch {
		case err != nil:
			return err
		case len(documents) > 0 && !view.Visible(documents...):
			return ErrNoDocument
		case view.state.WritesHeld:
			return errWritesWait
		}
		batch := &pgx.Batch{}
		ledger.QueueSharedLock(batch, caller.Bank.ID, view.state)
		ledger.QueueWrite(batch, write)
		return ledger.Send(ctx, s.Ledger.DB, batch)
	})
	if err != nil {
		return nil, err
	}
	return s.Mirror.Forward(ctx, write, request)
}

// RetryOperation runs a failed operation again, unless its payload may hold text that has been withheld since.
func (s *Service) RetryOperation(ctx context.Context, caller ledger.Caller, id string, request hindsight.Request) (*hindsight.Reply, error) {
	var documents []string
	for pending := []string{id}; len(pending) > 0; pending = pending[1:] {
		var operation jsondoc.Object
		err := s.Hindsight.Get(ctx, hindsight.BankPath(caller.Bank.Name, "operations", pending[0]), url.Values{"include_payload": {"true"}}, &operation)
		if err != nil {
			return nil, err
		}
		payload := jsondoc.Child(operation, "task_payload")
		for _, item := range append(jsondoc.List[jsondoc.Object](payload, "contents"), payload) {
			documents = append(documents, jsondoc.String(item, "document_id"))
		}
		for _, child := range jsondoc.List[jsondoc.Object](operation, "child_operations") {
			pending = append(pending, jsondoc.String(child, "operation_id"))
		}
	}
	var withheld bool
	err := s.Ledger.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM memories_with_status
		WHERE bank_id = $1 AND document_id = ANY($2) AND document_id <> '' AND status NOT IN ('live', 'deleted'))`,
		caller.Bank.ID, documents).Scan(&withheld)
	if err != nil {
		return nil, err
	}
	if withheld {
		return nil, fault.Conflict("quarantined", "the operation writes to a document with quarantined text; retain what you need again instead")
	}
	return s.Trigger(ctx, caller, request)
}

// Edit forwards a change to a document's tags or to one of its facts. The new
// text becomes a part of the document, so the document takes the editor's trust.
func (s *Service) Edit(ctx context.Context, caller ledger.Caller, documentID string, body jsondoc.Object, request hindsight.Request) (*hindsight.Reply, error) {
	Sanitise(caller.Bank, body)
	request.Body = jsondoc.Encode(body)
	if view, err := s.View(ctx, caller, documentID); err != nil {
		return nil, err
	} else if !view.Visible(documentID) {
		return nil, ErrNoDocument
	}
	_, known, err := s.readDocument(ctx, caller, documentID)
	if err != nil {
		return nil, err
	}
	live := filter(known.parts, isLive)
	if len(live) == 0 {
		return nil, ErrNoDocument
	}
	newest := live[len(live)-1]
	e := &entry{documentID: documentID, appends: true}
	if e.fields, err = jsondoc.Decode[jsondoc.Object](newest.Body.Item); err != nil {
		return nil, err
	}
	e.text = strings.Join(jsondoc.Strings([]any{body["text"], body["context"], body["entities"], body["reason"]}), "\n")
	e.content = e.text
	maps.DeleteFunc(body, func(field string, value any) bool {
		return value == nil || (field != "tags" && field != "observation_scopes")
	})
	maps.Copy(e.fields, body)
	e.envelope.SourceClass, _ = caller.Key.ClassFor("")
	if e.text == "" {
		// Nothing that a reader takes for the document's word has changed, so its trust stands.
		e.envelope.SourceClass, e.derivedFrom = newest.Envelope.SourceClass, []ledger.Node{newest.ID}
	}
	return s.forwardNow(ctx, caller, e, request)
}

// DeleteDocument removes a document from Hindsight. The ledger keeps its text.
func (s *Service) DeleteDocument(ctx context.Context, caller ledger.Caller, id string, request hindsight.Request) (*hindsight.Reply, error) {
	write, queued, err := s.commitDeletion(ctx, caller, []string{id})
	switch {
	case err != nil:
		return nil, err
	case !queued:
		return s.Mirror.Forward(ctx, write, request)
	case len(write.Superseded) == 0:
		return nil, ErrNoDocument
	}
	return &hindsight.Reply{Status: http.StatusOK, Body: jsondoc.Encode(jsondoc.Object{
		"success": true, "message": "The document is removed once the guard resumes writes", "document_id": id, "memory_units_deleted": 0,
	})}, nil
}

// Clear forwards the deletion of a bank or of its memories. The ledger keeps their text.
func (s *Service) Clear(ctx context.Context, caller ledger.Caller, request hindsight.Request) (*hindsight.Reply, error) {
	if request.Query.Get("type") == "" {
		write, _, err := s.commitDeletion(ctx, caller, nil)
		if err != nil {
			return nil, err
		}
		return s.Mirror.Forward(ctx, write, request)
	}
	// Facts of one type go, and their documents stay.
	if _, _, err := s.readDoomed(ctx, caller, nil); err != nil {
		return nil, err
	}
	return s.Trigger(ctx, caller, request)
}

// commitDeletion deletes documents in the ledger: those named, or all for nil.
func (s *Service) commitDeletion(ctx context.Context, caller ledger.Caller, names []string) (write ledger.Write, queued bool, err error) {
	err = ledger.Retry(ctx, func() error {
		state, documents, err := s.readDoomed(ctx, caller, names)
		if err != nil {
			return err
		}
		write, queued = ledger.Write{ID: newID(), BankID: caller.Bank.ID, Documents: slices.Sorted(maps.Keys(documents))}, state.WritesHeld
		for _, known := range documents {
			write.Superseded, queued = append(write.Superseded, ids(filter(known.parts, isCurrent))...), queued || known.waiting
		}
		if queued && names == nil {
			return errWritesWait
		}
		batch := &pgx.Batch{}
		ledger.QueueSharedLock(batch, caller.Bank.ID, state)
		for _, id := range write.Documents {
			ledger.QueueVersion(batch, caller.Bank.ID, id, documents[id].version, queued)
		}
		ledger.QueueDeleted(batch, write.Superseded, false)
		if len(write.Superseded) > 0 {
			ledger.QueueEvent(batch, caller, "memory.deleted", write.Superseded[0].String(), map[string]any{"memories": len(write.Superseded)})
		}
		if !queued {
			ledger.QueueWrite(batch, write)
		}
		return ledger.Send(ctx, s.Ledger.DB, batch)
	})
	return write, queued, err
}

// readDoomed reads documents, all for nil, and refuses if the key may not delete one of them.
func (s *Service) readDoomed(ctx context.Context, caller ledger.Caller, names []string) (state ledger.BankState, documents map[string]document, err error) {
	if names == nil {
		names, err = ledger.Column[string](ctx, s.Ledger.DB, `SELECT DISTINCT document_id FROM memories
			WHERE bank_id = $1 AND deleted_at IS NULL AND document_id <> ''`, caller.Bank.ID)
		if err != nil {
			return state, nil, err
		}
	}
	documents = map[string]document{}
	batch := &pgx.Batch{}
	ledger.QueueBankState(batch, caller, &state)
	s.queueDocuments(batch, caller.Bank.ID, names, nil, documents)
	if err := ledger.Send(ctx, s.Ledger.DB, batch); err != nil {
		return state, nil, err
	}
	for id, known := range documents {
		if err := mayChange(s.Trust, s.Trust.Highest(caller.Key.SourceClasses), id, known.parts); err != nil {
			return state, nil, err
		}
	}
	return state, documents, nil
}
