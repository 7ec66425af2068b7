package memory

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// Vet reads back the uploads that Hindsight has finished with, and heals what was
// found to be poisoned only after Hindsight had it.
func (s *Service) Vet(ctx context.Context) error {
	rows, err := s.Ledger.DB.Query(ctx, `SELECT bank_id, memory FROM unvetted u
		WHERE NOT EXISTS (SELECT FROM writes w WHERE w.bank_id = u.bank_id AND u.memory = ANY(w.added)) ORDER BY memory`)
	if err != nil {
		return err
	}
	type unvetted struct {
		BankID int64
		Memory ledger.Node
	}
	due, err := pgx.CollectRows(rows, pgx.RowToStructByPos[unvetted])
	for _, one := range due {
		caller, failure := s.Ledger.Self(ctx, one.BankID)
		if failure == nil {
			failure = s.vet(ctx, caller, one.Memory)
		}
		if err = errors.Join(err, failure); errors.Is(failure, hindsight.ErrUnreachable) {
			break
		}
	}
	return err
}

func (s *Service) vet(ctx context.Context, caller ledger.Caller, id ledger.Node) error {
	_, err := s.Ledger.WithLease(ctx, "vet "+id.String(), func(ctx context.Context) error {
		unread, err := ledger.Column[bool](ctx, s.Ledger.DB, `SELECT unread FROM unvetted WHERE memory = $1`, id)
		if err != nil || len(unread) == 0 {
			return err
		}
		poisoned, read := !unread[0], !unread[0]
		if !read {
			err = ledger.Retry(ctx, func() (err error) {
				read, poisoned, err = s.readBack(ctx, caller, id)
				return err
			})
		}
		if err == nil && poisoned {
			err = s.Healer.Auto(ctx, caller, id, "the scanner or a tombstone stopped text that Hindsight already held")
		}
		if err != nil || !read {
			return err
		}
		batch := &pgx.Batch{}
		batch.Queue(`DELETE FROM unvetted WHERE memory = $1`, id)
		ledger.QueueVetted(batch, id)
		ledger.QueueLift(batch, caller.Bank.ID, ledger.HoldDerived, id.String())
		return ledger.Send(ctx, s.Ledger.DB, batch)
	})
	return err
}

// readBack gives an upload the text that Hindsight extracted, once there is any, and judges it.
func (s *Service) readBack(ctx context.Context, caller ledger.Caller, id ledger.Node) (read, poisoned bool, err error) {
	upload, err := s.Ledger.OpenMemory(ctx, caller.Bank.ID, id.String())
	if err != nil {
		return false, false, err
	}
	// A file's operation completes when it is converted, and a second one retains the text.
	if busy, err := s.retaining(ctx, caller.Bank.Name, upload.DocumentID); err != nil || busy {
		return false, false, err
	}
	state, known, err := s.readDocument(ctx, caller, upload.DocumentID)
	if err != nil {
		return false, false, err
	}
	text, stored, err := s.extracted(ctx, caller.Bank.Name, upload, known)
	if err != nil {
		return false, false, err
	}
	batch := &pgx.Batch{}
	if !stored || upload.RemovedAt != nil {
		ledger.QueueDeleted(batch, []ledger.Node{id}, true)
		return true, false, ledger.Send(ctx, s.Ledger.DB, batch)
	}
	e := &entry{documentID: upload.DocumentID, content: text, text: text, envelope: upload.Envelope, derivedFrom: upload.Parents}
	if e.fields, err = jsondoc.Decode[jsondoc.Object](upload.Body.Item); err != nil {
		return false, false, err
	}
	d := newDraft(e, text, upload.Body.Continues)
	d.ID, d.BankID, d.KeyID, d.Source, d.Body.Blocks = upload.ID, upload.BankID, upload.KeyID, upload.Source, upload.Body.Blocks
	err = s.take(ctx, foreignIntake(caller, state, upload.DocumentID, known, &change{entry: e, draft: d}), batch)
	return true, !d.letIn(), err
}

// extracted is a file's text or, for blocks, their own text and the facts that Hindsight drew from the rest.
func (s *Service) extracted(ctx context.Context, bank string, upload ledger.Opened, known document) (text string, stored bool, err error) {
	found, err := s.fetchDocument(ctx, bank, upload.DocumentID)
	if err != nil || found == nil {
		return "", false, err
	}
	if upload.Body.Blocks == nil {
		return found.Text, true, nil
	}
	facts, err := s.factsOf(ctx, bank, upload.DocumentID)
	var written strings.Builder
	for _, part := range known.parts {
		if part.RemovedAt == nil {
			written.WriteString(letters(part.Body.Text))
		}
	}
	facts = filter(facts, func(fact string) bool { return !strings.Contains(written.String(), letters(fact)) })
	return strings.Join(append([]string{upload.Body.Text}, facts...), "\n"), true, err
}

func (s *Service) retaining(ctx context.Context, bank, document string) (bool, error) {
	const pageSize = 100
	// In this order, so that an operation cannot move out of sight between the two lists.
	for _, status := range []string{"pending", "processing"} {
		for offset := 0; ; offset += pageSize {
			var page struct{ Operations []jsondoc.Object }
			query := url.Values{"status": {status}, "limit": {strconv.Itoa(pageSize)}, "offset": {strconv.Itoa(offset)}}
			if err := s.Hindsight.Get(ctx, hindsight.BankPath(bank, "operations"), query, &page); err != nil && hindsight.Status(err) != http.StatusNotFound {
				return false, err
			}
			if slices.ContainsFunc(page.Operations, func(operation jsondoc.Object) bool { return operation["document_id"] == document }) {
				return true, nil
			}
			if len(page.Operations) < pageSize {
				break
			}
		}
	}
	return false, nil
}
