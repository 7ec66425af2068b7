package memory

import (
	"slices"
	"strings"
	"unicode"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
	"memoryguard/scoring"
)

const (
	maxLabel       = 1000
	maxDerivedFrom = 1000
)

// entry is one item of a write, with what its labels say of its origin. Steering text has no document id.
type entry struct {
	hindsight.Item
	// minted is true if the guard chose the id, so the document is new.
	minted bool
	// mayBeAgents is true if the Witness decides between its class and the agent's.
	mayBeAgents bool
	envelope    envelope.Envelope
	derivedFrom []ledger.Node
	// file is the name of an uploaded file, and unread says why only Hindsight can read the rest of the entry.
	file, unread string
	// converted is true if Hindsight is sent the file and not Text, so that its own reading may differ.
	converted bool
	// unseen are the spans of Text that a person does not see in the file.
	unseen []plaintext.Span
	// steering lists the separate strings of steering text.
	steering []string
	curation *ledger.Curation
}

// cleaner drops the characters that Hindsight drops, and masks secrets if the bank asks for that.
func cleaner(bank ledger.Bank) hindsight.Cleaner {
	if !bank.MaskSecrets {
		return hindsight.DropControls
	}
	return func(text string) string { return sensitive.MaskSecrets(hindsight.DropControls(text)) }
}

// newEntry reads an item's labels, and refuses a class that the key may not claim.
func newEntry(key identity.Key, item hindsight.Item) (*entry, error) {
	if len(item.Text) > scoring.MaxBytes {
		return nil, fault.TooLarge("an item's content is over the limit of %d bytes", scoring.MaxBytes)
	}
	e := &entry{Item: item, minted: item.DocumentID == ""}
	if e.minted {
		e.DocumentID = newID().String()
	}
	if item.Blocks != nil {
		e.unread = "only Hindsight can read this block"
	}
	label := item.Fields.Label
	e.envelope = envelope.Envelope{
		SourceID: label("source_id"), SessionID: label("session_id"), ContentType: label("content_type"), EventTime: item.Fields.EventTime(),
	}
	if max(len(e.envelope.SourceID), len(e.envelope.SessionID), len(e.envelope.ContentType)) > maxLabel {
		return nil, fault.Invalid("source_id, session_id and content_type are at most %d bytes each", maxLabel)
	}
	var err error
	if e.envelope.SourceClass, err = key.ClassFor(label("source_class")); err != nil {
		return nil, err
	}
	e.derivedFrom, err = readDerivedFrom(label("derived_from"))
	return e, err
}

func newEntries(key identity.Key, items []hindsight.Item) (entries []*entry, err error) {
	entries = make([]*entry, len(items))
	for i, item := range items {
		if entries[i], err = newEntry(key, item); err != nil {
			return nil, hindsight.InItem(i, err)
		}
	}
	return entries, nil
}

// isUnread is true if Hindsight may read more in the entry than the guard did.
func (e *entry) isUnread() bool { return e.converted || e.unread != "" }

func readDerivedFrom(list string) ([]ledger.Node, error) {
	var nodes []ledger.Node
	for _, id := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		node, err := ledger.ParseNode(id, ledger.AnswerNode, ledger.MemoryNode)
		if err != nil {
			return nil, errNoParent(id)
		}
		nodes = append(nodes, node)
	}
	if len(nodes) > maxDerivedFrom {
		return nil, fault.Invalid("derived_from names more than %d ids", maxDerivedFrom)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes), nil
}

func errNoParent(id string) error {
	return fault.Invalid("derived_from: %q is no answer or memory of this bank", id)
}
