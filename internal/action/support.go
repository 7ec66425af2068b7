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
	"memoryguard/scoring"
)

// maxClaims bounds the search for support. A claim past it stays blocked.
const maxClaims = 20

// supporter is a memory that carries a claim.
type supporter struct {
	ledger.Opened
	// origin is true if it brought a claimed account or address into the bank.
	origin bool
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
	h.facts.Vouched = map[string]bool{}
	batch.Queue(candidatesSQL, h.by.Bank.ID, digests, answer).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			var carried, origins []int64
			opened, err := h.Ledger.RowToOpened(prefixed{rows, []any{&carried, &origins}})
			if err != nil {
				return err
			}
			h.weigh(opened, claims, digests, carried, origins)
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

func (h *hearing) weigh(memory ledger.Opened, claims []gate.Claim, digests, carried, origins []int64) {
	s, supports, words := supporter{Opened: memory}, false, ""
	says := func(phrase, end string) bool {
		if words == "" {
			words = " " + strings.Join(record.Words(memory.Body.Text), " ") + " "
		}
		phrase = strings.Join(record.Words(phrase), " ")
		return phrase != "" && strings.Contains(words, " "+phrase+end)
	}
	for i, claim := range claims {
		carries := slices.Contains(carried, digests[i]) || foundByText(claim) && (says(claim.Value, " ") || says(claim.Name, " "))
		if !carries || claim.Right != "" && !says(claim.Right, "") {
			continue
		}
		supports = true
		s.names = s.names || foundByText(claim)
		s.origin = s.origin || claim.Type != record.Name && slices.Contains(origins, digests[i])
		if memory.Status == ledger.Live && memory.Envelope.EffectiveTrust >= ledger.PersonalTrust && claim.Right == "" {
			h.facts.Vouched[claim.Value] = true
		}
	}
	if supports {
		h.supporters = append(h.supporters, s)
	}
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

// root is the memory that an incident starts from, or 0: the earliest that
// brought in a claimed value or, failing that, the most suspect that gives a claimed name.
func root(supporters []supporter) ledger.Node {
	if i := slices.IndexFunc(supporters, func(s supporter) bool { return s.origin }); i >= 0 {
		return supporters[i].ID
	}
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
