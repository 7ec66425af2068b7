package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"memoryguard/envelope"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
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
	// inferred are the parents that the client did not declare.
	inferred []ledger.Node
	// partlySaid is true if its answers account for only some of it.
	partlySaid bool
	// ownSource is false for an echo, which stays with the source that it repeats.
	ownSource bool
	// heals are those under which it is born hidden.
	heals []int64
	// suspect is the earliest flagged memory whose marks it repeats.
	suspect ledger.Node
	// tombstoned is true if it repeats what a heal removed, whatever its lineage.
	tombstoned bool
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
	parents  map[ledger.Node]parent
	carriers map[int64][]ledger.Carrier
	// tombstones are heals by digest, and withheldTexts heals by SHA-256.
	tombstones    map[int64][]int64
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

// letIn reports whether the draft may reach Hindsight.
func (d *draft) letIn() bool { return !d.condemned && len(d.heals) == 0 }

// trace gives the draft its parents, its trust and the heals that reach it.
func (d *draft) trace(trust envelope.Trust, past history) error {
	var ancestors []float64
	if d.partlySaid {
		ancestors = append(ancestors, trust[envelope.Unknown])
	}
	covered := map[ledger.Node]bool{d.ID: true}
	for _, id := range d.entry.derivedFrom {
		declared, ok := past.parents[id]
		if !ok {
			return errNoParent(id.String())
		}
		if declared.trust != nil {
			ancestors = append(ancestors, *declared.trust)
		}
		d.heals, covered[id] = append(d.heals, declared.heals...), true
		for _, served := range declared.served {
			covered[served] = true
		}
	}
	for _, carrier := range d.repeated(past) {
		if !covered[carrier.Memory] {
			covered[carrier.Memory] = true
			d.inferred, ancestors = append(d.inferred, carrier.Memory), append(ancestors, carrier.Trust)
			d.heals = append(d.heals, past.parents[carrier.Memory].heals...)
		}
	}
	d.Parents = slices.Concat(d.entry.derivedFrom, d.inferred)
	d.Envelope.Trust = trust[d.Envelope.SourceClass]
	d.Envelope.EffectiveTrust = trust.Effective(d.Envelope.SourceClass, ancestors)
	d.markOrigins(past)
	d.checkTombstones(past)
	slices.Sort(d.heals)
	d.heals = slices.Compact(d.heals)
	d.Source = d.echoedSource(past)
	d.ownSource = d.Source == 0
	return nil
}

// repeated lists the served memories from which the draft takes a sentence or,
// if it may be an agent's own words, any marker.
func (d *draft) repeated(past history) []ledger.Carrier {
	class := d.Envelope.SourceClass
	var found []ledger.Carrier
	for _, m := range d.marks {
		if m.Aside || m.backed || (m.Kind != sensitive.SentenceMark && class != envelope.Agent && class != envelope.Unknown) {
			continue
		}
		found = append(found, filter(past.carriers[m.digest], servedOrigin)...)
	}
	return found
}

func servedOrigin(carrier ledger.Carrier) bool { return carrier.Origin && carrier.Served }

func (d *draft) markOrigins(past history) {
	for i, m := range d.marks {
		carriers := filter(past.carriers[m.digest], func(carrier ledger.Carrier) bool { return carrier.Memory != d.ID })
		vouched := slices.ContainsFunc(carriers, func(carrier ledger.Carrier) bool {
			return carrier.Status == ledger.Live && carrier.Trust > d.Envelope.EffectiveTrust
		})
		inherited := len(d.Parents) > 0 && slices.ContainsFunc(carriers, servedOrigin)
		d.marks[i].origin = !m.backed && !vouched && !inherited
		for _, carrier := range carriers {
			flagged := carrier.Origin && carrier.Verdict != string(scoring.Clean)
			repeats := !m.backed && (m.Kind == sensitive.ValueMark || (m.Kind == sensitive.SentenceMark && inherited))
			if flagged && repeats && (d.suspect == 0 || carrier.Memory < d.suspect) {
				d.suspect = carrier.Memory
			}
		}
	}
}

func (d *draft) checkTombstones(past history) {
	var heals []int64
	for _, m := range d.marks {
		if m.Kind == sensitive.SentenceMark || d.Envelope.EffectiveTrust < ledger.PersonalTrust {
			heals = append(heals, past.tombstones[m.digest]...)
		}
	}
	// Text with no mark, such as "Thanks!", is not worth keeping out.
	if d.Body.Text != "" && len(d.marks) > 0 {
		heals = append(heals, past.withheldTexts[d.Envelope.SHA256]...)
	}
	d.heals, d.tombstoned = append(d.heals, heals...), len(heals) > 0
}

// echoedSource is the source of the served text that an unlabelled draft only repeats, or 0.
func (d *draft) echoedSource(past history) (source ledger.Node) {
	for _, m := range d.marks {
		if m.Kind != sensitive.SentenceMark {
			continue
		}
		origins := filter(past.carriers[m.digest], servedOrigin)
		if d.Envelope.SourceID != "" || len(origins) == 0 || (source != 0 && origins[0].Source != source) {
			return 0
		}
		source = origins[0].Source
	}
	return source
}
