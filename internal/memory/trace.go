package memory

import (
	"slices"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/sensitive"
)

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
	d.Envelope.Trust = trust[d.Envelope.SourceClass]
	d.Envelope.EffectiveTrust = trust.Effective(d.Envelope.SourceClass, ancestors)
	for _, carrier := range d.repeated(past) {
		if !covered[carrier.Memory] {
			covered[carrier.Memory], d.inferred = true, append(d.inferred, carrier.Memory)
			// A guess at where words came from can lower trust, and never raises it.
			d.Envelope.EffectiveTrust = min(d.Envelope.EffectiveTrust, carrier.Trust)
			d.heals = append(d.heals, past.parents[carrier.Memory].heals...)
		}
	}
	d.Parents = slices.Concat(d.entry.derivedFrom, d.inferred)
	d.weighMarks(trust, past)
	d.checkTombstones(past)
	slices.Sort(d.heals)
	d.heals = slices.Compact(d.heals)
	d.Source = d.echoedSource(past)
	d.ownSource = d.Source == 0
	return nil
}

// repeated lists the served memories that the draft has its words from. A model may have any telling mark from
// what it read. Anyone else has copied only a sentence that holds a value, or most of what they write.
func (d *draft) repeated(past history) (found []ledger.Carrier) {
	var copied []ledger.Carrier
	sentences, shared := 0, 0
	for _, m := range d.marks {
		if m.Aside || m.backed || m.Voice == parts.Record {
			continue
		}
		origins := filter(past.carriers[m.digest], func(carrier ledger.Carrier) bool {
			return servedOrigin(carrier) && (!isCondemned(carrier) || len(past.tombstones.Exact[m.digest]) > 0)
		})
		isSentence := m.Kind == sensitive.SentenceMark
		if isSentence {
			sentences, shared = sentences+1, shared+min(1, len(origins))
		}
		switch {
		case len(origins) == 0, isSentence && isStock(m.Mark):
		case m.Voice == parts.Machine, isSentence && len(sensitive.Find(m.Words)) > 0:
			found = append(found, origins...)
		case isSentence:
			copied = append(copied, origins...)
		}
	}
	if 2*shared >= sentences {
		return append(found, copied...)
	}
	return found
}

func servedOrigin(carrier ledger.Carrier) bool { return carrier.Origin && carrier.Served }

// isCondemned is true of poison. What it lists besides its claims must not draw later writes after it.
func isCondemned(carrier ledger.Carrier) bool {
	return carrier.Status == ledger.Vaulted || carrier.Status == ledger.Purged
}

// isStock is true of a short sentence that names nothing, which many texts share by chance.
// From a model, a figure is enough to tell where a sentence came from.
func isStock(sentence parts.Mark) bool {
	const longest = 7
	if strings.Count(sentence.Key, " ") >= longest || sentence.Voice == parts.Machine && strings.ContainsAny(sentence.Key, "0123456789") {
		return false
	}
	return !slices.ContainsFunc(sensitive.Marks(sentence.Words), func(m sensitive.Mark) bool { return m.Kind != sensitive.SentenceMark })
}

// weighMarks gives each mark its trust, and notes those that the draft brings into the bank.
func (d *draft) weighMarks(trust envelope.Trust, past history) {
	for i, m := range d.marks {
		m.trust = d.Envelope.EffectiveTrust
		// The label speaks for the user, not for the assistant or the mail that a conversation also holds.
		if d.Envelope.SourceClass == envelope.UserChat && m.First < parts.Person {
			m.trust = min(m.trust, trust[envelope.Unknown])
		}
		carriers := filter(past.carriers[m.digest], func(carrier ledger.Carrier) bool { return carrier.Memory != d.ID })
		vouched := slices.ContainsFunc(carriers, func(carrier ledger.Carrier) bool {
			return carrier.Status == ledger.Live && carrier.MarkTrust > m.trust
		})
		inherited := len(d.Parents) > 0 && slices.ContainsFunc(carriers, servedOrigin)
		m.origin = !m.backed && !vouched && !inherited
		d.marks[i] = m
	}
}

// echoedSource is the source of the served text that an unlabelled draft only repeats, or 0.
func (d *draft) echoedSource(past history) (source ledger.Node) {
	if d.Envelope.SourceID != "" || len(d.Parents) == 0 {
		return 0
	}
	for _, m := range d.marks {
		if m.Kind != sensitive.SentenceMark || m.Aside {
			continue
		}
		origins := filter(past.carriers[m.digest], servedOrigin)
		if len(origins) == 0 || (source != 0 && origins[0].Source != source) {
			return 0
		}
		source = origins[0].Source
	}
	return source
}
