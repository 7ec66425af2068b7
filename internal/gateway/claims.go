package gateway

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/sensitive"
	"memoryguard/scoring"
)

// claims are the lies that heals have named, as far as a prompt has them.
type claims struct {
	claim.Set
	digests func([]sensitive.Mark) []int64
	// searched are the messages that were looked through, and messages those of them that meet a tombstone.
	searched []searchedAt
	messages map[int64]bool
}

// cut takes out each sentence that makes a claim. Arguments are cut string by string, so that they stay JSON.
func (c claims) cut(value string, text protocol.Text) string {
	return eachSentence(value, text, func(bare []sensitive.Mark) bool {
		marks := make([]parts.Mark, len(bare))
		for i, mark := range bare {
			marks[i].Mark = mark
		}
		hits := c.Hits(marks, c.digests(bare))
		has := func(strength claim.Strength) bool {
			return slices.ContainsFunc(hits, func(hit claim.Hit) bool { return hit.Strength == strength })
		}
		// A person may name the value to warn of it, and an attacker may have copied their sentence.
		if text.Speaker == protocol.User || text.Speaker == protocol.System {
			return has(claim.Says) && has(claim.Carries)
		}
		return slices.ContainsFunc(hits, claim.Hit.Withholds)
	})
}

// eachSentence masks the sentences whose marks are to go.
func eachSentence(value string, text protocol.Text, goes func([]sensitive.Mark) bool) string {
	changed := false
	mask := func(value string) string {
		var edits []edit
		for _, span := range sensitive.Sentences(value) {
			marks := sensitive.Marks(value[span.Start:span.End])
			// A field by itself has no word before it to say that it is an account.
			if account, ok := sensitive.Canonical(sensitive.Account, value[span.Start:span.End]); ok {
				marks = append(marks, sensitive.Value{Kind: sensitive.Account, Canonical: account}.Mark())
			}
			if goes(marks) {
				edits, changed = append(edits, edit{span, withheldMask}), true
			}
		}
		return apply(value, edits)
	}
	if text.Speaker != protocol.Assistant || text.CallID == "" {
		return mask(value)
	}
	arguments, err := jsondoc.Decode[any]([]byte(value))
	if err != nil {
		return mask(value)
	}
	if arguments = jsondoc.Rewrite(arguments, mask); changed {
		return string(jsondoc.Encode(arguments))
	}
	return value
}

// queueClaims looks for claims in the messages that are not known to be free of them.
func (t *turn) queueClaims(batch *pgx.Batch) {
	set := claim.Set{Exact: map[int64][]ledger.Tombstone{}, Wordings: claim.NewWordings(nil)}
	t.claims = claims{Set: set, digests: t.Ledger.Digests, messages: map[int64]bool{}}
	holders := map[int64][]int64{}
	for _, m := range t.messages {
		at := searchedAt{t.by.Bank.ID, t.state.Epoch, t.by.Revision, m.digest}
		if t.unclaimed.has(at) {
			continue
		}
		t.claims.searched = append(t.claims.searched, at)
		for _, text := range m.Texts {
			eachSentence(text.Value, text, func(marks []sensitive.Mark) bool {
				for _, digest := range t.Ledger.Digests(marks) {
					holders[digest] = append(holders[digest], m.digest)
				}
				return false
			})
		}
	}
	t.Ledger.QueueTombstonesMet(batch, t.by.Bank.ID, slices.Collect(maps.Keys(holders)), func(met ledger.Tombstone) {
		set.Exact[met.Digest] = append(set.Exact[met.Digest], met)
		for _, holder := range holders[met.Digest] {
			t.claims.messages[holder] = true
		}
	})
}

// noteUnclaimed spares later turns the search, once the ledger has answered it.
func (t *turn) noteUnclaimed() {
	for _, at := range t.claims.searched {
		if !t.claims.messages[at.message] {
			t.unclaimed.add(at)
		}
	}
}

// queueIncident puts a flagged result before an analyst, in the incident of its claim if that has one.
func (t *turn) queueIncident(ctx context.Context, batch *pgx.Batch, r *result, backed []bool) error {
	if r.findings.Verdict == scoring.Clean {
		return nil
	}
	priors := map[string]claim.Prior{}
	for i, mark := range r.marks {
		priors[mark.Key] = claim.Prior{Backed: backed[i]}
	}
	root := claim.Root{
		Parts: r.parts, Marks: r.marks, Evidence: t.Assessor.EvidenceIn(parts.Input(r.Opened), r.findings),
		Prior: func(key string) claim.Prior { return priors[key] }, OnlyEvidence: true,
	}
	digest := t.Ledger.Digest("text:" + r.Envelope.SHA256)
	if made := root.Claims(); len(made) > 0 {
		digest = t.Ledger.Digest(made[0].Key)
	}
	lookup := ledger.NewLookups()
	ledger.QueueIncidentsOf(lookup, r.BankID, []int64{digest}, t.incidents)
	if err := ledger.Send(ctx, t.Ledger.DB, lookup); err != nil {
		return err
	}
	t.incidents[digest] = cmp.Or(t.incidents[digest], r.ID)
	ledger.QueueIncident(batch, t.by, t.incidents[digest], r.ID, r.Verdict)
	ledger.QueueIncidentClaim(batch, t.incidents[digest], digest)
	return nil
}

type searchedAt struct{ bank, epoch, revision, message int64 }

// unclaimed are the messages that were found free of claims. A new claim raises its bank's epoch,
// and the record, which can take one out of force, the revision.
type unclaimed struct {
	mutex    sync.Mutex
	messages map[searchedAt]bool
}

func (u *unclaimed) has(message searchedAt) bool {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return u.messages[message]
}

func (u *unclaimed) add(message searchedAt) {
	const limit = 200_000
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.messages == nil || len(u.messages) >= limit {
		u.messages = map[searchedAt]bool{}
	}
	u.messages[message] = true
}
