package heal

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
)

// Request asks for a heal.
type Request struct {
	// Root is the id of a memory, of a source, or of an incident for its origin.
	Root   string `json:"root"`
	Reason string `json:"reason"`
	// Since spares what the source wrote before, by the ledger's clock.
	Since *time.Time `json:"since,omitempty"`
	// Claims, unless nil, take the place of those that the guard proposes.
	Claims []Claim `json:"claims,omitzero"`
	// Banks are patterns of other banks that the heal covers too, also those made later.
	Banks []string `json:"banks,omitempty"`
}

// plan is what containment needs, gathered before it takes the bank's lock.
type plan struct {
	job
	Request
	proposal
	roots      []ledger.Node
	tombstones []ledger.Tombstone
	automatic  bool
	// withheldRoot is true if a root is in quarantine already.
	withheldRoot bool
}

// Start contains the root's blast radius and returns the heal's id once that has
// committed. If the same heal is under way already, it returns that one's.
func (h *Healer) Start(ctx context.Context, by ledger.Caller, request Request) (string, error) {
	return h.start(ctx, by, request, false)
}

// Auto heals a stored memory that the scanner has condemned, unless it has been the root of a heal before.
// One that only repeats a claim is left to the heal of that claim.
func (h *Healer) Auto(ctx context.Context, by ledger.Caller, root ledger.Node, reason string) error {
	self, err := h.books.Self(ctx, by.Bank.ID)
	if err != nil {
		return err
	}
	if joined, err := h.rejoin(ctx, self, root); joined || err != nil || !self.Bank.Enforces() {
		return err
	}
	_, err = h.start(ctx, self, Request{Root: root.String(), Reason: reason}, true)
	return err
}

func (h *Healer) start(ctx context.Context, by ledger.Caller, request Request, automatic bool) (string, error) {
	p, err := h.plan(ctx, by, request, automatic, `nextval('heal_numbers')`)
	if err != nil {
		return "", err
	}
	// Usually the plan still holds under the lock, and one round trip contains it.
	batch := ledger.NewLookups()
	ledger.QueueLock(batch, by.Bank.ID)
	batch.Queue(`SELECT require_fresh(`+rootsOf+` = $6 AND `+sameHeal+` = 0)`,
		by.Bank.ID, p.root, p.Since, automatic, h.terms(request), p.roots)
	h.queueStart(batch, p)
	err = ledger.Send(ctx, h.books.DB, batch)
	if ledger.LostRace(err) {
		err = ledger.Retry(ctx, func() error {
			return h.books.Transact(ctx, func(tx pgx.Tx) error { return h.replanAndStart(ctx, tx, p) })
		})
	}
	if err == nil && len(p.Banks) > 0 {
		err = h.coverBanks(ctx, p.job)
	}
	h.wake()
	return p.id.name(), err
}

// replanAndStart holds the lock while it brings the plan up to date, so a source that keeps writing cannot
// put its heal off. If the same heal is there already, the plan takes that one's id instead.
func (h *Healer) replanAndStart(ctx context.Context, tx pgx.Tx, p *plan) error {
	var roots []ledger.Node
	var earlier healID
	batch := ledger.NewLookups()
	ledger.QueueLock(batch, p.by.Bank.ID)
	batch.Queue(`SELECT `+rootsOf+`, `+sameHeal, p.by.Bank.ID, p.root, p.Since, p.automatic, h.terms(p.Request)).
		QueryRow(func(row pgx.Row) error { return row.Scan(&roots, &earlier) })
	if err := ledger.Send(ctx, tx, batch); err != nil || earlier != 0 {
		p.id = cmp.Or(earlier, p.id)
		return err
	}
	if err := h.addRoots(ctx, tx, p, roots); err != nil {
		return err
	}
	batch = &pgx.Batch{}
	h.queueStart(batch, p)
	return ledger.Send(ctx, tx, batch)
}

func (h *Healer) queueStart(batch *pgx.Batch, p *plan) {
	if len(p.Banks) > 0 {
		ledger.QueueCoverLock(batch)
	}
	batch.Queue(`INSERT INTO heals (id, bank_id, root, since, reason, automatic, started_by, state, history, banks, terms)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9::jsonb || jsonb_build_object('state', $8::text, 'at', clock_timestamp()),
			coalesce($10::text[], '{}'), $11)`,
		p.id, p.by.Bank.ID, p.root, p.Since, h.books.Seal(p.Reason), p.automatic, p.by.Key.Person, sorting, []moment{{containing, p.by.Now}},
		p.Banks, h.terms(p.Request))
	h.queueContainment(batch, p)
	ledger.QueueHold(batch, p.by.Bank.ID, ledger.HoldDerived, p.id.name())
	p.queueEvent(batch, "started", map[string]any{
		"root": p.root, "since": p.Since, "automatic": p.automatic, "roots": len(p.roots), "claims_chosen": p.Claims != nil, "banks": p.Banks,
	})
}

// sameHeal selects the heal of root $2 since $3 on terms $5 that is under way or, if $4, any heal of that root; else 0.
const sameHeal = `(SELECT coalesce(max(id), 0) FROM (SELECT id FROM heals
	WHERE root = $2 AND ($4 OR ` + underWay + ` AND since IS NOT DISTINCT FROM $3 AND terms = $5) OFFSET 0) h)`

// rootsOf selects the memories that the root $2 stands for, in bank $1 and since $3.
var rootsOf = `array(
	SELECT m.id FROM (` + ledger.MemoriesOf("$2") + `) n (id), LATERAL (
		SELECT id FROM memories WHERE id = n.id AND bank_id = $1 AND accepted_at >= coalesce($3::timestamptz, '-infinity') OFFSET 0) m
	ORDER BY m.id)`

// originOf is the node that an incident of the caller's bank was traced to.
func (h *Healer) originOf(ctx context.Context, by ledger.Caller, incident string) (ledger.Node, error) {
	origin, err := ledger.ParseIncidentID(incident)
	if err != nil {
		return 0, err
	}
	var exists bool
	err = h.books.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM incidents WHERE origin = $1 AND bank_id = $2)`, origin, by.Bank.ID).Scan(&exists)
	if err == nil && !exists {
		return 0, fault.NotFound("there is no incident %q in this bank", incident)
	}
	return origin, err
}

func (h *Healer) plan(ctx context.Context, by ledger.Caller, request Request, automatic bool, number string) (*plan, error) {
	if err := checkBanks(by, request.Banks); err != nil {
		return nil, err
	}
	root, err := ledger.ParseNode(request.Root)
	if strings.HasPrefix(request.Root, "inc_") {
		root, err = h.originOf(ctx, by, request.Root)
	} else if err != nil {
		err = fault.NotFound("there is no node %q: a root is an id that starts with mem_, inc_ or src_, and a memory names its source's", request.Root)
	}
	if err != nil {
		return nil, err
	}
	if root.Kind() != ledger.MemoryNode && root.Kind() != ledger.SourceNode {
		return nil, fault.Invalid("the root of a heal is a memory or a source, and %s is neither", root)
	}
	p := &plan{job: job{by: by, root: root}, Request: request, automatic: automatic}
	p.proposal = proposal{places: map[string]int{}, origins: map[string]ledger.Node{}, priors: map[string]claim.Prior{}}
	var roots []ledger.Node
	var exists bool
	batch := ledger.NewLookups()
	batch.Queue(`SELECT `+number+`, `+rootsOf+`,
		EXISTS (SELECT FROM memories WHERE id = $2 AND bank_id = $1) OR EXISTS (SELECT FROM sources WHERE id = $2 AND bank_id = $1)`,
		by.Bank.ID, root, p.Since).QueryRow(func(row pgx.Row) error { return row.Scan(&p.id, &roots, &exists) })
	switch err := ledger.Send(ctx, h.books.DB, batch); {
	case err != nil:
		return nil, err
	case !exists:
		return nil, fault.NotFound("there is no %s %q", root.Kind(), root)
	case len(roots) == 0:
		return nil, fault.Invalid("%s has no memory that was accepted at or after the time given as since", root)
	}
	return p, h.addRoots(ctx, h.books.DB, p, roots)
}

func (h *Healer) queueContainment(batch *pgx.Batch, p *plan) {
	h.books.QueueTombstones(batch, p.by.Bank.ID, int64(p.id), p.tombstones)
	ledger.QueueContainment(batch, int64(p.id), p.root, p.roots)
}
