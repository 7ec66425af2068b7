// Package lineage answers "what did this node lead to?". It projects the ledger's
// edges into FalkorDB and walks them there, or in the ledger when the graph cannot
// be shown to be complete.
package lineage

import (
	"context"
	"errors"
	"log/slog"

	"memoryguard/internal/ledger"
)

// The engines that walk a radius.
const (
	engineFalkorDB = "falkordb"
	engineLedger   = "ledger"
)

// errNoGraph is the error of whatever needs FalkorDB when its URL is "none".
var errNoGraph = errors.New("FalkorDB is not configured")

// Lineage is safe for concurrent use, on any number of replicas.
type Lineage struct {
	ledger *ledger.Ledger
	log    *slog.Logger
	// graph has no client if there is no FalkorDB.
	graph graph
	// tables describe each kind of node.
	tables map[ledger.Kind]string
}

// New connects lazily: FalkorDB need not be up. The URL "none" runs without it.
func New(books *ledger.Ledger, url string, log *slog.Logger) (lineage *Lineage, err error) {
	lineage = &Lineage{ledger: books, log: log, graph: graph{name: "memoryguard-" + books.ID}, tables: coreTables()}
	if url != "none" {
		lineage.graph.client, err = connect(url)
	}
	return lineage, err
}

// HasGraph reports whether a FalkorDB is configured.
func (l *Lineage) HasGraph() bool { return l.graph.client != nil }

// Ping fails unless FalkorDB answers a graph query.
func (l *Lineage) Ping(ctx context.Context) error {
	if !l.HasGraph() {
		return errNoGraph
	}
	_, err := l.graph.mark(ctx)
	return err
}

// Close disconnects from FalkorDB.
func (l *Lineage) Close() {
	if l.HasGraph() {
		_ = l.graph.client.Close()
	}
}
