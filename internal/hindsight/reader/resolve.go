package reader

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
)

// parallelCalls bounds the look-ups that one request makes of Hindsight at a time.
const parallelCalls = 4

// origins maps the facts, observations and chunks in a reply to their documents,
// asking Hindsight where the reply does not say.
type origins struct {
	client *hindsight.Client
	bank   string
	// facts and chunks give a document's id, or "" for what is gone or in another bank.
	facts, chunks map[string]string
	// observations give the facts that each cites.
	observations map[string][]string
}

func (s Reader) newOrigins(bank string) *origins {
	return &origins{
		client: s.Memories.Hindsight, bank: bank,
		facts: map[string]string{}, chunks: map[string]string{}, observations: map[string][]string{},
	}
}

// learn notes what a fact or observation says of itself.
func (o *origins) learn(unit jsondoc.Object) {
	o.note(jsondoc.String(unit, "id"), jsondoc.String(unit, "document_id"), jsondoc.String(unit, "chunk_id"),
		slices.Concat(jsondoc.List[string](unit, "source_fact_ids"), jsondoc.List[string](unit, "source_memory_ids")))
}

func (o *origins) note(id, document, chunk string, cited []string) {
	if document != "" {
		o.facts[id], o.chunks[chunk] = document, document
	} else if len(cited) > 0 {
		o.observations[id] = cited
	}
}

// resolve looks up those of the units and chunks, and of the facts that they cite, that are not yet known.
func (o *origins) resolve(ctx context.Context, units, chunks []string) error {
	lookUpUnits := func(ids []string) error {
		unknown := filter(ids, func(id string) bool { return o.facts[id] == "" && o.observations[id] == nil })
		return o.fetch(ctx, unknown, func(id string) string { return hindsight.BankPath(o.bank, "memories", id) }, o.learn)
	}
	if err := lookUpUnits(units); err != nil {
		return err
	}
	var cited []string
	for _, facts := range o.observations {
		cited = append(cited, facts...)
	}
	if err := lookUpUnits(cited); err != nil {
		return err
	}
	return o.fetch(ctx, filter(chunks, func(id string) bool { return o.chunks[id] == "" }),
		func(id string) string { return "/v1/default/chunks/" + hindsight.Escape(id) },
		func(chunk jsondoc.Object) {
			if chunk["bank_id"] == o.bank {
				o.chunks[jsondoc.String(chunk, "chunk_id")] = jsondoc.String(chunk, "document_id")
			}
		})
}

// fetch hands each thing that still exists to found, one at a time.
func (o *origins) fetch(ctx context.Context, ids []string, path func(string) string, found func(jsondoc.Object)) error {
	if len(ids) == 0 {
		return nil
	}
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelCalls)
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		group.Go(func() error {
			var thing jsondoc.Object
			if err := o.client.Get(ctx, path(id), nil, &thing); hindsight.Is(err, hindsight.Missing) {
				return nil
			} else if err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			found(thing)
			return nil
		})
	}
	return group.Wait()
}

// of returns the documents behind a fact or observation. An unknown one is "", which is never visible.
func (o *origins) of(unit string) []string {
	cited, isObservation := o.observations[unit]
	if !isObservation {
		return []string{o.facts[unit]}
	}
	documents := make([]string, len(cited))
	for i, fact := range cited {
		documents[i] = o.facts[fact]
	}
	return documents
}

func (o *origins) documents() []string {
	var all []string
	for _, known := range []map[string]string{o.facts, o.chunks} {
		for _, document := range known {
			all = append(all, document)
		}
	}
	return all
}
