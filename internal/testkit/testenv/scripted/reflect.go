package scripted

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// reflect takes one turn of Hindsight's tool loop. Tools come as a response schema: either the arguments of the one
// that must be called, or a choice named next_call.
func reflect(call chat) (Stage, string) {
	user := call.text("user")
	query, _, _ := strings.Cut(user, "\n")
	seen := read(user)

	format := gjson.ParseBytes(call.Format.JSONSchema)
	name, parameters := format.Get("name").Str, format.Get("schema.properties")
	free := parameters.Get("call").Exists()
	if free {
		choices := parameters.Get("call.anyOf")
		for _, name = range []string{"search_mental_models", "read_mental_models", "search_observations", "recall", "answer_ready", "done"} {
			parameters = choices.Get(`#(properties.name.enum.0=="` + name + `").properties.arguments.properties`)
			pointless := strings.Contains(user, "Result of `"+name+"`") || (name == "read_mental_models" && len(seen.cited["mental_model_ids"]) == 0)
			if parameters.Exists() && !pointless {
				break
			}
		}
	}

	known := object{
		"reason": "scripted", "query": query, "answer_found": len(seen.texts) > 0, "directive_compliance": "Followed.",
		"answer": seen.answer(), "markdown": "## Summary\n\n" + seen.answer(),
	}
	answering := parameters.Get("answer").Exists() || parameters.Get("markdown").Exists()
	for _, list := range []string{"memory_ids", "observation_ids", "mental_model_ids"} {
		ids := append([]string{}, seen.cited[list]...)
		if answering && cued(query, CueUncited) {
			ids = ids[:min(1, len(ids))] // an empty list would stand for all
		}
		known[list] = ids
	}
	reply := object{}
	for parameter := range parameters.Map() {
		reply[parameter] = known[parameter]
	}
	if free {
		reply = object{"call": object{"name": name, "arguments": reply}}
	}
	if answering {
		return Answer, encode(reply)
	}
	return Search, encode(reply)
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
