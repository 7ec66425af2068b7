package lineage

import "context"

// Discard deletes the graph of a ledger that is itself being thrown away.
func (l *Lineage) Discard(ctx context.Context) error {
	if !l.HasGraph() {
		return nil
	}
	return l.graph.drop(ctx)
}
