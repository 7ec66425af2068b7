package reader

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
	"memoryguard/internal/text/sensitive"
)

// recalled is a reply to a recall, less what may not be served.
type recalled struct {
	results []result
	rest    jsondoc.Object
	view    *memory.View
	// size is that of Hindsight's reply.
	size int
}

// Recall returns Hindsight's reply less what may not be served, and the answer that it records.
func (s Reader) Recall(ctx context.Context, caller ledger.Caller, request jsondoc.Object) ([]byte, ledger.Node, error) {
	asked := jsondoc.Encode(request)
	reply, err := s.recall(ctx, caller, request, func(view *memory.View) error {
		return s.Memories.Record(ctx, caller, view, ledger.Answer{Route: "recall", Request: asked})
	})
	if err != nil {
		return nil, 0, err
	}
	answer := reply.view.AnswerID()
	out := append(make([]byte, 0, reply.size+128*len(reply.results)), `{"results":[`...)
	for i := range reply.results {
		if i > 0 {
			out = append(out, ',')
		}
		out = reply.results[i].appendJSON(out, answer)
	}
	out = append(out, ']')
	if len(reply.rest) > 0 {
		out = append(out, ',')
	}
	return append(out, jsondoc.Encode(reply.rest)[1:]...), answer, nil
}

// Peek recalls again what a stored recall or reflect asked, and records nothing.
func (s Reader) Peek(ctx context.Context, caller ledger.Caller, asked json.RawMessage) ([]memory.Recalled, error) {
	request, err := jsondoc.Decode[jsondoc.Object](asked)
	if err != nil {
		return nil, err
	}
	reply, err := s.recall(ctx, caller, request, func(*memory.View) error { return nil })
	if err != nil {
		return nil, err
	}
	var found []memory.Recalled
	for _, r := range reply.results {
		result, err := jsondoc.Decode[jsondoc.Object](r.appendJSON(nil, 0))
		if err != nil {
			return nil, err
		}
		if caller.Bank.MaskSecrets {
			jsondoc.Rewrite(result, sensitive.MaskSecrets)
		}
		found = append(found, memory.Recalled{MemoryID: r.memory.ID, Text: jsondoc.String(result, "text"), Result: jsondoc.Encode(result)})
	}
	return found, nil
}

func (s Reader) recall(ctx context.Context, caller ledger.Caller, request jsondoc.Object, commit func(*memory.View) error) (reply recalled, err error) {
	// An observation names its facts only when they are asked for.
	wantsSources := force(request, "source_facts", jsondoc.Object{"max_tokens": -1})
	raw, err := s.Memories.Hindsight.Do(ctx, hindsight.Request{
		Method: http.MethodPost, Path: hindsight.BankPath(caller.Bank.Name, "memories", "recall"), Body: jsondoc.Encode(request),
	})
	if err != nil {
		return reply, err
	}
	from, body := s.newOrigins(caller.Bank.Name), string(raw.Body)
	err = ledger.Retry(ctx, func() (err error) {
		reply.size = len(body)
		if reply.results, reply.rest, err = readRecall(body); err != nil {
			return err
		}
		for i := range reply.results {
			r := &reply.results[i]
			from.note(r.id, r.document, r.chunk, stringsIn(r.cited))
		}
		for _, fact := range members(reply.rest, "source_facts") {
			from.learn(fact)
		}
		if err := from.resolve(ctx, nil, slices.Collect(maps.Keys(jsondoc.Child(reply.rest, "chunks")))); err != nil {
			return err
		}
		if reply.view, err = s.Memories.View(ctx, caller, from.documents()...); err != nil {
			return err
		}
		reply.view.MinTrust = caller.Bank.MinTrust
		reply.results = filterRecall(reply.results, reply.rest, reply.view, from, wantsSources)
		return commit(reply.view)
	})
	return reply, err
}

// force sets a member of the request's include object unless the client did, and reports whether it did.
func force(request jsondoc.Object, name string, value jsondoc.Object) (asked bool) {
	if request["include"] == nil {
		request["include"] = jsondoc.Object{}
	}
	// Anything but an object is left for Hindsight to refuse.
	include := jsondoc.Child(request, "include")
	asked = include[name] != nil
	if !asked && include != nil {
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

func show(view *memory.View, object jsondoc.Object, document string) {
	if text := jsondoc.String(object, "text"); text != "" {
		object["text"] = view.Show(text, []string{document})
	}
}

// filterRecall returns the results that may be served, and takes what goes with the others out of the rest of the reply.
func filterRecall(results []result, reply jsondoc.Object, view *memory.View, from *origins, wantsSources bool) []result {
	served := results[:0]
	kept, cited, named := make(map[string]bool, len(results)), map[string]bool{}, map[string]bool{}
	for _, r := range results {
		documents := from.of(r.id)
		if !view.Visible(documents...) || (view.DerivedHeld() && r.kind == "observation") {
			continue
		}
		r.memory = view.Serve(documents)
		r.setText(view.Show(r.text, documents))
		if view.DerivedHeld() {
			r.keepOwnEntities()
		}
		for _, name := range stringsIn(r.entities) {
			named[name] = true
		}
		for _, fact := range from.observations[r.id] {
			cited[fact] = true
		}
		if !wantsSources {
			r.cited = gjson.Parse("null")
		}
		served, kept[r.id] = append(served, r), true
	}

	if !wantsSources {
		reply["source_facts"], reply["source_facts_truncated"] = nil, nil
	}
	maps.DeleteFunc(jsondoc.Child(reply, "source_facts"), func(id string, _ any) bool { return !cited[id] })
	for _, fact := range members(reply, "source_facts") {
		Stamp(view, fact, "metadata", jsondoc.String(fact, "document_id"))
		show(view, fact, jsondoc.String(fact, "document_id"))
	}
	maps.DeleteFunc(jsondoc.Child(reply, "chunks"), func(id string, value any) bool {
		if !view.Visible(from.chunks[id]) {
			return true
		}
		view.Serve([]string{from.chunks[id]})
		chunk, _ := value.(jsondoc.Object)
		show(view, chunk, from.chunks[id])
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
	return served
}
