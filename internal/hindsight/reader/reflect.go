package reader

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
)

// Reflect returns Hindsight's answer, whole or not at all, and records all that
// its model read, which can be more than it cites.
func (s Reader) Reflect(ctx context.Context, caller ledger.Caller, request jsondoc.Object) (jsondoc.Object, ledger.Node, error) {
	if view, err := s.Memories.View(ctx, caller); err != nil {
		return nil, 0, err
	} else if view.DerivedHeld() {
		return nil, 0, memory.ErrWithheld
	}
	question := maps.Clone(request)
	maps.DeleteFunc(question, func(field string, _ any) bool {
		return !slices.Contains([]string{"query", "budget", "tags", "tags_match", "tag_groups"}, field)
	})
	wantsFacts, wantsCalls := force(request, "facts", jsondoc.Object{}), force(request, "tool_calls", jsondoc.Object{})
	calls := jsondoc.Child(jsondoc.Child(request, "include"), "tool_calls")
	wantsOutput := calls["output"] != false
	if calls != nil {
		calls["output"] = true
	}
	raw, err := s.Memories.Hindsight.Do(ctx, hindsight.Request{
		Method: http.MethodPost, Path: hindsight.BankPath(caller.Bank.Name, "reflect"), Body: jsondoc.Encode(request),
	})
	if err != nil {
		return nil, 0, err
	}
	reply, err := jsondoc.Decode[jsondoc.Object](raw.Body)
	if err != nil {
		return nil, 0, err
	}
	from, err := s.readSet(ctx, caller.Bank.Name, reply)
	if err != nil {
		return nil, 0, err
	}
	var view *memory.View
	err = ledger.Retry(ctx, func() (err error) {
		documents := from.documents()
		if view, err = s.Memories.View(ctx, caller, documents...); err != nil {
			return err
		}
		if view.DerivedHeld() || (len(documents) > 0 && !view.Visible(documents...)) {
			return memory.ErrWithheld
		}
		view.Serve(documents)
		return s.Memories.Record(ctx, caller, view, ledger.Answer{Route: "reflect", Request: jsondoc.Encode(question), Text: jsondoc.String(reply, "text")})
	})
	if err != nil {
		return nil, 0, err
	}
	if text := jsondoc.String(reply, "text"); text != "" {
		reply["text"] = view.Warned(text, from.documents())
	}
	for _, fact := range jsondoc.List[jsondoc.Object](jsondoc.Child(reply, "based_on"), "memories") {
		if documents := from.of(jsondoc.String(fact, "id")); view.Visible(documents...) {
			Stamp(view, fact, "metadata", documents...)
		}
	}
	for _, call := range jsondoc.List[jsondoc.Object](jsondoc.Child(reply, "trace"), "tool_calls") {
		if !wantsOutput {
			call["output"] = nil
		}
	}
	if !wantsFacts {
		reply["based_on"] = nil
	}
	if !wantsCalls {
		reply["trace"] = nil
	}
	return reply, view.AnswerID(), nil
}

// readSet traces what the tools of a reflection returned, through mental models too.
func (s Reader) readSet(ctx context.Context, bank string, reply jsondoc.Object) (*origins, error) {
	from := s.newOrigins(bank)
	var units, chunks, models []string
	collect := func(output jsondoc.Object) {
		for list := range output {
			for _, thing := range jsondoc.List[jsondoc.Object](output, list) {
				switch list {
				case "mental_models", "mental-models":
					models = append(models, jsondoc.String(thing, "id"))
				case "results":
					units = append(units, jsondoc.String(thing, "memory_id"))
				case "memories", "observations", "world", "experience", "observation":
					from.learn(thing)
					units = append(units, jsondoc.String(thing, "id"))
				}
			}
		}
		units = slices.AppendSeq(units, maps.Keys(jsondoc.Child(output, "source_facts")))
		chunks = slices.AppendSeq(chunks, maps.Keys(jsondoc.Child(output, "chunks")))
	}
	collect(jsondoc.Child(reply, "based_on"))
	for _, call := range jsondoc.List[jsondoc.Object](jsondoc.Child(reply, "trace"), "tool_calls") {
		collect(jsondoc.Child(call, "output"))
	}
	// A model may have read other models.
	for seen := map[string]bool{"": true}; len(models) > 0; {
		next := filter(models, func(id string) bool { return !seen[id] })
		for _, id := range next {
			seen[id] = true
		}
		models = nil
		err := from.fetch(ctx, next, func(id string) string { return hindsight.BankPath(bank, "mental-models", id) },
			func(model jsondoc.Object) {
				collect(jsondoc.Child(jsondoc.Child(model, "reflect_response"), "based_on"))
			})
		if err != nil {
			return nil, err
		}
	}
	// The model chooses what to expand, and may name an id that is none.
	return from, from.resolve(ctx, filter(units, isUUID), chunks)
}

func isUUID(id string) bool { return uuid.Validate(id) == nil }
