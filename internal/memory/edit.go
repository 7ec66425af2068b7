package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/identity"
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
	documents, err := s.Hindsight.WrittenBy(ctx, caller.Bank.Name, id)
	if err != nil {
		return nil, err
	}
	var withheld bool
	err = s.Ledger.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM memories_with_status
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

// Edit forwards a change to one of a document's facts or, for a fact without text, to the document's tags.
func (s *Service) Edit(ctx context.Context, caller ledger.Caller, fact hindsight.Fact, body jsondoc.Object, request hindsight.Request) (*hindsight.Reply, error) {
	request.Body = jsondoc.Encode(jsondoc.Rewrite(body, cleaner(caller.Bank)))
	if view, err := s.View(ctx, caller, fact.Document); err != nil {
		return nil, err
	} else if !view.Visible(fact.Document) {
		return nil, ErrNoDocument
	}
	_, known, err := s.readDocument(ctx, caller, fact.Document)
	if err != nil {
		return nil, err
	}
	e := editEntry(caller.Key, fact, hindsight.ReadEdit(body), known.parts)
	if e == nil {
		return nil, ErrNoDocument
	}
	return s.forwardNow(ctx, caller, e, request)
}

// editEntry records an edit as an addition to the document, or is nil if the document has nothing live.
// New text gives the document the editor's trust.
func editEntry(key identity.Key, fact hindsight.Fact, edit hindsight.Edit, memories []ledger.Opened) *entry {
	live := filter(memories, func(memory ledger.Opened) bool { return isLive(memory) && memory.Body.Item != nil })
	if len(live) == 0 {
		return nil
	}
	fields := edit.Apply(hindsight.StoredFields(live[len(live)-1].Body.Item))
	e := &entry{Item: hindsight.Item{DocumentID: fact.Document, Appends: true, Text: edit.Text, Fields: fields}}
	if edit.Withdraws || edit.Restores {
		e.curation = &ledger.Curation{Fact: fact.Text, Valid: edit.Restores, Reason: edit.Reason}
	} else if edit.Reason != "" {
		e.curation = &ledger.Curation{Reason: edit.Reason}
	}
	e.envelope.SourceClass, _ = key.ClassFor("")
	if e.Text == "" {
		// Nothing that a reader takes for the document's word has changed, so its trust stands.
		basis := live[len(live)-1]
		if fields.Encode() == nil {
			basis = slices.MaxFunc(live, func(a, b ledger.Opened) int { return cmp.Compare(a.Envelope.EffectiveTrust, b.Envelope.EffectiveTrust) })
		}
		e.envelope.SourceClass, e.derivedFrom = basis.Envelope.SourceClass, []ledger.Node{basis.ID}
	}
	return e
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
	return hindsight.DeletedLater(id), nil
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
		queueTakeOver(batch, &write, queued, documents, write.Documents)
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
