package memory

import (
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
)

// queueIntake writes all of an intake, and fills in the write that is left to forward.
func (s *Service) queueIntake(batch *pgx.Batch, in *intake) {
	bankID := in.caller.Bank.ID
	ledger.QueueSharedLock(batch, bankID, in.state)
	// changed tells, for each document, whether Hindsight's copy is to change.
	changed := map[string]bool{}
	var superseded []ledger.Node
	var replaced []string
	for _, c := range in.changes {
		goes := c.outgoing() != nil
		changed[c.DocumentID] = changed[c.DocumentID] || goes
		if goes && c.replaces {
			replaced = append(replaced, c.DocumentID)
		}
		if goes && c.draft != nil {
			in.write.Added, superseded = append(in.write.Added, c.draft.ID), append(superseded, ids(c.superseded)...)
		}
	}
	// In one order, so that two batches cannot deadlock.
	for _, id := range slices.Sorted(maps.Keys(changed)) {
		ledger.QueueVersion(batch, bankID, id, in.documents[id].version, in.queued && changed[id])
		if changed[id] && !in.queued && in.delivery != present {
			in.write.Documents = append(in.write.Documents, id)
		}
	}
	for _, d := range in.newSources {
		batch.Queue(`INSERT INTO sources (id, bank_id, key_id, class, label) VALUES ($1, $2, $3, $4, nullif($5, ''))`,
			d.Source, bankID, d.KeyID, d.Envelope.SourceClass, d.Envelope.SourceID)
	}
	for _, d := range in.drafts() {
		s.queueMemory(batch, in, d)
		queueQuarantine(batch, in, d)
		queueFindings(batch, in.caller, d)
	}
	if len(superseded) > 0 {
		ledger.QueueDeleted(batch, superseded, in.delivery == present)
	}
	if in.operation != "" {
		memories := make([]ledger.Node, len(in.changes))
		for i, c := range in.changes {
			memories[i] = c.memory().ID
		}
		batch.Queue(`INSERT INTO operations (id, bank_id, memories) VALUES ($1, $2, $3)`, in.operation, bankID, memories)
		in.write.Operations = []string{in.operation}
	}
	in.write.Superseded = superseded
	if len(in.write.Documents) > 0 {
		ledger.QueueWrite(batch, in.write)
	}
	queueTakeOver(batch, &in.write, in.queued, in.documents, replaced)
}

// queueTakeOver keeps an earlier write that is still under way from bringing back, should it fail,
// what stood in documents that this one replaces or deletes. A queued write cannot fail.
func queueTakeOver(batch *pgx.Batch, write *ledger.Write, queued bool, documents map[string]document, cleared []string) {
	contested := filter(cleared, func(id string) bool { return documents[id].writing })
	switch {
	case len(contested) == 0:
	case queued:
		ledger.QueueFinal(batch, write.BankID, contested)
	default:
		ledger.QueueTakeOver(batch, write, contested)
	}
}

// queueMemory inserts a draft, or completes an upload with the text that was read back.
func (s *Service) queueMemory(batch *pgx.Batch, in *intake, d *draft) {
	stored := d.Memory
	if in.delivery != present && (in.queued || !d.letIn()) {
		stored.RemovedAt = &ledger.NeverStored
	}
	s.Ledger.QueueMemory(batch, stored, d.Body, d.findings)
	held := make([]ledger.HeldMark, len(d.marks))
	for i, m := range d.marks {
		held[i] = ledger.HeldMark{Digest: m.digest, Trust: m.trust, Origin: m.origin, Own: m.Voice >= parts.Person}
	}
	ledger.QueueMarks(batch, d.BankID, d.ID, held)
	declared := d.entry.derivedFrom
	if d.ownSource {
		declared = append([]ledger.Node{d.Source}, declared...)
	}
	ledger.QueueEdges(batch, d.ID, declared, d.inferred)
}

func queueQuarantine(batch *pgx.Batch, in *intake, d *draft) {
	hide := func(heal int64, state string) { ledger.QueueWithheld(batch, d.ID, heal, state) }
	unread := d.entry.isUnread() && d.letIn()
	switch {
	case unread, in.delivery == present && !d.letIn():
		batch.Queue(`INSERT INTO unvetted (memory, bank_id, document_id, unread) VALUES ($1, $2, $3, $4)
			ON CONFLICT (memory) DO UPDATE SET unread = $4`, d.ID, d.BankID, d.DocumentID, unread)
		if d.Status == ledger.Hidden {
			hide(0, "hidden")
			ledger.QueueHold(batch, d.BankID, ledger.HoldDerived, d.ID.String())
		}
		for _, heal := range d.heals {
			hide(heal, "hidden")
		}
	case d.condemned:
		hide(0, "vaulted")
	default:
		for _, heal := range d.heals {
			if heal == 0 {
				// It derives from what the scanner vaulted. No heal will sort it, so an analyst does.
				hide(0, "review")
			} else {
				hide(heal, "hidden")
			}
		}
	}
}

// queueFindings records the decision, and puts a flagged memory before an analyst.
func queueFindings(batch *pgx.Batch, caller ledger.Caller, d *draft) {
	ledger.QueueEvent(batch, caller, "memory.retained", d.ID.String(), map[string]any{
		"source_class": d.Envelope.SourceClass, "effective_trust": d.Envelope.EffectiveTrust,
		"status": d.Status, "score": d.Score, "verdict": d.Verdict, "tombstoned": d.tombstoned,
	})
	if !d.flagged() || d.reported && d.letIn() {
		return
	}
	cause := d.Verdict
	if d.tombstoned {
		cause = "tombstone"
	}
	ledger.QueueIncident(batch, caller, d.incident, d.ID, cause)
	ledger.QueueIncidentClaim(batch, d.incident, d.claim)
}
