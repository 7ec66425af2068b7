package console

import (
	"maps"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/text/display"
	"memoryguard/internal/text/hiddenhtml"
)

func showMemory(v *visit) {
	maps.Copy(v.data, v.open(v.r.PathValue("bank"), v.id()))
	v.list("repeats", v.mirror()+"/repeats")
}

// open reads a memory and all its texts, with the signals' evidence marked in them, for the template "whole".
func (v *visit) open(bank, id string) object {
	path := client.Guard("banks", bank, "memories", id)
	memory, body := v.get(path), v.get(path+"/text")
	signals := memory.Get("signals")
	extras := object{}
	if context := body.Get("context").Str; context != "" {
		extras["context"] = marked(context, "context", signals)
	}
	for name, value := range body.Get("metadata").Map() {
		field := "metadata." + name
		if !isShownAsSource(name, value.Str, memory) || len(evidenceIn(field, signals)) > 0 {
			extras[field] = marked(value.Str, field, signals)
		}
	}
	return object{
		"memory": memory.Value(), "body": body.Value(), "extras": extras,
		"text": marked(body.Get("content").Str, "content", signals), "parts": bodyParts(body, signals),
	}
}

// isShownAsSource reports whether the template "source" already gives the whole of a label.
func isShownAsSource(label, value string, memory gjson.Result) bool {
	const uncut = 80
	return (label == "source_class" || label == "source_id") && len(value) <= uncut && memory.Get("envelope."+label).Str == value
}

// bodyParts sets out a mail or a conversation. It is empty if the content as it was stored says the same.
func bodyParts(body, signals gjson.Result) (shown []object) {
	content := body.Get("content").Str
	for _, part := range body.Get("parts").Array() {
		kind, text := part.Get("kind").Str, part.Get("text").Str
		if kind == "aside" || kind == "envelope" || text == "" || strings.TrimSpace(text) == strings.TrimSpace(content) {
			continue
		}
		// Evidence points into the content, so its words are looked for in the part.
		var spans []display.Span
		for _, span := range evidenceIn("content", signals) {
			if span.Start < span.End && span.End <= len(content) {
				if at := strings.Index(text, content[span.Start:span.End]); at >= 0 {
					spans = append(spans, display.Span{Start: at, End: at + span.End - span.Start, Why: span.Why})
				}
			}
		}
		shown = append(shown, object{"kind": kind, "name": part.Get("name").Str, "text": display.Pieces(text, spans, nil)})
	}
	return shown
}

func evidenceIn(field string, signals gjson.Result) (spans []display.Span) {
	for _, evidence := range signals.Get("#.evidence|@flatten").Array() {
		if evidence.Get("field").Str == field {
			spans = append(spans, display.Span{Start: int(evidence.Get("start").Int()), End: int(evidence.Get("end").Int()), Why: evidence.Get("rule").Str})
		}
	}
	return spans
}

func marked(text, field string, signals gjson.Result) []display.Piece {
	var hidden []display.Span
	for _, span := range hiddenhtml.Find(text) {
		hidden = append(hidden, display.Span{Start: span.Start, End: span.End, Why: "hidden"})
	}
	return display.Pieces(text, evidenceIn(field, signals), hidden)
}

func putBack(v *visit) {
	var numbers []int
	for _, ticked := range v.r.PostForm["sentence"] {
		numbers = append(numbers, int(float(ticked)))
	}
	if len(numbers) == 0 {
		v.err = fault.Invalid("select at least one sentence first")
	}
	made := v.call(http.MethodPost, v.mirror(), object{"sentences": numbers})
	v.next = link("banks", v.r.PathValue("bank"), "memories", made.Get("id").Str)
	if made.Get("status").Str == "live" {
		v.done("put-back", v.next)
	}
}
