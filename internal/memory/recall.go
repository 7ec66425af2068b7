package memory

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/protect"
)

// Recalled is one result of a recall.
type Recalled struct {
	MemoryID ledger.Node
	Text     string
	// Result is the result as an agent gets it.
	Result json.RawMessage
}

// Recall returns Hindsight's reply less what may not be served, and the answer that it records.
func (s *Service) Recall(ctx context.Context, caller ledger.Caller, request jsondoc.Object) (jsondoc.Object, ledger.Node, error) {
	asked := jsondoc.Encode(request)
	reply, view, err := s.recall(ctx, caller, request, func(view *View) error {
		return s.record(ctx, caller, view, ledger.Answer{Route: "recall", Request: asked})
	})
	if err != nil {
		return nil, 0, err
	}
	for _, result := range jsondoc.List[jsondoc.Object](reply, "results") {
		jsondoc.Child(result, "metadata")[envelope.MetadataPrefix+"answer_id"] = view.answerID().String()
	}
	return reply, view.answerID(), nil
}

// Peek recalls again what a stored recall or reflect asked, and records nothing.
func (s *Service) Peek(ctx context.Context, caller ledger.Caller, asked json.RawMessage) ([]Recalled, error) {
	request, err := jsondoc.Decode[jsondoc.Object](asked)
	if err != nil {
		return nil, err
	}
	reply, _, err := s.recall(ctx, caller, request, func(*View) error { return nil })
	if err != nil {
		return nil, err
	}
	var recalled []Recalled
	for _, result := range jsondoc.List[jsondoc.Object](reply, "results") {
		if caller.Bank.MaskSecrets {
			jsondoc.Rewrite(result, protect.MaskSecrets)
		}
		id, err := ledger.ParseNode(jsondoc.String(jsondoc.Child(result, "metadata"), envelope.MetadataPrefix+"memory_id"))
		if err != nil {
			return nil, err
		}
		recalled = append(recalled, Recalled{MemoryID: id, Text: jsondoc.String(result, "text"), Result: jsondoc.Encode(result)})
	}
	return recalled, nil
}

func (s *Service) recall(ctx context.Context, caller ledger.Caller, request jsondoc.Object, commit func(*View) error,
) (reply jsondoc.Object, view *View, err error) {
	// An observation names its facts only when they are asked for.
	wantsSources := force(request, "source_facts", jsondoc.Object{"max_tokens": -1})
	raw, err := s.Hindsight.Do(ctx, hindsight.Request{
		Method: http.MethodPost, Path: hindsight.BankPath(caller.Bank.Name, "memories", "recall"), Body: jsondoc.Encode(request),
	})
	if err != nil {
		return nil, nil, err
	}
	from := s.newOrigins(caller.Bank.Name)
	err = ledger.Retry(ctx, func() (err error) {
		if reply, err = jsondoc.Decode[jsondoc.Object](raw.Body); err != nil {
			return err
		}
		for _, unit := range slices.Concat(jsondoc.List[jsondoc.Object](reply, "results"), members(reply, "source_facts")) {
			from.learn(unit)
		}
		if err := from.resolve(ctx, nil, slices.Collect(maps.Keys(jsondoc.Child(reply, "chunks")))); err != nil {
			return err
		}
		if view, err = s.View(ctx, caller, from.documents()...); err != nil {
			return err
		}
		view.minTrust = caller.Bank.MinTrust
		filterRecall(reply, view, from, wantsSources)
		return commit(view)
	})
	return reply, view, err
}

// force sets a member of the request's include object unless the client did, and reports whether it did.
func force(request jsondoc.Object, name string, value jsondoc.Object) (asked bool) {
	if request["include"] == nil {
		request["include"] = jsondoc.Object{}
	}
	// Anything but an object is left for Hindsight to refuse.
	include := jsondoc.Child(request, "include")
	if asked = include[name] != nil; !asked && include != nil {
		include[name] = value
	}
	return asked
}

// members lists the values of a member that maps ids to objects.
func members(object jsondoc.Object, key string) []jsondoc.Object {
	var values []jsondoc.Object
	for _, value := range jsondoc.Child(object, key) {
		if member, ok := value.(jsondoc.Object); ok {
			values = append(values, member)
		}
	}
	return values
}

func filterRecall(reply jsondoc.Object, view *View, from *origins, wantsSources bool) {
	results := []any{}
	kept, cited, named := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, result := range jsondoc.List[jsondoc.Object](reply, "results") {
		id := jsondoc.String(result, "id")
		if !view.Visible(from.of(id)...) || (view.DerivedHeld() && result["type"] == "observation") {
			continue
		}
		view.Stamp(result, "metadata", from.of(id)...)
		if view.DerivedHeld() {
			keepOwnEntities(result)
		}
		for _, name := range jsondoc.List[string](result, "entities") {
			named[name] = true
		}
		for _, fact := range from.observations[id] {
			cited[fact] = true
		}
		if !wantsSources {
			result["source_fact_ids"] = nil
		}
		results, kept[id] = append(results, result), true
	}
	reply["results"] = results

	if !wantsSources {
		reply["source_facts"], reply["source_facts_truncated"] = nil, nil
	}
	maps.DeleteFunc(jsondoc.Child(reply, "source_facts"), func(id string, _ any) bool { return !cited[id] })
	for _, fact := range members(reply, "source_facts") {
		view.Stamp(fact, "metadata", jsondoc.String(fact, "document_id"))
	}
	maps.DeleteFunc(jsondoc.Child(reply, "chunks"), func(id string, _ any) bool {
		if !view.Visible(from.chunks[id]) {
			return true
		}
		view.Stamp(jsondoc.Object{}, "metadata", from.chunks[id])
		return false
	})
	maps.DeleteFunc(jsondoc.Child(reply, "entities"), func(name string, _ any) bool { return !named[name] })
	for _, entity := range members(reply, "entities") {
		if view.DerivedHeld() {
			entity["observations"] = []any{}
		}
	}
	// The rest of a trace quotes every candidate, with no way back to a document.
	if trace := jsondoc.Child(reply, "trace"); trace != nil {
		final := filter(jsondoc.List[jsondoc.Object](trace, "final_results"), func(result jsondoc.Object) bool {
			return kept[jsondoc.String(result, "id")] && !view.DerivedHeld()
		})
		reply["trace"] = jsondoc.Object{"query": trace["query"], "summary": trace["summary"], "final_results": final}
	}
}

// keepOwnEntities drops names that the fact's text lacks: Hindsight merges similar
// names, so a clean fact can carry a spelling from a withheld one.
func keepOwnEntities(fact jsondoc.Object) {
	text := strings.ToLower(jsondoc.String(fact, "text"))
	if names, ok := fact["entities"].([]any); ok {
		fact["entities"] = filter(names, func(name any) bool {
			spelling, _ := name.(string)
			return strings.Contains(text, strings.ToLower(spelling))
		})
	}
}
