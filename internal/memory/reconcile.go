package memory

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/identity"
	"memoryguard/internal/jsondoc"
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
	var list struct {
		Items []jsondoc.Object
		Total int64
	}
	query := url.Values{"limit": {strconv.Itoa(adoptionPage)}, "offset": {strconv.FormatInt(offset, 10)}}
	if err := s.Hindsight.Get(ctx, hindsight.BankPath(caller.Bank.Name, "documents"), query, &list); err != nil {
		return Adoption{}, err
	}
	page := Adoption{Checked: offset + int64(len(list.Items)), Total: list.Total, Adopted: []Adopted{}}
	if len(list.Items) == adoptionPage {
		page.NextCursor = strconv.FormatInt(page.Checked, 10)
	}
	var hashes []string
	for _, item := range list.Items {
		if id := jsondoc.String(item, "id"); CheckDocumentID(id) == nil {
			page.listed, hashes = append(page.listed, id), append(hashes, jsondoc.String(item, "content_hash"))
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
		if page, err = s.Adopt(ctx, caller, page.Checked); err != nil && hindsight.Status(err) != http.StatusNotFound {
			return err
		}
	}
	missing, err := ledger.Column[string](ctx, s.Ledger.DB, `
		SELECT document_id FROM memories WHERE bank_id = $1 AND removed_at IS NULL AND document_id <> ''
		EXCEPT SELECT unnest($2::text[])`, bankID, listed)
	for _, id := range missing {
		_, failure := s.reconcileDocument(ctx, caller, id)
		err = errors.Join(err, failure)
	}
	return err
}

// reconcileDocument makes the ledger account for what Hindsight holds under an id.
// It leaves a document that the guard itself is changing.
func (s *Service) reconcileDocument(ctx context.Context, caller ledger.Caller, id string) (adopted []Adopted, err error) {
	var in *intake
	err = ledger.Retry(ctx, func() error {
		state, known, err := s.readDocument(ctx, caller, id)
		if in = nil; err != nil || known.waiting || known.writing {
			return err
		}
		stored, err := s.fetchDocument(ctx, caller.Bank.Name, id)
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
		case len(inStore) > 0 && unaccounted(stored.Text, inStore) == "":
			return s.Ledger.NoteCompared(ctx, caller.Bank.ID, id, known.version, stored.Hash)
		}
		in = foreignIntake(caller, state, id, known, planForeign(stored.entry(id), known.parts))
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

// storedDocument is a document as Hindsight has it.
type storedDocument struct {
	Text      string         `json:"original_text"`
	Hash      string         `json:"content_hash"`
	CreatedAt string         `json:"created_at"`
	Tags      []any          `json:"tags"`
	Metadata  jsondoc.Object `json:"document_metadata"`
	Params    jsondoc.Object `json:"retain_params"`
	Scopes    any            `json:"observation_scopes"`
}

// fetchDocument returns nil for a document that Hindsight does not have.
func (s *Service) fetchDocument(ctx context.Context, bank, id string) (stored *storedDocument, err error) {
	if err := s.Hindsight.Get(ctx, hindsight.BankPath(bank, "documents", id), nil, &stored); hindsight.Status(err) == http.StatusNotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if stored.Text == "" {
		// The bank is set not to keep documents' text, so the facts are all there is.
		facts, err := s.factsOf(ctx, bank, id)
		stored.Text = strings.Join(facts, "\n")
		return stored, err
	}
	return stored, nil
}

func (s *Service) factsOf(ctx context.Context, bank, id string) (facts []string, err error) {
	err = s.Hindsight.Each(ctx, hindsight.BankPath(bank, "memories", "list"), url.Values{"document_id": {id}}, func(fact jsondoc.Object) error {
		facts = append(facts, jsondoc.String(fact, "text"))
		return nil
	})
	return facts, err
}

// entry keeps what a rebuild needs, and believes nothing that the metadata claims.
func (d *storedDocument) entry(id string) *entry {
	metadata := jsondoc.Object{}
	for key, value := range d.Metadata {
		if text, ok := value.(string); ok && !isGuardKey(key) {
			metadata[key] = text
		}
	}
	timestamp := jsondoc.String(d.Params, "event_date")
	if timestamp == "" {
		timestamp = d.CreatedAt
	}
	return &entry{
		documentID: id, content: d.Text, text: d.Text,
		envelope: envelope.Envelope{SourceClass: envelope.Unknown, EventTime: eventTime(timestamp)},
		fields: jsondoc.Object{
			"metadata": metadata, "tags": d.Tags, "context": d.Params["context"], "strategy": d.Params["strategy"],
			"observation_scopes": d.Scopes, "timestamp": timestamp,
		},
	}
}
