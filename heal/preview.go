package heal

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight/scrub"
	"memoryguard/internal/ledger"
)

// Preview is what a heal would do.
type Preview struct {
	Root ledger.Node `json:"root"`
	// Claims are the first of those that the heal would remove. The count of tombstones has them all.
	Claims []Claim `json:"claims"`
	// Unclaimed are the other sentences of a root that is one memory.
	Unclaimed []string `json:"unclaimed,omitempty"`
	// AlsoIn are the other banks in the key's reach that serve a claim.
	AlsoIn []bankCarriers `json:"also_in"`
	// SuggestedBanks are patterns that would cover them.
	SuggestedBanks []string `json:"suggested_banks"`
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

// costPatience bounds the wait for Hindsight. Containment needs none of it, so neither does its preview.
const costPatience = 3 * time.Second

// isPreview is true of a heal that exists only in a transaction that is rolled back.
func (j job) isPreview() bool { return j.id < 0 }

var errRolledBack = errors.New("rolled back")

// Preview contains and sorts in a transaction that it rolls back, so it cannot differ from the real thing.
// It asks the model afterwards.
func (h *Healer) Preview(ctx context.Context, by ledger.Caller, request Request) (Preview, error) {
	p, err := h.plan(ctx, by, request, false, `-nextval('node_numbers')`)
	if err != nil {
		return Preview{}, err
	}
	select {
	case h.previews <- struct{}{}:
		defer func() { <-h.previews }()
	case <-ctx.Done():
		return Preview{}, ctx.Err()
	}
	preview := Preview{Root: p.root, Claims: claimsOf(p.tombstones), Unclaimed: p.unclaimed()}
	if preview.AlsoIn, err = h.alsoIn(ctx, p); err != nil {
		return Preview{}, err
	}
	preview.SuggestedBanks = suggestBanks(by.Key, by.Bank.Name, preview.AlsoIn)
	if p.withheldRoot {
		batch := &pgx.Batch{}
		ledger.QueueEvent(batch, by, "vault.read", p.root.String(), map[string]any{"part": "claims"})
		if err := h.send(ctx, batch); err != nil {
			return Preview{}, err
		}
	}
	var left postponed
	err = h.books.Transact(ctx, func(tx pgx.Tx) error {
		batch := &pgx.Batch{}
		h.queueContainment(batch, p)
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
	ctx, cancel := context.WithTimeout(ctx, costPatience)
	defer cancel()
	if cost, err := h.upstream(by).Cost(ctx); err == nil {
		preview.Rebuild = previewedRebuild{Cost: &cost, NeedsApproval: h.needsApproval(cost)}
	}
	return preview, nil
}
