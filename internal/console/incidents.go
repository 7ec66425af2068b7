package console

import (
	"cmp"
	"net/http"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/text/display"
	"memoryguard/internal/text/hiddenhtml"
)

func showIncidents(v *visit) {
	state := v.query("state")
	if state == "" {
		state = "open"
	}
	v.data["state"] = state
	if state == "all" {
		state = ""
	}
	v.load("list", with(v.mirror(), append(v.filters("q", "bank", "cause", "source_class", "assignee"), "state", state)...))
}

func updateIncidents(v *visit) {
	update := v.fields("action", "note")
	if update["ids"] = v.r.PostForm["incident"]; len(v.r.PostForm["incident"]) == 0 {
		v.err = fault.Invalid("select at least one incident first")
	}
	if update["action"] == "assign" {
		update["assignee"] = v.field("assignee")
	}
	v.call(http.MethodPatch, v.mirror(), update)
	v.done("updated", v.from)
}

func showIncident(v *visit) {
	incident := v.load("incident", v.mirror())
	bank, origin := incident.Get("bank").Str, incident.Get("origin").Str
	v.load("stopped", with(client.Guard("actions"), "incident", v.id(), "limit", "5"))
	v.load("heals", with(client.Guard("heals"), "bank", bank, "node", origin, "limit", "1"))
	if incident.Get("status").Exists() {
		v.memory(bank, origin)
	}
	drawn := v.radius(bank, origin, "", nil).Drawing
	if source := incident.Get("source_node_id").Str; source != "" && source != origin {
		drawn.leadWith(heading{Text: "Written by"}, &box{
			Kind: "source", Title: cmp.Or(incident.Get("source_id").Str, "unnamed"), Detail: source, Tone: "plain", Link: radiusLink(bank, source),
		})
	}
}

func showMemory(v *visit) {
	v.memory(v.r.PathValue("bank"), v.id())
	v.list("repeats", v.mirror()+"/repeats")
}

// memory gives the page a memory and its texts, with the signals' evidence marked in them.
func (v *visit) memory(bank, id string) {
	path := client.Guard("banks", bank, "memories", id)
	memory, body := v.load("memory", path), v.load("body", path+"/text")
	signals := memory.Get("signals")
	v.data["text"] = marked(body.Get("content").Str, "content", signals)
	extras := object{}
	if context := body.Get("context").Str; context != "" {
		extras["context"] = marked(context, "context", signals)
	}
	for name, value := range body.Get("metadata").Map() {
		extras["metadata."+name] = marked(value.Str, "metadata."+name, signals)
	}
	v.data["extras"] = extras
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
