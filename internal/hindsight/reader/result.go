package reader

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/envelope"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// result is one result of a recall. Its JSON is spliced, since decoding and
// encoding twenty of them would cost more than the rest of the request.
type result struct {
	id, kind, text, document, chunk string
	metadata                        gjson.Result
	// entities and cited are lists, null or absent.
	entities, cited gjson.Result
	// others are the members that pass unchanged, as JSON.
	others []string

	// memory answers for the result, once it is known to be visible.
	memory *ledger.Memory
}

var errRecallReply = errors.New("the reply to a recall is not the JSON object that Hindsight gives")

// readRecall separates the results from the rest of Hindsight's reply.
func readRecall(body string) (results []result, rest jsondoc.Object, err error) {
	reply := gjson.Parse(body)
	if !reply.IsObject() || !gjson.Valid(body) {
		return nil, nil, errRecallReply
	}
	rest = jsondoc.Object{}
	for name, member := range reply.ForEach {
		switch {
		case name.Str == "results":
			for _, element := range member.ForEach {
				results = append(results, readResult(element))
			}
		case member.Type == gjson.JSON:
			if rest[name.Str], err = jsondoc.Decode[any]([]byte(member.Raw)); err != nil {
				return nil, nil, err
			}
		default:
			rest[name.Str] = jsondoc.Raw(member.Raw)
		}
	}
	return results, rest, nil
}

func readResult(object gjson.Result) result {
	r := result{others: make([]string, 0, 32)}
	for name, value := range object.ForEach {
		switch name.Str {
		case "metadata":
			r.metadata = value
			continue
		case "entities":
			r.entities = value
			continue
		case "source_fact_ids":
			r.cited = value
			continue
		case "id":
			r.id = value.Str
		case "type":
			r.kind = value.Str
		case "text":
			r.text = value.Str
		case "document_id":
			r.document = value.Str
		case "chunk_id":
			r.chunk = value.Str
		}
		r.others = append(r.others, name.Raw, value.Raw)
	}
	return r
}

func (r *result) setText(text string) {
	for pair := range slices.Chunk(r.others, 2) {
		if text != r.text && pair[0] == `"text"` {
			pair[1] = string(jsondoc.Encode(text))
		}
	}
}

func stringsIn(list gjson.Result) (found []string) {
	for _, element := range list.ForEach {
		if element.Type == gjson.String {
			found = append(found, element.Str)
		}
	}
	return found
}

// keepOwnEntities drops names that the fact's text lacks: Hindsight merges similar
// names, so a clean fact can carry a spelling from a withheld one.
func (r *result) keepOwnEntities() {
	if r.entities.IsArray() {
		text := strings.ToLower(r.text)
		own := filter(stringsIn(r.entities), func(name string) bool { return strings.Contains(text, strings.ToLower(name)) })
		r.entities = gjson.ParseBytes(jsondoc.Encode(own))
	}
}

// appendJSON writes the result with the guard's keys in place of any that Hindsight held. An answer of 0 is left out.
func (r *result) appendJSON(out []byte, answer ledger.Node) []byte {
	member := func(name, value string) { out = append(append(append(append(out, name...), ':'), value...), ',') }
	out = append(out, '{')
	for pair := range slices.Chunk(r.others, 2) {
		member(pair[0], pair[1])
	}
	if r.entities.Exists() {
		member(`"entities"`, r.entities.Raw)
	}
	if r.cited.Exists() {
		member(`"source_fact_ids"`, r.cited.Raw)
	}
	out = append(out, `"metadata":{`...)
	for name, value := range r.metadata.ForEach {
		if name.Type == gjson.String && !hindsight.IsGuardKey(name.Str) {
			member(name.Raw, value.Raw)
		}
	}
	stamp := func(name, value string) {
		out = append(gjson.AppendJSONString(append(gjson.AppendJSONString(out, name), ':'), value), ',')
	}
	for name, value := range r.memory.Envelope.Stamp(r.memory.ID.String()) {
		stamp(name, value)
	}
	if answer != 0 {
		stamp(envelope.MetadataPrefix+"answer_id", answer.String())
	}
	return append(out[:len(out)-1], "}}"...)
}
