package memory

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
	"memoryguard/scoring"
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
		if !errors.Is(failure, ErrHealBusy) {
			err = errors.Join(err, failure)
		}
		if hindsight.IsOutage(failure) {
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
	if busy, err := s.Hindsight.Retaining(ctx, caller.Bank.Name, upload.DocumentID); err != nil || busy {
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
	e := &entry{
		Item:     hindsight.Item{DocumentID: upload.DocumentID, Text: text, Blocks: upload.Body.Blocks, Fields: hindsight.StoredFields(upload.Body.Item)},
		envelope: upload.Envelope, derivedFrom: upload.Parents, file: upload.Body.File,
	}
	d := newDraft(e, text, upload.Body.Continues)
	d.ID, d.BankID, d.KeyID, d.Source = upload.ID, upload.BankID, upload.KeyID, upload.Source
	d.reported = upload.Verdict != string(scoring.Clean)
	err = s.take(ctx, foreignIntake(caller, state, upload.DocumentID, known, &change{entry: e, draft: d}), batch)
	return true, !d.letIn(), err
}

// extracted is a file's text or, for blocks, their own text and the facts that Hindsight drew from the rest.
func (s *Service) extracted(ctx context.Context, bank string, upload ledger.Opened, known document) (text string, stored bool, err error) {
	found, err := s.Hindsight.Document(ctx, bank, upload.DocumentID)
	if err != nil || found == nil {
		return "", false, err
	}
	if upload.Body.Blocks == nil {
		return found.Text, true, nil
	}
	facts, err := s.Hindsight.Facts(ctx, bank, upload.DocumentID)
	var written strings.Builder
	for _, part := range known.parts {
		if part.RemovedAt == nil {
			written.WriteString(letters(part.Body.Text))
		}
	}
	text = upload.Body.Text
	for _, fact := range facts {
		if !strings.Contains(written.String(), letters(fact.Text)) {
			text += "\n" + fact.Text
		}
	}
	return text, true, err
}
