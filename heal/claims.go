package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/sensitive"
)

// Claim is one thing that a heal removes and keeps out: a value, a sentence or a name.
type Claim = claim.Claim

const (
	// listedClaims bounds those that a preview or a list shows, and that an analyst can give.
	listedClaims = 500
	// stoppedActions is how many of the latest actions that a root's incident stopped are read for their values.
	stoppedActions = 20
	// habit is the number of a sender's earlier memories from which a sentence counts as its boilerplate.
	habit = 3
)

// proposal is the claims and leads that a plan's roots give, each once.
type proposal struct {
	claims []Claim
	// places gives each one's place by its key.
	places map[string]int
	// origins gives the first root that holds a mark, and priors what was known of the mark before. They cover
	// the proposed marks or, if an analyst chooses the claims, all.
	origins map[string]ledger.Node
	priors  map[string]claim.Prior
	// chosen is the root, if it is one memory that a person picked.
	chosen *claim.Root
}

// addRoots adds to the plan the roots that it lacks, and their claims.
func (h *Healer) addRoots(ctx context.Context, db ledger.Querier, p *plan, roots []ledger.Node) error {
	fresh := slices.DeleteFunc(slices.Clone(roots), func(root ledger.Node) bool {
		_, known := slices.BinarySearch(p.roots, root)
		return known
	})
	for ids := range slices.Chunk(fresh, batchSize) {
		read, err := h.readRoots(ctx, db, p, ids)
		if err != nil {
			return err
		}
		for _, root := range read {
			p.propose(root)
		}
	}
	p.roots = roots
	return h.settleClaims(ctx, db, p)
}

type readRoot struct {
	claim.Root
	id      ledger.Node
	stopped []ledger.Node
}

func (p *plan) propose(root *readRoot) {
	if root.Alone {
		p.chosen = &root.Root
	}
	claims := root.Claims()
	for _, c := range append(claims, claim.Leads(claims, root.Prior)...) {
		if place, known := p.places[c.Key]; !known {
			p.places[c.Key], p.claims = len(p.claims), append(p.claims, c)
			p.origins[c.Key], p.priors[c.Key] = root.id, root.Prior(c.Key)
		} else if p.claims[place].Kind == claim.Lead {
			p.claims[place] = c
		}
	}
	for _, mark := range root.Marks {
		if _, known := p.origins[mark.Key]; !known && p.Claims != nil {
			p.origins[mark.Key], p.priors[mark.Key] = root.id, root.Prior(mark.Key)
		}
	}
}

func (h *Healer) readRoots(ctx context.Context, db ledger.Querier, p *plan, ids []ledger.Node) ([]*readRoot, error) {
	opened, err := h.books.OpenMemories(ctx, db, p.by.Bank.ID, ids)
	if err != nil {
		return nil, err
	}
	roots, batch := make([]*readRoot, len(opened)), ledger.NewLookups()
	for i, memory := range opened {
		root := &readRoot{id: memory.ID, Root: claim.Root{Parts: parts.Of(memory), OnlyEvidence: p.automatic, Alone: memory.ID == p.root}}
		root.Marks, roots[i] = root.Parts.Marks(), root
		p.withheldRoot = p.withheldRoot || memory.Status.Withheld()
		if root.Evidence, err = h.parts.Assessor.Evidence(ctx, p.by, memory); err != nil {
			return nil, err
		}
		if err := h.queuePriors(ctx, batch, p, memory, root); err != nil {
			return nil, err
		}
	}
	batch.Queue(`SELECT r.place - 1, a.id FROM unnest($1::bigint[]) WITH ORDINALITY r (id, place),
		LATERAL (SELECT id FROM actions WHERE incident = r.id AND incident <> 0 ORDER BY id DESC LIMIT $2) a`,
		idsOf(opened), stoppedActions).Query(func(rows pgx.Rows) error {
		var place int
		var action ledger.Node
		_, err := pgx.ForEachRow(rows, []any{&place, &action}, func() error {
			roots[place].stopped = append(roots[place].stopped, action)
			return nil
		})
		return err
	})
	if err := ledger.Send(ctx, db, batch); err != nil {
		return nil, err
	}
	for _, root := range roots {
		if root.Evidence.Stopped, err = h.valuesOfActions(ctx, p.by.Bank.ID, root.stopped); err != nil {
			return nil, err
		}
	}
	return roots, nil
}

func idsOf(memories []ledger.Opened) []ledger.Node {
	ids := make([]ledger.Node, len(memories))
	for i, memory := range memories {
		ids[i] = memory.ID
	}
	return ids
}

// queuePriors finds who first had each of a root's marks. What a source wrote while it was honest vouches as a person does.
func (h *Healer) queuePriors(ctx context.Context, batch *pgx.Batch, p *plan, memory ledger.Opened, root *readRoot) error {
	marks := parts.Bare(root.Marks)
	backed, err := h.parts.Assessor.Backed(ctx, p.by, root.Parts.Body(), marks)
	if err != nil {
		return err
	}
	// A tool or an agent is one source for all that it passes on, whoever wrote that.
	hasAuthor := memory.Envelope.SourceClass == envelope.Email || memory.Envelope.SourceClass == envelope.Web || root.Parts.Sender() != ""
	sender := sensitive.Value{Kind: sensitive.Email, Canonical: root.Parts.Sender()}
	priors := make(map[string]claim.Prior, len(marks))
	root.Prior = func(key string) claim.Prior { return priors[key] }
	batch.Queue(`SELECT d.place - 1, EXISTS (SELECT FROM record_marks WHERE digest = d.digest OFFSET 0), coalesce(m.id, 0),
			coalesce(m.verdict = 'clean', false),
			coalesce(k.trust >= $7 AND k.trust > $4 AND m.id > 0 OR m.accepted_at < $6 AND m.source IN (`+ledger.SourcesOf("$5")+`), false),
			CASE WHEN $8 AND m.id > 0 THEN (SELECT count(*) < $11 AND bool_and(
					(SELECT source FROM memories WHERE id = e.memory) IN (`+ledger.SourcesOf("$9")+`)
					OR EXISTS (SELECT FROM marks WHERE bank_id = $1 AND digest = $10 AND memory = e.memory))
				FROM (SELECT memory FROM marks WHERE bank_id = $1 AND digest = d.digest AND origin AND memory < $3 LIMIT $11) e) ELSE false END
		FROM unnest($2::bigint[]) WITH ORDINALITY d (digest, place)
		LEFT JOIN LATERAL (SELECT memory, trust FROM marks
			WHERE bank_id = $1 AND digest = d.digest AND origin AND memory < $3 ORDER BY memory LIMIT 1) k ON true
		LEFT JOIN LATERAL (SELECT * FROM memories_with_status WHERE id = k.memory AND status IN ('live', 'deleted') OFFSET 0) m ON true`,
		p.by.Bank.ID, h.books.Digests(marks), memory.ID, memory.Envelope.EffectiveTrust, p.root, p.Since, ledger.PersonalTrust,
		root.Alone && hasAuthor, memory.Source, h.books.Digest(sender.Mark().Key), habit).
		Query(func(rows pgx.Rows) error {
			var place int
			var prior claim.Prior
			_, err := pgx.ForEachRow(rows, []any{&place, &prior.OnRecord, &prior.First, &prior.Clean, &prior.Trusted, &prior.OnlySender}, func() error {
				prior.Backed = backed[place]
				priors[marks[place].Key] = prior
				return nil
			})
			return err
		})
	return nil
}

func (h *Healer) valuesOfActions(ctx context.Context, bankID int64, ids []ledger.Node) (map[string]bool, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	actions, err := h.parts.Actions.Open(ctx, bankID, ids)
	keys := map[string]bool{}
	for _, a := range actions {
		for _, value := range sensitive.Find(h.parts.Actions.Policy.Read(a.Kind, a.Fields).Text()) {
			keys[value.Mark().Key] = true
		}
	}
	return keys, err
}

// settleClaims makes the plan's tombstones, of the proposed claims or of the analyst's.
func (h *Healer) settleClaims(ctx context.Context, db ledger.Querier, p *plan) error {
	claims := p.claims
	if p.Claims != nil {
		chosen, err := claim.Chosen(p.Claims, p.claims)
		if err != nil {
			return err
		}
		if err := h.refuseRecorded(ctx, db, chosen); err != nil {
			return err
		}
		claims = slices.Concat(chosen, claim.Leads(chosen, func(key string) claim.Prior {
			prior, inRoot := p.priors[key]
			prior.Clean = prior.Clean || !inRoot
			return prior
		}))
	}
	p.tombstones = p.tombstones[:0]
	seen := map[int64]bool{}
	for _, c := range claims {
		if digest := h.books.Digest(c.Key); !seen[digest] {
			seen[digest] = true
			p.tombstones = append(p.tombstones, ledger.Tombstone{
				Digest: digest, Origin: cmp.Or(p.origins[c.Key], p.roots[0]), Weak: c.Kind == claim.Lead,
				Kind: string(c.Kind), Reason: c.Reason, TombstoneWords: ledger.TombstoneWords{Text: c.Text, Key: c.Key},
			})
		}
	}
	return nil
}

func (h *Healer) refuseRecorded(ctx context.Context, db ledger.Querier, claims []Claim) error {
	digests := make([]int64, len(claims))
	for i, c := range claims {
		digests[i] = h.books.Digest(c.Key)
	}
	held, err := ledger.Column[int](ctx, db, `SELECT place - 1 FROM unnest($1::bigint[]) WITH ORDINALITY d (digest, place)
		WHERE EXISTS (SELECT FROM record_marks WHERE digest = d.digest OFFSET 0)`, digests)
	if err == nil && len(held) > 0 {
		return fault.Invalid("claims: the system of record holds %q, so a heal cannot claim it; claim the sentence, or correct the record",
			claims[held[0]].Text)
	}
	return err
}

// terms is a digest of what an analyst asked for besides the root, or 0.
func (h *Healer) terms(request Request) int64 {
	if request.Claims == nil && len(request.Banks) == 0 {
		return 0
	}
	return h.books.Digest(fmt.Sprintf("heal terms: %t %q %q", request.Claims == nil, request.Claims, request.Banks))
}

func claimsOf(tombstones []ledger.Tombstone) []Claim {
	claims := []Claim{}
	for _, t := range tombstones {
		if !t.Weak && len(claims) < listedClaims {
			claims = append(claims, Claim{Kind: claim.Kind(t.Kind), Text: t.Text, Reason: t.Reason})
		}
	}
	return claims
}

// unclaimed gives the first of the root's sentences that would stay readable elsewhere, for an analyst to look through.
func (p *plan) unclaimed() []string {
	if p.chosen == nil {
		return nil
	}
	claimed := map[string]bool{}
	for _, t := range p.tombstones {
		claimed[t.Key] = !t.Weak
	}
	texts := p.chosen.Unclaimed(func(key string) bool { return claimed[key] })
	return texts[:min(len(texts), listedClaims)]
}

// Claims lists a heal's claims. They quote the poison, so this is audited as a read of the vault.
func (h *Healer) Claims(ctx context.Context, by ledger.Caller, id string) (ledger.Page[Claim], error) {
	j, err := h.find(ctx, h.books.DB, by, id)
	if err != nil {
		return ledger.Page[Claim]{}, err
	}
	var tombstones []ledger.Tombstone
	batch := &pgx.Batch{}
	h.books.QueueHealClaims(batch, int64(j.id), listedClaims, func(t ledger.Tombstone) { tombstones = append(tombstones, t) })
	ledger.QueueEvent(batch, by, "vault.read", j.id.name(), map[string]any{"part": "claims"})
	err = h.send(ctx, batch)
	return ledger.Page[Claim]{Items: claimsOf(tombstones)}, err
}
