package firewall

import (
	"encoding/json"
	"strings"

	"memoryguard/internal/jsondoc"
)

// Mapping sends a tool's calls through the gate.
type Mapping struct {
	// Tool is a full name, or a name that any server's tool may have.
	Tool string `json:"tool"`
	Kind string `json:"kind"`
	// Fields is the action's fields, in which "$name" is the call's argument. Without it the input is the fields.
	Fields jsondoc.Object `json:"fields,omitempty"`
}

// Mapping returns a tool's mapping, if it has one.
func (s Settings) Mapping(name string) (Mapping, bool) {
	_, tool := SplitToolName(name)
	for _, mapping := range s.Actions {
		if mapping.Tool == name || mapping.Tool == tool {
			return mapping, true
		}
	}
	return Mapping{}, false
}

// Action returns the action that a call is mapped to, if any.
func (s Settings) Action(call Call) (kind string, fields jsondoc.Object, mapped bool) {
	mapping, mapped := s.Mapping(call.Tool)
	switch {
	case !mapped:
		return "", nil, false
	case mapping.Fields == nil:
		return mapping.Kind, call.Input, true
	}
	fields, _ = fill(mapping.Fields, call.Input).(jsondoc.Object)
	return mapping.Kind, fields, true
}

func fill(template any, input jsondoc.Object) any {
	switch template := template.(type) {
	case jsondoc.Object:
		object := jsondoc.Object{}
		for key, member := range template {
			if value := fill(member, input); value != nil {
				object[key] = value
			}
		}
		return object
	case []any:
		list := []any{}
		for _, element := range template {
			// So ["$to"] fits an argument that is one address and one that is a list.
			filled := fill(element, input)
			if several, ok := filled.([]any); ok {
				list = append(list, several...)
			} else {
				list = append(list, filled)
			}
		}
		return list
	case string:
		name, refers := strings.CutPrefix(template, "$")
		if !refers {
			return template
		}
		var value any = input
		for key := range strings.SplitSeq(name, ".") {
			object, _ := value.(jsondoc.Object)
			value = object[key]
		}
		// The gate takes amounts as decimal strings.
		if number, ok := value.(json.Number); ok {
			return number.String()
		}
		return value
	}
	return template
}
