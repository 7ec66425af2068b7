package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/scoring"
)

// PutBack makes a new memory of those sentences of a vaulted one that an analyst knows to be true.
// It derives from the old one and has its source, so it is trusted no more. A repeat returns the same memory.
func (s *Service) PutBack(ctx context.Context, by ledger.Caller, old ledger.Opened, numbers []int) (made ledger.Node, err error) {
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	err = ledger.Retry(ctx, func() error {
		id := uuid.NewSHA1(uuid.NameSpaceOID, fmt.Append(nil, old.ID, numbers)).String()
		// The state is read first, so that a heal or a purge that comes later has all this tried again.
		state, known, err := s.readDocument(ctx, by, id)
		if err != nil {
			return err
		}
		if current := filter(known.parts, isCurrent); len(current) > 0 {
			made = current[0].ID
			return nil
		}
		if old, err = s.Ledger.OpenMemory(ctx, by.Bank.ID, old.ID.String()); err != nil {
			return err
		}
		d, err := s.draftExcerpt(ctx, by, old, numbers, id)
		if err != nil {
			return err
		}
		made = d.ID
		commit := &pgx.Batch{}
		ledger.QueuePutBack(commit, d.ID, by.Key)
		ledger.QueueDirty(commit, []ledger.Node{d.ID})
		ledger.QueueEvent(commit, by, "memory.put_back", old.ID.String(), map[string]any{"memory": d.ID, "sentences": numbers})
		return s.take(ctx, &intake{
			caller: by, delivery: deferrable, state: state, stateRead: true,
			documents: map[string]document{id: known}, changes: []*change{{entry: d.entry, draft: d}},
		}, commit)
	})
	return made, err
}

func (s *Service) draftExcerpt(ctx context.Context, by ledger.Caller, old ledger.Opened, numbers []int, id string) (*draft, error) {
	sentences, err := s.Sentences(ctx, by, old)
	if err != nil {
		return nil, err
	}
	text, class, err := excerpt(sentences.Items, numbers, old.Envelope.SourceClass)
	if err != nil {
		return nil, err
	}
	labels := map[string]string{"source_class": string(class), "source_id": old.Envelope.SourceID, "derived_from": old.ID.String()}
	e := &entry{
		Item:        hindsight.Item{DocumentID: id, Text: text, Fields: hindsight.StoredFields(old.Body.Item).Excerpt(labels)},
		envelope:    envelope.Envelope{SourceClass: class, SourceID: old.Envelope.SourceID, EventTime: old.Envelope.EventTime},
		derivedFrom: []ledger.Node{old.ID},
	}
	if err := s.refuseLie(ctx, by, newDraft(e, text, false)); err != nil {
		return nil, err
	}
	var drawn []int64
	batch := &pgx.Batch{}
	ledger.QueueNumbers(batch, 1, &drawn)
	if err := ledger.Send(ctx, s.Ledger.DB, batch); err != nil {
		return nil, err
	}
	d := newDraft(e, text, false)
	d.ID, d.BankID, d.KeyID, d.Source = ledger.NewNode(ledger.MemoryNode, drawn[0]), by.Bank.ID, by.Key.ID, old.Source
	d.Envelope.AcceptedTime = by.Now
	return d, nil
}

// refuseLie judges the whole excerpt: the tags and the sender go with it, and sentences can say together what none says alone.
func (s *Service) refuseLie(ctx context.Context, by ledger.Caller, probe *draft) error {
	if err := s.rehearse(ctx, by, probe); err != nil {
		return err
	}
	findings, err := s.Assessor.Score(ctx, by, parts.Input(probe.Opened))
	if err == nil && (probe.tombstoned || findings.Verdict == scoring.Quarantine) {
		return fault.Conflict("carries_claim", "these sentences, with the memory's tags and sender, still hold the lie or score as an attack")
	}
	return err
}

// excerpt joins the chosen sentences. Out of their conversation, an assistant's words must not pass for a person's.
func excerpt(all []Sentence, numbers []int, class envelope.Class) (string, envelope.Class, error) {
	if len(numbers) == 0 {
		return "", class, fault.Invalid("choose at least one sentence")
	}
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		if number < 1 || number > len(all) {
			return "", class, fault.Invalid("there is no sentence %d; they are numbered from 1 to %d", number, len(all))
		}
		sentence := all[number-1]
		if sentence.Claimed {
			return "", class, fault.Conflict("carries_claim",
				"sentence %d holds what a heal removed; if it is true, undo that heal and heal again without that claim", number)
		}
		if class == envelope.UserChat && sentence.voice != parts.Person || class == envelope.SystemOfRecord && sentence.voice != parts.Record {
			class = envelope.Unknown
		}
		texts[i] = sentence.Text
	}
	return strings.Join(texts, "\n"), class, nil
}
