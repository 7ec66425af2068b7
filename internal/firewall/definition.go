package firewall

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Pin is what is known of a tool's definition.
type Pin struct {
	// Approved is nil for a tool that its server added later.
	Approved jsondoc.Object
	// Rejected is true if an analyst has refused the definition that its server now offers.
	Rejected bool
}

// Pinned is the part of a definition that reaches the model, with secrets masked
// and the lists whose order means nothing sorted.
func Pinned(definition jsondoc.Object) jsondoc.Object {
	pinned := jsondoc.Object{}
	for _, key := range []string{"name", "title", "description", "inputSchema", "outputSchema", "annotations", "instructions"} {
		if value := definition[key]; value != nil && value != "" {
			pinned[key] = normalise(key, value)
		}
	}
	return pinned
}

func normalise(key string, value any) any {
	switch value := value.(type) {
	case string:
		// Only a whole credential is masked: any other change must show.
		return sensitive.Replace(value, func(v sensitive.Value) (string, bool) {
			return sensitive.SecretMask, v.Kind == sensitive.Secret && hasCredentialShape(v.Canonical)
		})
	case jsondoc.Object:
		object := jsondoc.Object{}
		for key, member := range value {
			object[key] = normalise(key, member)
		}
		return object
	case []any:
		list := make([]any, len(value))
		for i, element := range value {
			list[i] = normalise("", element)
		}
		if plaintext.Among(key, "required enum type") {
			slices.SortFunc(list, func(a, b any) int { return slices.Compare(jsondoc.Encode(a), jsondoc.Encode(b)) })
		}
		return list
	}
	return value
}

// Difference lists the fields in which two pinned definitions differ, as - and + lines.
// Characters that do not print are spelled out.
func Difference(before, after jsondoc.Object) string {
	was, is := map[string]string{}, map[string]string{}
	leaves("", before, was)
	leaves("", after, is)
	fields := slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(is)))
	slices.Sort(fields)
	var lines []string
	for _, field := range slices.Compact(fields) {
		if was[field] != is[field] && was[field] != "" {
			lines = append(lines, "- "+field+": "+was[field])
		}
		if was[field] != is[field] && is[field] != "" {
			lines = append(lines, "+ "+field+": "+is[field])
		}
	}
	return strings.Join(lines, "\n")
}

func leaves(field string, value any, into map[string]string) {
	object, _ := value.(jsondoc.Object)
	list, _ := value.([]any)
	for key, member := range object {
		if quoted := strconv.Quote(key); strings.ContainsAny(quoted, `.[\`) || key == "" {
			key = quoted
		}
		leaves(strings.TrimPrefix(field+"."+key, "."), member, into)
	}
	for i, element := range list {
		leaves(fmt.Sprintf("%s[%d]", field, i), element, into)
	}
	if text, ok := value.(string); ok {
		into[field] = strconv.Quote(text)
	} else if len(object)+len(list) == 0 && field != "" {
		into[field] = string(jsondoc.Encode(value))
	}
}

func (j *Judge) changedDefinition() (finding, bool) {
	if j.Definition == nil || j.facts.Pin == nil {
		return finding{}, false
	}
	difference := Difference(j.facts.Pin.Approved, Pinned(j.Definition))
	message := "the definition of " + j.ToolLabel() + " has changed since it was approved"
	if j.facts.Pin.Approved == nil {
		message = j.ToolLabel() + " was added after its server was approved"
	}
	weight := Ask
	if j.facts.Pin.Rejected {
		weight, message = Deny, "an analyst has rejected this definition of "+j.ToolLabel()
	}
	return finding{weight: weight, argument: -1, Reason: Reason{
		Code: ToolChanged, Message: message, Difference: difference,
		Path: append([]Step{{Kind: "definition", Label: "a definition that nobody approved"}}, j.here()...),
	}}, difference != ""
}
