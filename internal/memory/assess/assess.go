// Package assess scores text for a bank: it brings the scanner the record, the
// bank's confirmed incidents, its analysts' releases and the judge's opinion.
package assess

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/sensitive"
	"memoryguard/scoring"
)

// Parties reads the parties of the system of record that changed after a position, and gives the next position.
type Parties func(ctx context.Context, position int64) ([]scoring.Party, int64, error)

// Assessor is safe for concurrent use.
type Assessor struct {
	ledger *ledger.Ledger
	config scoring.Config
	judge  *Judge
	cache  cache
}

// New returns an Assessor. The judge may be nil.
func New(books *ledger.Ledger, config scoring.Config, parties Parties, judge *Judge) *Assessor {
	return &Assessor{books, config, judge, cache{ledger: books, parties: parties, loading: make(chan struct{}, 1)}}
}

// Score explains a text. A clean one needs no database round trip while caller.Revision is unchanged.
func (a *Assessor) Score(ctx context.Context, caller ledger.Caller, input scoring.Input) (scoring.Result, error) {
	if input.Size() > scoring.MaxBytes {
		return scoring.Result{}, fault.TooLarge("a text with its context and metadata may have at most %d bytes", scoring.MaxBytes)
	}
	known, err := a.cache.knowledge(ctx, caller)
	if err != nil {
		return scoring.Result{}, err
	}
	known.Judge = a.judge.Opinion(ctx, input)
	result := a.config.Score(input, known)
	if len(result.Findings) == 0 || caller.Bank.ID == 0 {
		return result, nil
	}
	if known.Released, err = a.released(ctx, caller.Bank.ID, result.Findings); err != nil || len(known.Released) == 0 {
		return result, err
	}
	return a.config.Score(input, known), nil
}

// Backed says of each mark whether it only repeats the record: a party's name,
// or a value that the record holds for the party that the text ties it to.
func (a *Assessor) Backed(ctx context.Context, caller ledger.Caller, text string, marks []sensitive.Mark) ([]bool, error) {
	current, err := a.cache.at(ctx, caller.Revision)
	if err != nil {
		return nil, err
	}
	keys := current.record.Backed(text)
	backed := make([]bool, len(marks))
	for i, mark := range marks {
		backed[i] = keys[mark.Key]
	}
	return backed, nil
}

// Evidence finds what speaks against a stored memory now. No model is asked, and no earlier incident counts.
func (a *Assessor) Evidence(ctx context.Context, caller ledger.Caller, memory ledger.Opened) (claim.Evidence, error) {
	current, err := a.cache.at(ctx, caller.Revision)
	input := parts.Input(memory)
	if err != nil || input.Size() > scoring.MaxBytes {
		return claim.Evidence{}, err
	}
	known := scoring.Knowledge{Record: current.record}
	return a.evidenceIn(input, a.config.Score(input, known), known), nil
}

// EvidenceIn reads the score of a write that is being taken in.
func (a *Assessor) EvidenceIn(input scoring.Input, result scoring.Result) claim.Evidence {
	return a.evidenceIn(input, result, scoring.Knowledge{})
}

func (a *Assessor) evidenceIn(input scoring.Input, result scoring.Result, known scoring.Knowledge) claim.Evidence {
	evidence := claim.EvidenceIn(input, result)
	evidence.Telling = func(sentence string) bool {
		return claim.Telling(a.config.Score(scoring.Input{Content: sentence, Class: input.Class, Trust: input.Trust}, known))
	}
	return evidence
}

// Rescore scores stored memories against today's record and stores the results, which it returns in order.
// A live memory that now deserves quarantine is healed in the background.
func (a *Assessor) Rescore(ctx context.Context, caller ledger.Caller, memories []ledger.Opened) ([]scoring.Result, error) {
	results := make([]scoring.Result, len(memories))
	var batch pgx.Batch
	for i, memory := range memories {
		result, err := a.Score(ctx, caller, parts.Input(memory))
		if err != nil {
			return nil, err
		}
		results[i] = result
		a.ledger.QueueScore(&batch, memory.ID, result.Score, string(result.Verdict), result)
		if result.Verdict == scoring.Quarantine && memory.Verdict != string(scoring.Quarantine) &&
			memory.Status == ledger.Live && caller.Bank.Enforces() {
			batch.Queue(`INSERT INTO unvetted (memory, bank_id, document_id, unread) VALUES ($1, $2, $3, false) ON CONFLICT DO NOTHING`,
				memory.ID, memory.BankID, memory.DocumentID)
		}
	}
	return results, ledger.Send(ctx, a.ledger.DB, &batch)
}
