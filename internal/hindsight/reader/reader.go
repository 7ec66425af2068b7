// Package reader answers recalls and reflections: it asks Hindsight, traces each
// result to its documents, and serves only what the ledger's view allows.
package reader

import (
	"slices"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/memory"
)

// Reader is safe for concurrent use.
type Reader struct{ Memories *memory.Service }

// Stamp notes that visible documents are served, and sets the guard's keys in
// object[field] from the least trusted of their memories.
func Stamp(view *memory.View, object jsondoc.Object, field string, documents ...string) {
	weakest := view.Serve(documents)
	object[field] = hindsight.Stamped(jsondoc.Child(object, field), weakest.Envelope.Stamp(weakest.ID.String()))
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(append([]T{}, all...), func(one T) bool { return !keep(one) })
}
