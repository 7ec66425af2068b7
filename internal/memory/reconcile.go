package memory

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

const adoptionPage = 100

// Adopted is text that was found in Hindsight and taken into the ledger.
type Adopted struct {
	ID         ledger.Node   `json:"id"`
	DocumentID string        `json:"document_id"`
	Status     ledger.Status `json:"status"`
	Score      float64       `json:"score"`
	Verdict    string        `json:"verdict"`
}

// Adoption is one page of a pass over a bank's documents.
type Adoption struct {
	// Checked counts the documents of this page and those before it.
	Checked    int64     `json:"checked"`
	Total      int64     `json:"total"`
	Adopted    []Adopted `json:"adopted"`
	NextCursor string    `json:"next_cursor,omitempty"`

	listed []string
}

// Adopt compares one page of the bank's documents with the ledger. Text that the
// ledger lacks becomes a memory of class unknown, and is scored and healed as any other.
func (s *Service) Adopt(ctx context.Context, caller ledger.Caller, offset int64) (Adoption, error) {
	listed, total, err := s.Hindsight.Documents(ctx, caller.Bank.Name, offset, adoptionPage)
	if err != nil {
		return Adoption{}, err
	}
	page := Adoption{Checked: offset + int64(len(listed)), Total: total, Adopted: []Adopted{}}
	if len(listed) == adoptionPage {
		page.NextCursor = strconv.FormatInt(page.Checked, 10)
	}
	var hashes []string
	for _, document := range listed {
		if hindsight.CheckDocumentID(document.ID) == nil {
			page.listed, hashes = append(page.listed, document.ID), append(hashes, document.Hash)
		}
	}
	doubtful, err := ledger.Column[string](ctx, s.Ledger.DB, `SELECT l.id FROM unnest($2::text[], $3::text[]) AS l (id, hash)
		WHERE NOT EXISTS (SELECT FROM documents WHERE bank_id = $1 AND id = l.id AND seen_hash = l.hash || version)
		AND NOT EXISTS (SELECT FROM memories WHERE bank_id = $1 AND document_id = l.id AND sha256 = l.hash AND removed_at IS NULL)`,
		caller.Bank.ID, page.listed, hashes)
	if err != nil {
		return page, err
	}
	// Oldest first, as they were written.
	for _, id := range slices.Backward(doubtful) {
		adopted, err := s.reconcileDocument(ctx, caller, id)
		if err != nil {
			return page, err
		}
		page.Adopted = append(page.Adopted, adopted...)
	}
	if offset == 0 {
		adopted, err := s.adoptSteering(ctx, caller)
		page.Adopted = append(page.Adopted, adopted...)
		return page, err
	}
	return page, nil
}

// Reconcile adopts what changed behind the guard's back, in each bank that has not been searched for a while.
func (s *Service) Reconcile(ctx context.Context, every time.Duration) error {
	for {
		due, err := ledger.Column[int64](ctx, s.Ledger.DB, `UPDATE banks SET reconciled_at = now() WHERE id = (
			SELECT id FROM banks WHERE confirmed AND reconciled_at < now() - $1::interval
			ORDER BY reconciled_at LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING id`, every)
		if err != nil || len(due) == 0 {
			return err
		}
		if err := s.reconcileBank(ctx, due[0]); err != nil {
			return err
		}
	}
}

func (s *Service) reconcileBank(ctx context.Context, bankID int64) error {
	caller, err := s.Ledger.Self(ctx, bankID)
	if err != nil {
		return err
	}
	var listed []string
	for page := (Adoption{NextCursor: "0"}); page.NextCursor != ""; listed = append(listed, page.listed...) {
		if page, err = s.Adopt(ctx, caller, page.Checked); err != nil && !hindsight.Is(err, hindsight.Missing) {
			return err
		}
	}
	missing, err := ledger.Column[string](ctx, s.Ledger.DB, `
		SELECT document_id FROM memories WHERE bank_id = $1 AND removed_at IS NULL AND document_id <> ''
		EXCEPT SELECT unnest($2::text[])`, bankID, listed)
	for _, id := range missing {
		_, failure := s.reconcileDocument(ctx, caller, id)
		err = errors.Join(err, failure)
		if hindsight.IsOutage(failure) {
			break
		}
	}
	return err
}

// reconcileDocument makes the ledger account for what Hindsight holds under an id.
// It leaves a document that the guard itself is changing.
func (s *Service) reconcileDocument(ctx context.Context, caller ledger.Caller, id string) (adopted []Adopted, err error) {
	var in *intake
	err = ledger.Retry(ctx, func() error {
		in = nil
		state, known, err := s.readDocument(ctx, caller, id)
		if err != nil || known.waiting || known.writing {
			return err
		}
		stored, err := s.Hindsight.Document(ctx, caller.Bank.Name, id)
		if err != nil {
			return err
		}
		inStore := filter(known.parts, func(part ledger.Opened) bool { return part.RemovedAt == nil })
		batch := &pgx.Batch{}
		switch {
		case stored == nil && len(inStore) == 0:
			return nil
		case stored == nil:
			ledger.QueueVersion(batch, caller.Bank.ID, id, known.version, false)
			ledger.QueueDeleted(batch, ids(inStore), true)
			ledger.QueueEvent(batch, caller, "document.vanished", inStore[0].ID.String(), map[string]any{"memories": len(inStore)})
			return ledger.Send(ctx, s.Ledger.DB, batch)
		}
		switch rest := unaccounted(stored.Text, inStore); {
		case len(inStore) == 0:
		case rest == "":
			return s.Ledger.NoteCompared(ctx, caller.Bank.ID, id, known.version, stored.Hash)
		case onlyRepeats(rest, inStore):
			// Hindsight runs an asynchronous append again if it died before noting it as done. Nobody wrote anything new.
			ledger.QueueVersion(batch, caller.Bank.ID, id, known.version, true)
			return ledger.Send(ctx, s.Ledger.DB, batch)
		}
		in = foreignIntake(caller, state, id, known, planForeign(foreignEntry(stored.Item), known.parts))
		return s.take(ctx, in, batch)
	})
	if err != nil || in == nil {
		return nil, err
	}
	return s.finishAdoption(ctx, in)
}

// foreignIntake takes in text that is in Hindsight already. No key wrote it, whichever came upon it.
func foreignIntake(caller ledger.Caller, state ledger.BankState, id string, known document, c *change) *intake {
	caller.Key = identity.Guard()
	return &intake{
		caller: caller, delivery: present, state: state, stateRead: true,
		documents: map[string]document{id: known}, changes: []*change{c},
	}
}

func (s *Service) finishAdoption(ctx context.Context, in *intake) ([]Adopted, error) {
	d := in.changes[0].draft
	if !d.letIn() {
		if err := s.vet(ctx, in.caller, d.ID); err != nil {
			return nil, err
		}
	}
	return []Adopted{{ID: d.ID, DocumentID: d.DocumentID, Status: d.Status, Score: d.Score, Verdict: d.Verdict}}, nil
}

// foreignEntry believes nothing that a stored document's metadata claims.
func foreignEntry(item hindsight.Item) *entry {
	return &entry{Item: item, envelope: envelope.Envelope{SourceClass: envelope.Unknown, EventTime: item.Fields.EventTime()}}
}
