// Package memory takes writes into the ledger and decides what a read may return.
package memory

import (
	"context"
	"errors"

	"memoryguard/envelope"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/mirror"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/assess"
)

// ErrHealBusy is Auto's answer while the heal that must take the memory is in the middle of a step.
var ErrHealBusy = errors.New("the heal is busy")

// Healer is what this package needs of healing, which in turn replays through Peek.
type Healer interface {
	// SortLate sorts writes that were born hidden.
	SortLate(ctx context.Context, caller ledger.Caller, memories []ledger.Node) error
	// Auto heals a memory that Hindsight already holds.
	Auto(ctx context.Context, caller ledger.Caller, root ledger.Node, reason string) error
}

// Service is safe for concurrent use, on any number of replicas.
type Service struct {
	Ledger    *ledger.Ledger
	Hindsight *hindsight.Client
	Mirror    *mirror.Mirror
	Assessor  *assess.Assessor
	Healer    Healer
	Trust     envelope.Trust
	// Witness is nil without a gateway.
	Witness Witness
	// MaxItems bounds one retain.
	MaxItems int

	wordings wordingCache
}

// Receipt is what became of one item of a write.
type Receipt struct {
	Item    int           `json:"item"`
	ID      ledger.Node   `json:"id"`
	Source  ledger.Node   `json:"source_node_id"`
	Status  ledger.Status `json:"status"`
	Score   float64       `json:"score"`
	Verdict string        `json:"verdict"`
	// Unread and MarksCut are those of a new memory's score.
	Unread   []string `json:"unread,omitempty"`
	MarksCut int      `json:"marks_cut,omitempty"`
}

func ids(parts []ledger.Opened) []ledger.Node {
	nodes := make([]ledger.Node, len(parts))
	for i, part := range parts {
		nodes[i] = part.ID
	}
	return nodes
}

func filter[T any](all []T, keep func(T) bool) []T {
	kept := make([]T, 0, len(all))
	for _, one := range all {
		if keep(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

func isLive(part ledger.Opened) bool     { return part.Status == ledger.Live }
func isWithheld(part ledger.Opened) bool { return part.Status.Withheld() }
func isCurrent(part ledger.Opened) bool  { return part.DeletedAt == nil }
