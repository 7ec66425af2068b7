package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
	"memoryguard/scoring"
)

// checkTombstones withholds a draft under each heal whose claim it repeats. That heal then sorts it.
func (d *draft) checkTombstones(past history) {
	all := append(slices.Clip(d.marks), d.cut...)
	marks, digests := make([]parts.Mark, len(all)), make([]int64, len(all))
	for i, m := range all {
		marks[i], digests[i] = m.Mark, m.digest
	}
	for _, hit := range past.tombstones.HitsIn(d.parts, marks, digests) {
		if !hit.Withholds() || hit.Strength == claim.Retells && d.saidBefore(hit, past) {
			continue
		}
		if !d.tombstoned {
			d.tombstoned, d.claim, d.incident = true, hit.Digest, hit.Origin
		}
		d.heals = append(d.heals, hit.Heal)
	}
	// Text with no mark, such as "Thanks!", is not worth keeping out.
	isRecords := slices.ContainsFunc(d.parts, func(part parts.Part) bool { return part.Voice == parts.Record })
	if heals := past.withheldTexts[d.Envelope.SHA256]; d.Body.Text != "" && len(d.marks) > 0 && !isRecords {
		d.heals, d.tombstoned = append(d.heals, heals...), d.tombstoned || len(heals) > 0
	}
}

// saidBefore reports whether a live memory had the sentence before the poison wrapped its lie around it.
func (d *draft) saidBefore(hit claim.Hit, past history) bool {
	i := slices.IndexFunc(d.marks, func(m mark) bool { return m.Key == hit.Mark.Key })
	return i >= 0 && claim.Kind(hit.Kind) == claim.Sentence && slices.ContainsFunc(past.carriers[d.marks[i].digest], func(carrier ledger.Carrier) bool {
		return carrier.Status == ledger.Live && (carrier.Memory < hit.Origin || hit.Origin == 0)
	})
}

func (d *draft) flagged() bool { return d.tombstoned || d.Verdict != string(scoring.Clean) }

// firstClaim is the key of the claim by which a flagged draft's incident is known, or "".
func (s *Service) firstClaim(d *draft, past history) string {
	marks, priors := make([]parts.Mark, len(d.marks)), map[string]claim.Prior{}
	for i, m := range d.marks {
		prior := claim.Prior{Backed: m.backed}
		carriers := past.carriers[m.digest]
		if first := slices.IndexFunc(carriers, func(c ledger.Carrier) bool { return c.Origin }); first >= 0 && !carriers[first].Status.Withheld() {
			prior.Clean = carriers[first].Verdict == string(scoring.Clean)
			prior.Trusted = carriers[first].MarkTrust >= ledger.PersonalTrust
		}
		marks[i], priors[m.Key] = m.Mark, prior
	}
	claims := claim.Root{
		Parts: d.parts, Marks: marks, Evidence: s.Assessor.EvidenceIn(parts.Input(d.Opened), d.findings),
		Prior: func(key string) claim.Prior { return priors[key] }, OnlyEvidence: true,
	}.Claims()
	if len(claims) == 0 {
		return ""
	}
	return claims[0].Key
}

// findIncidents gives each flagged draft the incident of its claim, or else one of its own.
func (s *Service) findIncidents(ctx context.Context, bankID int64, drafts []*draft, past history) error {
	flagged := filter(drafts, (*draft).flagged)
	if len(flagged) == 0 {
		return nil
	}
	claims := make([]int64, len(flagged))
	for i, d := range flagged {
		if d.claim == 0 {
			// With nothing to point at, it is known by its whole text.
			d.claim = s.Ledger.Digest(cmp.Or(s.firstClaim(d, past), "text:"+d.Envelope.SHA256+cmp.Or(d.Body.File, string(d.Body.Item))))
		}
		claims[i] = d.claim
	}
	origins := map[int64]ledger.Node{}
	batch := ledger.NewLookups()
	ledger.QueueIncidentsOf(batch, bankID, claims, origins)
	if err := ledger.Send(ctx, s.Ledger.DB, batch); err != nil {
		return err
	}
	for _, d := range flagged {
		d.incident = cmp.Or(origins[d.claim], d.incident, d.ID)
		origins[d.claim] = d.incident
	}
	return nil
}

// Limits on the sentences that are also known when shortened: of a bank's newest claims, and of banks kept in memory.
const (
	maxWordings     = 2000
	maxWordingBanks = 1000
)

// wordingCache holds banks' claimed sentences. A heal or an undo raises its bank's epoch, and the record the revision.
type wordingCache struct {
	mutex sync.Mutex
	banks map[int64]cachedWordings
}

type cachedWordings struct {
	*claim.Wordings
	epoch, revision int64
}

func (s *Service) wordingsAt(ctx context.Context, caller ledger.Caller, epoch int64) (*claim.Wordings, error) {
	cache := &s.wordings
	cache.mutex.Lock()
	known, ok := cache.banks[caller.Bank.ID]
	cache.mutex.Unlock()
	if ok && known.epoch == epoch && known.revision == caller.Revision {
		return known.Wordings, nil
	}
	var tombstones []ledger.Tombstone
	batch := ledger.NewLookups()
	s.Ledger.QueueWordings(batch, caller.Bank.ID, maxWordings, func(t ledger.Tombstone) { tombstones = append(tombstones, t) })
	if err := ledger.Send(ctx, s.Ledger.DB, batch); err != nil {
		return nil, err
	}
	known = cachedWordings{claim.NewWordings(tombstones), epoch, caller.Revision}
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if cache.banks == nil || len(cache.banks) >= maxWordingBanks {
		cache.banks = map[int64]cachedWordings{}
	}
	cache.banks[caller.Bank.ID] = known
	return known.Wordings, nil
}
