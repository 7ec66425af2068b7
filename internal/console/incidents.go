package console

import (
	"cmp"
	"maps"
	"net/http"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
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
	v.load("list", with(v.mirror(), append(v.filters("q", "bank", "cause", "source_class", "severity", "assignee", "unassigned"), "state", state)...))
	v.load("assignees", client.Guard("assignees"))
}

func updateIncidents(v *visit) {
	update := v.fields("action", "note")
	if update["ids"] = v.r.PostForm["incident"]; len(v.r.PostForm["incident"]) == 0 {
		v.err = fault.Invalid("select at least one incident first")
	}
	switch me, _ := v.data["me"].(object); update["action"] {
	case "assign":
		update["assignee"] = v.field("assignee")
	case "take":
		update["action"], update["assignee"] = "assign", me["person"]
	}
	v.call(http.MethodPatch, v.mirror(), update)
	v.done("updated", v.from)
}

func showIncident(v *visit) {
	incident := v.load("incident", v.mirror())
	bank, origin := incident.Get("bank").Str, incident.Get("origin").Str
	v.load("assignees", client.Guard("assignees"))
	v.load("stopped", with(client.Guard("actions"), "incident", v.id(), "limit", "5"))
	v.load("heals", with(client.Guard("heals"), "bank", bank, "node", origin))
	if incident.Get("status").Exists() {
		maps.Copy(v.data, v.open(bank, origin))
	}
	drawn := v.radius(bank, origin, "", nil).Drawing
	if source := incident.Get("source_node_id").Str; source != "" && source != origin {
		drawn.leadWith(heading{Text: "Written by"}, &box{
			Kind: "source", Title: cmp.Or(incident.Get("source_id").Str, "unnamed"), Detail: source, Tone: "plain", Link: radiusLink(bank, source),
		})
	}
}
