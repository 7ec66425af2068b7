package console

import (
	"encoding/json"
	"net/http"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/jsondoc"
)

func showTools(v *visit) {
	v.list("list", v.mirror(), "bank")
	v.data["kinds"] = v.get(client.Guard("policy")).Get("kinds.#.kind").Value()
	page, _ := v.data["list"].(object)
	for _, tool := range jsondoc.List[object](page, "items") {
		// The form starts from the tool's mapping, or else from the one that is suggested.
		mapping := tool
		if tool["kind"] == nil {
			mapping = jsondoc.Child(tool, "suggested")
		}
		tool["offered_kind"], tool["offered_fields"] = text(mapping["kind"]), ""
		if fields := mapping["fields"]; fields != nil {
			tool["offered_fields"] = string(jsondoc.Encode(fields))
		}
	}
}

// configureTool saves either half of a tool's form: its mapping, or what it does.
func configureTool(v *visit) {
	change := object{"tool": v.r.PostForm.Get("tool")}
	orNull := func(name string) any { return v.fields(name)[name] }
	switch v.field("save") {
	case "mapping":
		change["kind"] = orNull("kind")
		if fields := v.field("fields"); fields != "" && change["kind"] != nil {
			if !json.Valid([]byte(fields)) {
				v.err = fault.Invalid("the fields are not JSON")
			}
			change["fields"] = json.RawMessage(fields)
		}
	default:
		change["class"], change["read_only"], change["memory"] = orNull("class"), v.field("does") == "read", v.field("does") == "memory"
	}
	v.call(http.MethodPost, v.mirror(), change)
	v.done("updated", v.from)
}
