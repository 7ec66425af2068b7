package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// maxAdoptedOnSight bounds what one read spends on documents that the ledger has
// not seen. The rest stay out of the reply until the bank is adopted.
const maxAdoptedOnSight = 200

// parallelAdoptions bounds the documents that one read adopts at a time.
const parallelAdoptions = 4

// Recalled is one result of a recall.
type Recalled struct {
	MemoryID ledger.Node
	Text     string
	// Result is the result as an agent gets it.
	Result json.RawMessage
}

// ErrWithheld refuses a read of text that cannot be traced to memories.
var ErrWithheld = fault.Unavailable("withheld",
	"the guard is withholding this bank's observations, models, pages and reflections while it heals or reads an upload; recall still works")

// View says what of a reply from Hindsight may be served. It is taken after the
// reply came, and counts every memory that Hindsight held since the request began.
type View struct {
	state     ledger.BankState
	documents map[string][]*ledger.Memory
	// MinTrust keeps out what has a lower effective trust.
	MinTrust float64
	// number is for the answer, if the read records one.
	number int64
	served map[ledger.Node]float64
	// servedDocuments are those of the documents whose parts are in served.
	servedDocuments map[string][]*ledger.Memory
	// suspect are the memories that are served with a warning.
	suspect map[ledger.Node]bool
	// shown are the texts that are served, for the Witness.
	shown map[string][]ledger.Node
}

// View reads the state of the documents that a reply draws on. One that the ledger
// has not seen is adopted first, so that it is scored before anything of it is served.
func (s *Service) View(ctx context.Context, caller ledger.Caller, documents ...string) (*View, error) {
	documents = filter(slices.Compact(slices.Sorted(slices.Values(documents))), func(id string) bool { return hindsight.CheckDocumentID(id) == nil })
	view, err := s.readView(ctx, caller, documents)
	if err != nil {
		return nil, err
	}
	foreign := filter(documents, func(id string) bool { return len(view.documents[id]) == 0 })
	if len(foreign) == 0 {
		return view, nil
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelAdoptions)
	for _, id := range foreign[:min(len(foreign), maxAdoptedOnSight)] {
		group.Go(func() error {
			_, err := s.reconcileDocument(groupCtx, caller, id)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return s.readView(ctx, caller, documents)
}

func (s *Service) readView(ctx context.Context, caller ledger.Caller, documents []string) (*View, error) {
	view := &View{documents: make(map[string][]*ledger.Memory, len(documents)), served: make(map[ledger.Node]float64, len(documents))}
	view.servedDocuments = make(map[string][]*ledger.Memory, len(documents))
	batch := &pgx.Batch{}
	ledger.QueueBankState(batch, caller, &view.state)
	batch.Queue(`SELECT nextval('node_numbers'), ` + ledger.KeptPlans).QueryRow(func(row pgx.Row) error { return row.Scan(&view.number, nil) })
	// Only what Visible and Stamp read.
	batch.Queue(`SELECT d.id, m.id, status, class, source_id, trust, effective_trust, sha256, event_time, accepted_at, score
		FROM unnest($2::text[]) AS d (id), LATERAL (SELECT id, status, class, source_id, trust, effective_trust, sha256, event_time, accepted_at, score
			FROM memories_with_status WHERE bank_id = $1 AND document_id = d.id AND (removed_at IS NULL OR removed_at >= $3) ORDER BY id OFFSET 0) m`,
		caller.Bank.ID, documents, caller.Now).
		Query(func(rows pgx.Rows) error {
			var m ledger.Memory
			e := &m.Envelope
			_, err := pgx.ForEachRow(rows, []any{
				&m.DocumentID, &m.ID, (*string)(&m.Status), (*string)(&e.SourceClass), &e.SourceID,
				&e.Trust, &e.EffectiveTrust, &e.SHA256, &e.EventTime, &e.AcceptedTime, &m.Score,
			}, func() error {
				view.documents[m.DocumentID] = append(view.documents[m.DocumentID], new(m))
				return nil
			})
			return err
		})
	if caller.Bank.Warns() {
		queueSuspect(batch, caller.Bank.ID, documents, view)
	}
	if s.Witness != nil {
		view.shown = map[string][]ledger.Node{}
	}
	return view, ledger.Send(ctx, s.Ledger.DB, batch)
}

// DerivedHeld reports whether text that cannot be traced to documents is to be withheld.
func (v *View) DerivedHeld() bool { return v.state.DerivedHeld }

// Visible reports whether text drawn from all of these documents may be served.
// A fact cannot be tied to one part of its document, so any withheld part withholds it.
func (v *View) Visible(documents ...string) bool {
	for _, id := range documents {
		parts := v.documents[id]
		if len(parts) == 0 || slices.ContainsFunc(parts, func(part *ledger.Memory) bool {
			return part.Status.Withheld() || part.Envelope.EffectiveTrust < v.MinTrust
		}) {
			return false
		}
	}
	return len(documents) > 0
}

// Serve notes that visible documents are served, and returns the least trusted of their memories.
func (v *View) Serve(documents []string) *ledger.Memory {
	weakest := &noMemory
	for _, id := range documents {
		v.servedDocuments[id] = v.documents[id]
		for _, part := range v.documents[id] {
			v.served[part.ID] = part.Envelope.EffectiveTrust
			// Unlabelled turns all tie on trust, and whoever follows the id should find the suspect one.
			if weakest.ID == 0 || cmp.Or(cmp.Compare(part.Envelope.EffectiveTrust, weakest.Envelope.EffectiveTrust), cmp.Compare(weakest.Score, part.Score)) < 0 {
				weakest = part
			}
		}
	}
	return weakest
}

var noMemory ledger.Memory

// AnswerID is the id that Record gives the answer.
func (v *View) AnswerID() ledger.Node { return ledger.NewNode(ledger.AnswerNode, v.number) }

// Record commits the answer and its edges, or fails for ledger.Retry if something was hidden since the view was taken.
func (s *Service) Record(ctx context.Context, caller ledger.Caller, view *View, answer ledger.Answer) error {
	var trust *float64
	if len(view.served) > 0 {
		trust = new(slices.Min(slices.Collect(maps.Values(view.served))))
	}
	batch := &pgx.Batch{}
	ledger.QueueSharedLock(batch, caller.Bank.ID, view.state)
	standIns, err := s.Ledger.QueueBundles(ctx, batch, caller.Bank.ID, view.servedDocuments)
	if err != nil {
		return err
	}
	for text, parts := range view.shown {
		view.shown[text] = standIns.Shorten(parts)
	}
	answer.ID, answer.KeyID = view.AnswerID(), caller.Key.ID
	answer.Served = standIns.Shorten(slices.Sorted(maps.Keys(view.served)))
	s.Ledger.QueueAnswer(batch, caller.Bank.ID, answer, trust)
	if answer.Text != "" && view.shown != nil {
		view.shown[answer.Text] = []ledger.Node{answer.ID}
	}
	if len(view.shown) > 0 {
		s.Witness.QueueServed(batch, caller.Bank, view.shown)
	}
	return ledger.Send(ctx, s.Ledger.DB, batch)
}

// NoteBrowsing records that an agent read text by a route that makes no answer,
// so that what it then repeats is still linked to its origin.
func (s *Service) NoteBrowsing(ctx context.Context, caller ledger.Caller) error {
	if caller.Key.Role != identity.Agent {
		return nil
	}
	_, err := s.Ledger.DB.Exec(ctx, `UPDATE banks SET browsed_at = now() WHERE id = $1`, caller.Bank.ID)
	return err
}
