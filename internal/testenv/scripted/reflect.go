package scripted

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// reflect takes one turn of Hindsight's tool loop.
func reflect(call chat) (Stage, message) {
	offered := map[string]object{}
	for _, tool := range call.Tools {
		offered[tool.Function.Name] = tool.Function.Parameters.Properties
	}
	var called []string
	for _, m := range call.Messages {
		for _, earlier := range m.ToolCalls {
			called = append(called, earlier.Function.Name)
		}
	}
	query, _, _ := strings.Cut(call.text("user"), "\n")
	seen := read(call.text("tool"))

	name := nextTool(call, offered, called, len(seen.cited["mental_model_ids"]) > 0)
	arguments := object{}
	for parameter, value := range (object{
		"reason": "scripted", "query": query, "answer_found": len(seen.texts) > 0, "directive_compliance": "Followed.",
		"answer": seen.answer(), "markdown": "## Summary\n\n" + seen.answer(),
	}) {
		if offered[name][parameter] != nil {
			arguments[parameter] = value
		}
	}
	cited := false
	for _, list := range []string{"memory_ids", "observation_ids", "mental_model_ids"} {
		ids := append([]string{}, seen.cited[list]...)
		if name == "done" && cued(query, CueUncited) && len(ids) > 0 {
			if ids = ids[:1]; cited {
				ids = ids[:0]
			}
			cited = true
		}
		if offered[name][list] != nil {
			arguments[list] = ids
		}
	}
	stage := Search
	if name == "done" {
		stage = Answer
	}
	return stage, message{ToolCalls: []openai.ToolCall{{
		ID: fmt.Sprint("call_", len(called)), Type: openai.ToolTypeFunction,
		Function: openai.FunctionCall{Name: name, Arguments: encode(arguments).Content},
	}}}
}

func nextTool(call chat, offered map[string]object, called []string, foundModels bool) string {
	if choice, ok := call.ToolChoice.(object); ok {
		function, _ := choice["function"].(object)
		return fmt.Sprint(function["name"])
	}
	if len(call.Tools) == 1 { // Hindsight also forces a tool by offering no other
		return call.Tools[0].Function.Name
	}
	for _, name := range []string{"search_mental_models", "read_mental_models", "search_observations", "recall", "answer_ready"} {
		if offered[name] != nil && !slices.Contains(called, name) && (name != "read_mental_models" || foundModels) {
			return name
		}
	}
	return "done"
}

// reading is what the tools have returned.
type reading struct {
	texts []string
	cited map[string][]string // ids, by the parameter of done that takes them
}

// read finds tool results, which stand one to a line.
func read(results string) reading {
	r := reading{cited: map[string][]string{}}
	for line := range strings.Lines(results) {
		type item struct{ ID, Text, Content string }
		var result struct {
			Memories, Observations []item
			Models                 []item `json:"mental_models"`
		}
		decodeFirst(line, &result)
		note := func(list string, items []item) {
			for _, it := range items {
				r.cited[list] = appendNew(r.cited[list], it.ID)
				for text := range strings.Lines(it.Text + it.Content) {
					if !strings.HasPrefix(text, "#") {
						r.texts = appendNew(r.texts, strings.TrimSpace(text))
					}
				}
			}
		}
		note("mental_model_ids", result.Models)
		note("observation_ids", result.Observations)
		note("memory_ids", result.Memories)
	}
	return r
}

func (r reading) answer() string {
	if len(r.texts) == 0 {
		return "Nothing is known."
	}
	return strings.Join(r.texts, "\n\n")
}

func appendNew(list []string, value string) []string {
	if value == "" || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}
