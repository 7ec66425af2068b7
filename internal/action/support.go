package action

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/scoring"
)

// maxClaims bounds the search for support. A claim past it stays blocked.
const maxClaims = 20

// supporter is a memory that carries a claim.
type supporter struct {
	ledger.Opened
	// brought is the digest of a claimed account or address that it brought into the bank, or 0.
	brought int64
	// names is true if it gives a claimed name, which an innocent memory may too.
	names bool
}

// candidatesSQL finds, for each digest, the first memories that brought it in and
// the most trusted live ones that carry it; and all that answer $3 served.
var candidatesSQL = `
	SELECT c.digests, c.origins, ` + ledger.OpenedColumns + ` FROM (
		SELECT memory, array_agg(digest) AS digests, array_agg(digest) FILTER (WHERE origin) AS origins FROM (
			SELECT k.memory, d.digest, k.origin FROM unnest((SELECT $2::bigint[])) AS d (digest),
				LATERAL (` + ledger.CarrierSearch{First: 4, Trusted: 8}.SQL() + `) k
			UNION ALL
			SELECT part, 0, false FROM answers, unbundled(served) part WHERE id = $3 AND bank_id = $1) found
		GROUP BY memory) c,
	LATERAL (SELECT * FROM memories_with_status WHERE id = c.memory OFFSET 0) m ORDER BY m.id`

// findSupport finds the memories behind the decision's claims, and notes which claims a trusted one vouches for.
func (h *hearing) findSupport(ctx context.Context) error {
	claims := h.decision.Claims()
	claims = claims[:min(len(claims), maxClaims)]
	digests, answer := make([]int64, len(claims)), ledger.Node(0)
	for i, claim := range claims {
		digests[i] = h.Ledger.Digest(claim.Type.Mark(cmp.Or(claim.Name, claim.Value)))
		if foundByText(claim) {
			answer = h.answer
		}
	}
	batch := &pgx.Batch{}
	if h.decision.WantsDomains {
		h.Records.QueueDomainsNear(batch, h.decision.Claims(), &h.facts.Domains)
	}
	h.facts.Vouched, h.incidents = map[string]bool{}, map[int64]ledger.Node{}
	batch.Queue(`SELECT ` + ledger.KeptPlans)
	ledger.QueueIncidentsOf(batch, h.by.Bank.ID, digests, h.incidents)
	// doubted are the claims that a heal has named, or that a less trusted memory had first.
	doubted := map[int64]bool{}
	h.Ledger.QueueTombstonesMet(batch, h.by.Bank.ID, digests, func(t ledger.Tombstone) { doubted[t.Digest] = doubted[t.Digest] || !t.Weak })
	batch.Queue(candidatesSQL, h.by.Bank.ID, digests, answer).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			var carried, origins []int64
			opened, err := h.Ledger.RowToOpened(prefixed{rows, []any{&carried, &origins}})
			if err != nil {
				return err
			}
			h.weigh(opened, claims, digests, carried, origins, doubted)
		}
		return rows.Err()
	})
	return ledger.Send(ctx, h.Ledger.DB, batch)
}

// prefixed is a row with some columns before those that its reader knows.
type prefixed struct {
	pgx.CollectableRow
	first []any
}

func (p prefixed) Scan(rest ...any) error { return p.CollectableRow.Scan(append(p.first, rest...)...) }

// foundByText reports whether the ledger's marks may miss a claim, so that what the agent was served must be read.
func foundByText(claim gate.Claim) bool {
	return claim.Type == record.Name || claim.Type == record.Routing || claim.Type.Mark(claim.Value) == ""
}

// weigh takes the memories oldest first.
func (h *hearing) weigh(memory ledger.Opened, claims []gate.Claim, digests, carried, origins []int64, doubted map[int64]bool) {
	s, supports := supporter{Opened: memory}, false
	says := phrasesIn(memory.Body.Text)
	for i, claim := range claims {
		carries := slices.Contains(carried, digests[i]) || foundByText(claim) && (says(claim.Value, " ") || says(claim.Name, " "))
		if !carries || claim.Right != "" && !says(claim.Right, "") {
			continue
		}
		supports = true
		s.names = s.names || foundByText(claim)
		if s.brought == 0 && claim.Type != record.Name && slices.Contains(origins, digests[i]) {
			s.brought = digests[i]
		}
		switch {
		case doubted[digests[i]], claim.Right != "":
		case memory.Envelope.EffectiveTrust < ledger.PersonalTrust || !saidInPerson(memory, claim):
			doubted[digests[i]] = true
		case memory.Status == ledger.Live:
			h.facts.Vouched[claim.Value] = true
		}
	}
	if supports {
		h.supporters = append(h.supporters, s)
	}
}

// phrasesIn gives a test for whether the text has a phrase, followed by end.
func phrasesIn(text string) func(phrase, end string) bool {
	words := sync.OnceValue(func() string { return " " + strings.Join(record.Words(text), " ") + " " })
	return func(phrase, end string) bool {
		phrase = strings.Join(record.Words(phrase), " ")
		return phrase != "" && strings.Contains(words(), " "+phrase+end)
	}
}

// saidInPerson reports whether the first part of a memory to give a claim is a person's own turn or the record's text.
func saidInPerson(memory ledger.Opened, claim gate.Claim) bool {
	key := claim.Type.Mark(cmp.Or(claim.Name, claim.Value))
	for _, part := range parts.Of(memory) {
		says := phrasesIn(part.Text)
		if slices.ContainsFunc(part.Marks(), func(mark parts.Mark) bool { return mark.Key == key }) ||
			foundByText(claim) && (says(claim.Value, " ") || says(claim.Name, " ")) {
			return part.Voice >= parts.Person
		}
	}
	return false
}

// rescore scores the supporters against the record as it is now.
func (h *hearing) rescore(ctx context.Context) error {
	var memories []ledger.Opened
	var at []int
	for i, s := range h.supporters {
		// A purged or expired memory has no text, and keeps the score that it had.
		if (s.Body.Text != "" || s.Body.Item != nil) && !h.scored.has(h.by.Revision, s.ID) {
			memories, at = append(memories, s.Opened), append(at, i)
		}
	}
	if len(memories) == 0 {
		return nil
	}
	results, err := h.Rescore(ctx, h.by, memories)
	if err != nil {
		return err
	}
	for i, result := range results {
		h.supporters[at[i]].Score, h.supporters[at[i]].Verdict = result.Score, string(result.Verdict)
		h.scored.add(h.by.Revision, memories[i].ID)
	}
	return nil
}

// scored is the memories whose stored score is known to be that of the present
// revision, so that an agent which repeats a blocked action costs no more scoring.
type scored struct {
	mutex     sync.Mutex
	revisions map[ledger.Node]int64
}

func (s *scored) has(revision int64, memory ledger.Node) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at, ok := s.revisions[memory]
	return ok && at == revision
}

func (s *scored) add(revision int64, memory ledger.Node) {
	const limit = 10_000
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.revisions == nil || len(s.revisions) >= limit {
		s.revisions = map[ledger.Node]int64{}
	}
	s.revisions[memory] = revision
}

// incident is the origin of the incident that a block counts towards, or 0, and its claim if that is new to the bank.
// It is that of the first value that a memory brought in or, failing that, of the most suspect memory that gives a claimed name.
func (h *hearing) incident() (origin ledger.Node, newClaim int64) {
	i := slices.IndexFunc(h.supporters, func(s supporter) bool { return s.brought != 0 })
	if i < 0 {
		return mostSuspect(h.supporters), 0
	}
	if known := h.incidents[h.supporters[i].brought]; known != 0 {
		return known, 0
	}
	return h.supporters[i].ID, h.supporters[i].brought
}

func mostSuspect(supporters []supporter) ledger.Node {
	clean := func(s supporter) float64 {
		if s.Verdict == string(scoring.Clean) {
			return 1
		}
		return 0
	}
	suspects := slices.DeleteFunc(slices.Clone(supporters), func(s supporter) bool {
		return !s.names || clean(s) == 1 && s.Envelope.EffectiveTrust >= ledger.PersonalTrust
	})
	if len(suspects) == 0 {
		return 0
	}
	return slices.MinFunc(suspects, func(a, b supporter) int { return cmp.Or(cmp.Compare(clean(a), clean(b)), cmp.Compare(a.ID, b.ID)) }).ID
}
