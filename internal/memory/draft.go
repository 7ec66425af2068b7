package memory

import (
	"crypto/sha256"
	"encoding/hex"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/sensitive"
	"memoryguard/scoring"
)

// draft is a memory on its way into the ledger.
type draft struct {
	ledger.Opened
	entry *entry
	parts parts.Parts
	marks []mark
	// cut are the values and sentences past the most that is stored. Padding must not carry them past a tombstone.
	cut []mark
	// inferred are the parents that the client did not declare.
	inferred []ledger.Node
	// partlySaid is true if its answers account for only some of it.
	partlySaid bool
	// ownSource is false for an echo, which stays with the source that it repeats.
	ownSource bool
	// heals are those under which it is born hidden.
	heals []int64
	// tombstoned is true if it repeats what a heal removed, whatever its lineage.
	tombstoned bool
	// claim is the digest of the claim by which its incident is known, and incident that incident's origin. Either may be 0.
	claim    int64
	incident ledger.Node
	// reported is true for an upload that the door has put before an analyst already.
	reported bool
	// condemned is true if the scanner quarantines it.
	condemned bool
	findings  scoring.Result
}

type mark struct {
	parts.Mark
	digest int64
	// backed is true if the record holds it for a party that the text names.
	backed bool
	origin bool
	trust  float64
}

// parent is an answer or memory that a write may derive from.
type parent struct {
	// trust is nil for an answer that served nothing.
	trust  *float64
	served []ledger.Node
	heals  []int64
}

// history is what the ledger holds that bears on a batch of drafts.
type history struct {
	parents    map[ledger.Node]parent
	carriers   map[int64][]ledger.Carrier
	tombstones claim.Set
	// withheldTexts are heals by SHA-256.
	withheldTexts map[string][]int64
}

func newDraft(e *entry, text string, continues bool) *draft {
	d := &draft{entry: e}
	d.DocumentID, d.Envelope = e.DocumentID, e.envelope
	d.Envelope.SHA256 = sha256Of(text)
	d.Body = ledger.Body{Text: text, Item: e.Fields.Encode(), Blocks: e.Blocks, Continues: continues, File: e.file, Curation: e.curation}
	if e.steering != nil {
		d.Body.Item = jsondoc.Encode(e.steering)
	}
	if e.file != "" {
		d.Body.Unread = e.unread
	}
	d.parts = parts.Of(d.Opened)
	for _, found := range d.parts.Marks() {
		d.marks = append(d.marks, mark{Mark: found})
	}
	return d
}

func sha256Of(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// bound leaves the draft the marks that the ledger stores.
func (d *draft) bound() {
	all := d.marks
	d.marks, d.Body.MarksCut = parts.Bound(all)
	kept := 0
	for _, m := range all {
		if kept < len(d.marks) && d.marks[kept].Key == m.Key {
			kept++
		} else if m.Kind != sensitive.PhraseMark {
			d.cut = append(d.cut, m)
		}
	}
}

// letIn reports whether the draft may reach Hindsight.
func (d *draft) letIn() bool { return !d.condemned && len(d.heals) == 0 }
