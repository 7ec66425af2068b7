package parts

import (
	"memoryguard/internal/ledger"
	"memoryguard/scoring"
)

// Input is a memory as the scanner takes it, at the write and ever after. The content goes
// whole, since evidence points into it; what is neither content nor context goes as metadata.
func Input(memory ledger.Opened) scoring.Input {
	context, metadata := asides(memory)
	input := scoring.Input{
		Content: memory.Body.Text, ContentType: memory.Envelope.ContentType, Context: context, Metadata: metadata,
		Sender: memory.Envelope.SourceID, Class: memory.Envelope.SourceClass, Trust: memory.Envelope.EffectiveTrust,
		MarksCut: memory.Body.MarksCut,
	}
	if memory.Body.File != "" {
		input.File = &scoring.File{Name: memory.Body.File, Hidden: memory.Body.Unseen, Unread: memory.Body.Unread}
	}
	return input
}
