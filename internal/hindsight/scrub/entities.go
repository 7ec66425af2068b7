package scrub

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/memory/sorter"
	"memoryguard/internal/text/sensitive"
)

var errWitnessed = errors.New("a remaining fact spells the name")

// RepairEntities takes names that only the poison spelt off the facts that remain.
// Hindsight merges similar names under the first spelling, which outlives its document.
func (b Bank) RepairEntities(ctx context.Context, poison Poison) error {
	suspects := map[string]string{}
	err := b.Client.Each(ctx, b.path("entities"), nil, func(entity jsondoc.Object) error {
		if name := jsondoc.String(entity, "canonical_name"); poison.Mentions(name) || len(poison.Markers(name)) > 0 {
			suspects[jsondoc.String(entity, "id")] = name
		}
		return nil
	})
	for id, name := range suspects {
		if err == nil {
			err = b.repairEntity(ctx, id, name)
		}
	}
	return err
}

func (b Bank) repairEntity(ctx context.Context, id, name string) error {
	var facts []string
	err := b.Client.Each(ctx, b.path("memories", "list"), url.Values{"entity_id": {id}}, func(fact jsondoc.Object) error {
		if fact["fact_type"] == "observation" {
			return nil
		}
		if sorter.Holds(sensitive.Normalise(jsondoc.String(fact, "text")), name) {
			return errWitnessed
		}
		facts = append(facts, jsondoc.String(fact, "id"))
		return nil
	})
	for _, fact := range facts {
		if err == nil {
			err = b.respell(ctx, fact, name)
		}
	}
	if errors.Is(err, errWitnessed) {
		return nil
	}
	return err
}

// respell gives a fact its own spelling of a name, if it has one, in place of the poison's.
func (b Bank) respell(ctx context.Context, id, name string) error {
	var fact struct {
		Text     string
		Entities []string
	}
	if err := b.get(ctx, &fact, nil, "memories", id); err != nil {
		return err
	}
	names := slices.DeleteFunc(append([]string{}, fact.Entities...), func(other string) bool { return other == name })
	for _, mark := range sensitive.Marks(fact.Text) {
		own := fact.Text[mark.Start:mark.End]
		alike := slices.ContainsFunc(strings.Fields(own), func(word string) bool { return sorter.Holds(sensitive.Normalise(name), word) })
		if mark.Kind == sensitive.PhraseMark && alike && !slices.Contains(names, own) {
			names = append(names, own)
		}
	}
	err := b.Client.Call(ctx, http.MethodPatch, b.path("memories", id), nil, jsondoc.Object{"entities": names, "resolve_entities": false}, nil)
	if hindsight.Is(err, hindsight.Missing) {
		return nil
	}
	return err
}
