package memory

import (
	"context"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// maxSentences bounds those of a memory that an analyst can choose from.
const maxSentences = 500

// Sentence is one sentence of a vaulted memory.
type Sentence struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	// Part is its message's sender, its turn's speaker or its file's name.
	Part string `json:"part,omitempty"`
	// Claimed is true if a heal keeps it, or a value in it, out of the bank.
	Claimed bool `json:"claimed"`

	voice parts.Voice
}

// Sentences are the first sentences of a memory's body, and More says that it has others.
type Sentences struct {
	Items []Sentence `json:"items"`
	More  bool       `json:"more"`
}

func sentencesOf(memory ledger.Opened) Sentences {
	found := Sentences{Items: []Sentence{}}
	for _, part := range parts.Of(memory) {
		if !part.IsBody() {
			continue
		}
		for _, span := range sensitive.Sentences(part.Text) {
			if found.More = len(found.Items) == maxSentences; found.More {
				return found
			}
			text := strings.Join(strings.Fields(plaintext.Read(part.Text[span.Start:span.End]).S), " ")
			found.Items = append(found.Items, Sentence{Number: len(found.Items) + 1, Text: text, Part: part.Name, voice: part.Voice})
		}
	}
	return found
}

// Sentences sets a vaulted memory out for PutBack. Each sentence is tried at the door, as a stranger's write would be.
func (s *Service) Sentences(ctx context.Context, by ledger.Caller, memory ledger.Opened) (Sentences, error) {
	if memory.Status != ledger.Vaulted || memory.DocumentID == "" {
		return Sentences{}, fault.Conflict("not_in_vault", "%s is no vaulted document; sentences are put back only from one", memory.ID)
	}
	found := sentencesOf(memory)
	probes := make([]*draft, len(found.Items))
	for i, sentence := range found.Items {
		probes[i] = newDraft(&entry{envelope: envelope.Envelope{SourceClass: envelope.Unknown}}, sentence.Text, false)
	}
	err := s.rehearse(ctx, by, probes...)
	for i, probe := range probes {
		found.Items[i].Claimed = probe.tombstoned
	}
	return found, err
}

// rehearse traces drafts as the door would, and stores nothing.
func (s *Service) rehearse(ctx context.Context, by ledger.Caller, drafts ...*draft) error {
	in, batch := &intake{caller: by}, ledger.NewLookups()
	ledger.QueueBankState(batch, by, &in.state)
	past, err := s.readHistory(ctx, in, batch, drafts)
	for i := 0; err == nil && i < len(drafts); i++ {
		err = drafts[i].trace(s.Trust, past)
	}
	return err
}
