package memory

import (
	"slices"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/mirror"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// document is what the ledger knows of a document before a write.
type document struct {
	// version is 0 if the ledger has not seen it.
	version int64
	// waiting is true while writes to it are kept back: it is dirty, or has an upload to be read.
	waiting bool
	// writing is true while a forwarded write to it has no outcome, or may land yet.
	writing bool
	// parts are those not deleted, and any that are withheld or may still be in Hindsight.
	parts []ledger.Opened
}

// change is what one entry does to its document.
type change struct {
	*entry
	// draft is the new memory, or nil if the entry only repeats the document.
	draft *draft
	// resent are the parts that the entry repeats.
	resent []ledger.Opened
	// superseded are the parts that it replaces, if its draft is let in.
	superseded []ledger.Opened
	// replaces is true if nothing else of the document is to stay.
	replaces bool
	// trimmed is true if withheld text was cut out of the content.
	trimmed bool
}

// plan decides which text of each entry is new, and refuses what the key may not do to a document.
func plan(key identity.Key, trust envelope.Trust, entries []*entry, documents map[string]document) ([]*change, error) {
	sharing := map[string]int{}
	for _, e := range entries {
		sharing[e.DocumentID]++
	}
	changes := make([]*change, len(entries))
	for i, e := range entries {
		parts := documents[e.DocumentID].parts
		changes[i] = planEntry(e, parts, sharing[e.DocumentID] == 1)
		ceiling := trust.Highest(key.SourceClasses)
		if len(changes[i].superseded) > 0 {
			ceiling = trust[e.envelope.SourceClass]
			if e.mayBeAgents {
				ceiling = max(ceiling, trust[envelope.Agent])
			}
		}
		if err := mayChange(trust, ceiling, e.DocumentID, parts); err != nil {
			return nil, hindsight.InItem(i, err)
		}
	}
	return changes, nil
}

func planEntry(e *entry, parts []ledger.Opened, alone bool) *change {
	c := &change{entry: e}
	current := filter(parts, isCurrent)
	text, continues := e.Text, e.Appends
	comparable := alone && !e.Appends && !e.isUnread()
	if added, extends := extension(text, current); comparable && extends {
		text, continues, c.resent = added, true, current
		c.trimmed = slices.ContainsFunc(current, isWithheld)
	} else if !e.Appends {
		c.superseded, c.replaces = current, true
	}
	if rest, found := without(text, filter(parts, isWithheld)); len(found) > 0 && !e.isUnread() && e.steering == nil {
		// A withheld part that the client still sends is not replaced: it returns if it is released.
		c.superseded = filter(c.superseded, func(part ledger.Opened) bool { return !slices.Contains(ids(found), part.ID) })
		text, c.trimmed = rest, true
		if text == "" && c.resent == nil {
			c.resent, c.superseded = found, nil
		}
	}
	if live := filter(c.resent, isLive); text == "" && c.resent != nil && (len(live) == 0 || sameFields(e, live[len(live)-1])) {
		return c
	}
	c.draft = newDraft(e, text, continues)
	c.draft.Body.Unseen = e.unseen
	return c
}

func sameFields(e *entry, part ledger.Opened) bool {
	class := part.Envelope.SourceClass
	return (class == e.envelope.SourceClass || class == envelope.Agent && e.mayBeAgents) && e.Fields.Same(hindsight.StoredFields(part.Body.Item))
}

// mayChange refuses to touch a document that holds a class more trusted than the ceiling.
func mayChange(trust envelope.Trust, ceiling float64, id string, parts []ledger.Opened) error {
	for _, part := range parts {
		// Anyone may write unknown text, so anyone may change it.
		if class := part.Envelope.SourceClass; id != "" && isCurrent(part) && trust[class] > max(ceiling, trust[envelope.Unknown]) {
			return fault.Forbidden("more_trusted_document", "document %q holds %s text, which is more trusted than this key or write", id, class)
		}
	}
	return nil
}

// memory is the one that answers for the entry.
func (c *change) memory() ledger.Opened {
	if c.draft != nil {
		return c.draft.Opened
	}
	return c.resent[len(c.resent)-1]
}

// outgoing is what Hindsight is sent for the entry, or nil if nothing of it may go there.
func (c *change) outgoing() *hindsight.Outgoing {
	parts := filter(c.resent, isLive)
	if c.draft != nil {
		if !c.draft.letIn() {
			return nil
		}
		parts = append(parts, c.draft.Opened)
	}
	if len(parts) == 0 {
		return nil
	}
	newest := parts[len(parts)-1]
	out := &hindsight.Outgoing{Item: c.Item, Stamp: newest.Envelope.Stamp(newest.ID.String())}
	if c.trimmed {
		out.Replacement = mirror.Content(parts)
	}
	return out
}
