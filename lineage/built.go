package lineage

import "context"

// Built reports whether FalkorDB holds this ledger's graph, apart from what waits in the outbox.
func (l *Lineage) Built(ctx context.Context) (bool, error) {
	if !l.HasGraph() {
		return false, errNoGraph
	}
	before, err := l.position(ctx)
	if err != nil {
		return false, err
	}
	at, err := l.graph.mark(ctx)
	if err != nil {
		return false, err
	}
	// The projection may have moved on meanwhile.
	after, err := l.position(ctx)
	before.offered = after.offered
	return before.accepts(at) && at.Built, err
}
