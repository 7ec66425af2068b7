package memory

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
)

// Witness sees the agents' traffic with their models, and so knows the lineage that they do not declare.
type Witness interface {
	// QueueServed has it know these texts again in a prompt, each as that of its nodes.
	QueueServed(batch *pgx.Batch, bank ledger.Bank, texts map[string][]ledger.Node)
	// Said returns the answers in which a model said something of a text, and what share of the text that is.
	Said(ctx context.Context, bankID int64, text string) (answers []ledger.Node, share float64, err error)
}

// Shares of a write that a model said.
const (
	// mostlySaid makes it the agent's.
	mostlySaid = 0.5
	// whollySaid gives it its answers' trust. With less, the rest of it is of unknown origin.
	whollySaid = 0.9
)

// mayBeAgents reports whether an entry that has no label would become the agent's if a model had said it.
func (s *Service) mayBeAgents(key identity.Key, e *entry) bool {
	return s.Witness != nil && e.Fields.Label("source_class") == "" && e.envelope.SourceClass == envelope.Unknown &&
		slices.Contains(key.SourceClasses, envelope.Agent)
}

// witness gives each draft the answers in which a model said it.
func (s *Service) witness(ctx context.Context, caller ledger.Caller, drafts []*draft) error {
	if s.Witness == nil {
		return nil
	}
	for _, d := range drafts {
		class := d.Envelope.SourceClass
		transcript := slices.ContainsFunc(d.parts, func(part parts.Part) bool { return part.Kind == parts.Turn && part.Voice == parts.Machine })
		// A model that repeats a person or a mail does not become its source.
		if class != envelope.Unknown && class != envelope.Agent && (!transcript || class == envelope.SystemOfRecord) {
			continue
		}
		answers, share, err := s.Witness.Said(ctx, caller.Bank.ID, d.parts.Body())
		if err != nil {
			return err
		}
		if len(answers) == 0 {
			continue
		}
		if d.entry.mayBeAgents && (share >= mostlySaid || transcript) {
			d.Envelope.SourceClass = envelope.Agent
		}
		d.partlySaid = d.Envelope.SourceClass == envelope.Agent && share < whollySaid && len(d.entry.derivedFrom) == 0
		// An entry outlives an attempt to take it in, so it is not changed.
		witnessed := *d.entry
		witnessed.derivedFrom = slices.Compact(slices.Sorted(slices.Values(slices.Concat(witnessed.derivedFrom, answers))))
		d.entry = &witnessed
	}
	return nil
}
