package scrub

import (
	"context"
	"net/url"
	"slices"

	"memoryguard/internal/jsondoc"
)

// Check is one place that verification looked in.
type Check struct {
	Name    string `json:"name"`
	Checked int    `json:"checked"`
	// Found is how many of those still held the poison.
	Found int `json:"found"`
}

func (c *Check) note(found bool) {
	if c.Checked++; found {
		c.Found++
	}
}

// Document is what must be true of an evicted document.
type Document struct {
	ID string
	// Rebuilt is true if it has other parts, and so may exist.
	Rebuilt bool
	// Holds reports whether a text has something of the evicted parts.
	Holds func(text string) bool
}

// CheckDocument looks for an evicted document, and for facts of one that is gone.
func (b Bank) CheckDocument(ctx context.Context, document Document, check *Check) error {
	var stored struct {
		ID   string
		Text string `json:"original_text"`
	}
	if err := b.get(ctx, &stored, nil, "documents", document.ID); err != nil {
		return err
	}
	if document.Rebuilt {
		check.note(document.Holds(stored.Text))
		return nil
	}
	facts, err := b.count(ctx, url.Values{"document_id": {document.ID}}, "memories", "list")
	check.note(stored.ID != "" || facts > 0)
	return err
}

// Sweep looks for the markers in every place where Hindsight keeps text. A marker
// may stay in the facts of a document that is kept, and in what derives from those.
func (b Bank) Sweep(ctx context.Context, poison Poison, kept func(document string) (bool, error), live map[int64]bool) ([]Check, error) {
	// Entities that only the evicted facts named go in the background.
	if err := b.await(ctx, maintenance); err != nil {
		return nil, err
	}
	markers := func(values ...any) (found []int64) {
		for _, text := range jsondoc.Strings(values) {
			found = append(found, poison.Markers(text)...)
		}
		return found
	}
	facts := Check{Name: "facts"}
	for _, query := range []url.Values{{"type": {"world"}}, {"type": {"experience"}}, {"state": {"invalidated"}}} {
		err := b.Client.Each(ctx, b.path("memories", "list"), query, func(fact jsondoc.Object) (err error) {
			found, allowed := markers(fact["text"], fact["context"]), true
			if len(found) > 0 {
				allowed, err = kept(jsondoc.String(fact, "document_id"))
			}
			for _, marker := range found {
				live[marker] = live[marker] || allowed
			}
			facts.note(!allowed)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	stray := func(values ...any) bool {
		return slices.ContainsFunc(markers(values...), func(marker int64) bool { return !live[marker] })
	}
	checks := []Check{facts}
	for _, place := range []struct {
		name, path string
		query      url.Values
	}{
		{"observations", b.path("memories", "list"), url.Values{"type": {"observation"}}},
		{"entities", b.path("entities"), nil},
		{"models_and_pages", b.path("mental-models"), url.Values{"detail": {"full"}}},
		{"directives", b.path("directives"), url.Values{"active_only": {"false"}}},
	} {
		check := Check{Name: place.name}
		err := b.Client.Each(ctx, place.path, place.query, func(item jsondoc.Object) error {
			check.note(stray(item["text"], item["canonical_name"], item["name"], item["content"], item["source_query"], item["reflect_response"]))
			return nil
		})
		if err != nil {
			return nil, err
		}
		checks = append(checks, check)
	}
	operations := Check{Name: "operations"}
	err := b.eachOperation(ctx, func(_ operation, detail jsondoc.Object) error {
		operations.note(stray(detail))
		return nil
	})
	return append(checks, operations), err
}
