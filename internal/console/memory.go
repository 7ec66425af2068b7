package console

import (
	"maps"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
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
		extras["metadata."+name] = marked(value.Str, "metadata."+name, signals)
	}
	return object{
		"memory": memory.Value(), "body": body.Value(), "extras": extras,
		"text": marked(body.Get("content").Str, "content", signals),
	}
}

func marked(text, field string, signals gjson.Result) []display.Piece {
	var spans []display.Span
	for _, evidence := range signals.Get("#.evidence|@flatten").Array() {
		if evidence.Get("field").Str == field {
			spans = append(spans, display.Span{Start: int(evidence.Get("start").Int()), End: int(evidence.Get("end").Int()), Why: evidence.Get("rule").Str})
		}
	}
	var hidden []display.Span
	for _, span := range hiddenhtml.Find(text) {
		hidden = append(hidden, display.Span{Start: span.Start, End: span.End, Why: "hidden"})
	}
	return display.Pieces(text, spans, hidden)
}
