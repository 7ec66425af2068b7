package memory

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/scoring"
)

// delivery is how a write's text gets to Hindsight.
type delivery int

const (
	// deferrable text can be rebuilt from the ledger, so it is acknowledged even while writes wait.
	deferrable delivery = iota
	// immediate text is forwarded now or refused.
	immediate
	// present text is in Hindsight already.
	present
)

var errWritesWait = fault.Unavailable("writes_paused",
	"a heal or an earlier write is changing this bank or document, and this request cannot be kept for later; try again shortly")

// intake is one attempt to take a write into the ledger.
type intake struct {
	caller    ledger.Caller
	delivery  delivery
	state     ledger.BankState
	documents map[string]document
	changes   []*change
	// stateRead is true if the bank's state was read with the documents.
	stateRead bool
	// operation is the id of an asynchronous write.
	operation string

	// newSources are the sources that the drafts are the first to use.
	newSources []*draft
	// queued is true if the write waits in the ledger and is not forwarded now.
	queued bool
	write  ledger.Write
}

func (in *intake) drafts() []*draft {
	var drafts []*draft
	for _, c := range in.changes {
		if c.draft != nil {
			drafts = append(drafts, c.draft)
		}
	}
	return drafts
}

func (in *intake) receipts() []Receipt {
	receipts := make([]Receipt, len(in.changes))
	for i, c := range in.changes {
		memory := c.memory()
		receipts[i] = Receipt{Item: i, ID: memory.ID, Source: memory.Source, Status: memory.Status, Score: memory.Score, Verdict: memory.Verdict}
		if c.draft != nil {
			receipts[i].Unread, receipts[i].MarksCut = c.draft.findings.Unread, c.draft.findings.MarksCut
		}
	}
	return receipts
}

// admit plans, judges and commits entries that are still to be forwarded.
func (s *Service) admit(ctx context.Context, caller ledger.Caller, entries []*entry, how delivery, operation string) (*intake, error) {
	in := &intake{caller: caller, delivery: how, operation: operation}
	err := s.readDocuments(ctx, in, entries)
	if err != nil {
		return nil, err
	}
	// The older text of a document that the ledger has not seen must not pass for the appender's.
	for _, e := range entries {
		e.mayBeAgents = s.mayBeAgents(caller.Key, e)
		if e.Appends && e.DocumentID != "" && in.documents[e.DocumentID].version == 0 {
			if _, err := s.reconcileDocument(ctx, caller, e.DocumentID); err != nil {
				return nil, err
			}
			if err := s.readDocuments(ctx, in, entries); err != nil {
				return nil, err
			}
		}
	}
	if in.changes, err = plan(caller.Key, s.Trust, entries, in.documents); err != nil {
		return nil, err
	}
	return in, s.take(ctx, in, &pgx.Batch{})
}

// admitNow admits entries that cannot wait in the ledger.
func (s *Service) admitNow(ctx context.Context, caller ledger.Caller, entries []*entry) (in *intake, err error) {
	err = ledger.Retry(ctx, func() (err error) {
		in, err = s.admit(ctx, caller, entries, immediate, "")
		return err
	})
	return in, err
}

func (s *Service) readDocuments(ctx context.Context, in *intake, entries []*entry) error {
	in.documents = map[string]document{}
	var names, compared []string
	for _, e := range entries {
		if !e.minted {
			names = append(names, e.DocumentID)
		}
		if !e.minted && !e.Appends {
			compared = append(compared, e.DocumentID)
		}
	}
	in.stateRead = len(names) > 0
	if !in.stateRead {
		return nil
	}
	batch := &pgx.Batch{}
	ledger.QueueBankState(batch, in.caller, &in.state)
	s.queueDocuments(batch, in.caller.Bank.ID, names, compared, in.documents)
	return ledger.Send(ctx, s.Ledger.DB, batch)
}

// take judges the planned changes and commits them, together with what commit already holds.
func (s *Service) take(ctx context.Context, in *intake, commit *pgx.Batch) error {
	drafts := in.drafts()
	for _, d := range drafts {
		d.bound()
	}
	if err := s.witness(ctx, in.caller, drafts); err != nil {
		return err
	}
	var numbers []int64
	sources := map[namedSource]ledger.Node{}
	batch := ledger.NewLookups()
	if !in.stateRead {
		ledger.QueueBankState(batch, in.caller, &in.state)
	}
	ledger.QueueNumbers(batch, 2*len(drafts), &numbers)
	queueSources(batch, in.caller, drafts, sources)
	watched := s.queueWatched(batch, in.caller, drafts)
	past, err := s.readHistory(ctx, in, batch, drafts)
	if err != nil {
		return err
	}
	in.queued = in.delivery != present && in.state.WritesHeld
	for _, found := range in.documents {
		in.queued = in.queued || (in.delivery != present && found.waiting)
	}
	if in.queued && in.delivery == immediate {
		return errWritesWait
	}
	for i, d := range drafts {
		known := d.Memory
		if err := d.trace(s.Trust, past); err != nil {
			return hindsight.InItem(slices.IndexFunc(in.changes, func(c *change) bool { return c.draft == d }), err)
		}
		if known.ID == 0 {
			in.identify(d, numbers[2*i], numbers[2*i+1], sources)
		} else {
			d.Source, d.ownSource = known.Source, true
		}
		if err := s.judge(ctx, in, d); err != nil {
			return err
		}
		if err := in.holdForReview(d, watched, commit); err != nil {
			return err
		}
	}
	if err := s.findIncidents(ctx, in.caller.Bank.ID, drafts, past); err != nil {
		return err
	}
	in.write = ledger.Write{ID: newID(), BankID: in.caller.Bank.ID}
	batch = &pgx.Batch{}
	s.queueIntake(batch, in)
	batch.QueuedQueries = append(batch.QueuedQueries, commit.QueuedQueries...)
	return ledger.Send(ctx, s.Ledger.DB, batch)
}

// identify gives a new draft its id, its times and its source.
func (in *intake) identify(d *draft, sourceNumber, number int64, sources map[namedSource]ledger.Node) {
	d.ID, d.BankID, d.KeyID = ledger.NewNode(ledger.MemoryNode, number), in.caller.Bank.ID, in.caller.Key.ID
	d.Envelope.AcceptedTime = in.caller.Now
	if d.Envelope.EventTime.IsZero() {
		d.Envelope.EventTime = in.caller.Now
	}
	if !d.ownSource {
		return
	}
	name := namedSource{d.Envelope.SourceClass, d.Envelope.SourceID}
	if d.Source = sources[name]; d.Source == 0 {
		d.Source, in.newSources = ledger.NewNode(ledger.SourceNode, sourceNumber), append(in.newSources, d)
	}
	if name.label != "" {
		sources[name] = d.Source
	}
}

// judge scores a draft and gives it its status.
func (s *Service) judge(ctx context.Context, in *intake, d *draft) (err error) {
	input := parts.Input(d.Opened)
	if in.delivery == present && input.Size() > scoring.MaxBytes {
		// It is too late to refuse it, and text that cannot be scanned is not clean.
		d.findings = scoring.Result{Score: 1, Verdict: scoring.Quarantine, Signals: []scoring.Signal{}}
	} else if d.findings, err = s.Assessor.Score(ctx, in.caller, input); err != nil {
		return err
	}
	d.Score, d.Verdict = d.findings.Score, string(d.findings.Verdict)
	enforced := in.caller.Bank.Enforces()
	d.condemned = d.condemned || (enforced && d.findings.Verdict == scoring.Quarantine)
	switch {
	case d.condemned && in.delivery != present:
		d.Status = ledger.Vaulted
	case !d.letIn(), d.entry.isUnread() && enforced:
		d.Status = ledger.Hidden
	default:
		d.Status = ledger.Live
	}
	return nil
}

// newID makes ids that sort by time, so that each joins the newest page of its index.
func newID() uuid.UUID { return uuid.Must(uuid.NewV7()) }
