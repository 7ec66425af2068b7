package heal

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight/scrub"
	"memoryguard/internal/ledger"
)

// Request asks for a heal.
type Request struct {
	// Root is the id of a memory, of a source, or of an incident for its origin.
	Root   string `json:"root"`
	Reason string `json:"reason"`
	// Since spares what the source wrote before, by the ledger's clock.
	Since *time.Time `json:"since,omitempty"`
}

// plan is what containment needs, gathered before it takes the bank's lock.
type plan struct {
	job
	since      *time.Time
	roots      []ledger.Node
	tombstones tombstones
	reason     []byte // sealed
	automatic  bool
}

// Start contains the root's blast radius and returns the heal's id once that has
// committed. If the same heal is under way already, it returns that one's.
func (h *Healer) Start(ctx context.Context, by ledger.Caller, request Request) (string, error) {
	return h.start(ctx, by, request, false)
}

// Auto heals a stored memory that the scanner has condemned, unless it has been the root of a heal before.
func (h *Healer) Auto(ctx context.Context, by ledger.Caller, root ledger.Node, reason string) error {
	self, err := h.books.Self(ctx, by.Bank.ID)
	if err != nil || !self.Bank.Enforces() {
		return err
	}
	_, err = h.start(ctx, self, Request{Root: root.String(), Reason: reason}, true)
	return err
}

func (h *Healer) start(ctx context.Context, by ledger.Caller, request Request, automatic bool) (string, error) {
	p, err := h.plan(ctx, by, request, `nextval('heal_numbers')`)
	if err != nil {
		return "", err
	}
	p.reason, p.automatic = h.books.Seal(request.Reason), automatic
	// Usually the plan still holds under the lock, and one round trip contains it.
	batch := ledger.NewLookups()
	ledger.QueueLock(batch, by.Bank.ID)
	batch.Queue(`SELECT require_fresh(`+rootsOf+` = $5 AND `+sameHeal+` = 0)`, by.Bank.ID, p.root, p.since, automatic, p.roots)
	p.queueStart(batch)
	if err = ledger.Send(ctx, h.books.DB, batch); ledger.LostRace(err) {
		err = ledger.Retry(ctx, func() error {
			return h.books.Transact(ctx, func(tx pgx.Tx) error { return h.replanAndStart(ctx, tx, p) })
		})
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
	batch.Queue(`SELECT `+rootsOf+`, `+sameHeal, p.by.Bank.ID, p.root, p.since, p.automatic).
		QueryRow(func(row pgx.Row) error { return row.Scan(&roots, &earlier) })
	if err := ledger.Send(ctx, tx, batch); err != nil || earlier != 0 {
		p.id = cmp.Or(earlier, p.id)
		return err
	}
	if err := h.addRoots(ctx, tx, p, roots); err != nil {
		return err
	}
	batch = &pgx.Batch{}
	p.queueStart(batch)
	return ledger.Send(ctx, tx, batch)
}

func (p *plan) queueStart(batch *pgx.Batch) {
	batch.Queue(`INSERT INTO heals (id, bank_id, root, since, reason, automatic, started_by, state, history)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9::jsonb || jsonb_build_object('state', $8::text, 'at', clock_timestamp()))`,
		p.id, p.by.Bank.ID, p.root, p.since, p.reason, p.automatic, p.by.Key.Person, sorting, []moment{{containing, p.by.Now}})
	p.queueContainment(batch)
	ledger.QueueHold(batch, p.by.Bank.ID, ledger.HoldDerived, p.id.name())
	p.queueEvent(batch, "started", map[string]any{"root": p.root, "since": p.since, "automatic": p.automatic, "roots": len(p.roots)})
}

// sameHeal selects the heal of root $2 since $3 that is under way or, if $4, any heal of that root; else 0.
const sameHeal = `(SELECT coalesce(max(id), 0) FROM (SELECT id FROM heals
	WHERE root = $2 AND ($4 OR ` + underWay + ` AND since IS NOT DISTINCT FROM $3) OFFSET 0) h)`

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

func (h *Healer) plan(ctx context.Context, by ledger.Caller, request Request, number string) (*plan, error) {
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
	p := &plan{job: job{by: by, root: root}, since: request.Since}
	var roots []ledger.Node
	var exists bool
	batch := ledger.NewLookups()
	batch.Queue(`SELECT `+number+`, `+rootsOf+`,
		EXISTS (SELECT FROM memories WHERE id = $2 AND bank_id = $1) OR EXISTS (SELECT FROM sources WHERE id = $2 AND bank_id = $1)`,
		by.Bank.ID, root, p.since).QueryRow(func(row pgx.Row) error { return row.Scan(&p.id, &roots, &exists) })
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

func (p *plan) queueContainment(batch *pgx.Batch) {
	p.tombstones.queue(batch, p.job)
	ledger.QueueContainment(batch, int64(p.id), p.root, p.roots)
}

// Preview is what a heal would do.
type Preview struct {
	Root ledger.Node `json:"root"`
	findings
	Rebuild previewedRebuild `json:"rebuild"`
}

type previewedRebuild struct {
	// Cost is absent if Hindsight did not answer.
	Cost          *scrub.Cost `json:"cost,omitempty"`
	NeedsApproval bool        `json:"needs_approval"`
}

// previewSorts bounds the memories whose fate a preview works out.
const previewSorts = 2000

var errRolledBack = errors.New("rolled back")

// Preview contains and sorts in a transaction that it rolls back, so it cannot differ from the real thing.
// It asks the model afterwards.
func (h *Healer) Preview(ctx context.Context, by ledger.Caller, request Request) (Preview, error) {
	p, err := h.plan(ctx, by, request, `-nextval('node_numbers')`)
	if err != nil {
		return Preview{}, err
	}
	select {
	case h.previews <- struct{}{}:
		defer func() { <-h.previews }()
	case <-ctx.Done():
		return Preview{}, ctx.Err()
	}
	preview := Preview{Root: p.root}
	var left postponed
	err = h.books.Transact(ctx, func(tx pgx.Tx) error {
		batch := &pgx.Batch{}
		p.queueContainment(batch)
		if err := ledger.Send(ctx, tx, batch); err != nil {
			return err
		}
		if err := h.sortRadius(ctx, tx, p.job, previewSorts, left.settle); err != nil {
			return err
		}
		if preview.findings, err = h.findings(ctx, tx, p.job); err != nil {
			return err
		}
		return errRolledBack
	})
	if !errors.Is(err, errRolledBack) {
		return Preview{}, err
	}
	if err := h.foresee(ctx, &preview.findings, left); err != nil {
		return Preview{}, err
	}
	if cost, err := h.upstream(by).Cost(ctx); err == nil {
		preview.Rebuild = previewedRebuild{Cost: &cost, NeedsApproval: h.needsApproval(cost)}
	}
	return preview, nil
}
