package release

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

// API lists an OpenAPI document's operations with their parameters, fields, types and enum values. Schemas are
// listed where they are used, so one may be renamed or split. What a request may leave out and what a reply always
// has are lines too, since a program relies on both.
func API(t testing.TB, document string) []string {
	t.Helper()
	spec, err := openapi3.NewLoader().LoadFromData([]byte(document))
	check(t, err)
	var listing apiListing
	for path, item := range spec.Paths.Map() {
		for method, operation := range item.Operations() {
			listing.add(operation.OperationID, method+" "+path)
			listing.request(operation, slices.Concat(item.Parameters, operation.Parameters))
			listing.replies(operation)
		}
	}
	return listing.lines
}

type apiListing struct{ lines []string }

func (l *apiListing) add(at, fact string) { l.lines = append(l.lines, strings.TrimSpace(at+" "+fact)) }

func (l *apiListing) request(operation *openapi3.Operation, parameters openapi3.Parameters) {
	for _, reference := range parameters {
		parameter := reference.Value
		at := operation.OperationID + " " + parameter.In + "." + parameter.Name
		l.schema(at, parameter.Schema.Value, true, nil)
		if !parameter.Required {
			l.add(at, "optional")
		}
	}
	if operation.RequestBody == nil {
		return
	}
	l.content(operation.OperationID+" body", operation.RequestBody.Value.Content, true)
	if !operation.RequestBody.Value.Required {
		l.add(operation.OperationID+" body", "optional")
	}
}

func (l *apiListing) replies(operation *openapi3.Operation) {
	for status, reply := range operation.Responses.Map() {
		at := operation.OperationID + " " + status
		if status == "default" {
			at = "problem"
		}
		l.add(at, "")
		l.content(at, reply.Value.Content, false)
	}
}

func (l *apiListing) content(at string, content openapi3.Content, inRequest bool) {
	for mediaType, media := range content {
		l.add(at, mediaType)
		if media.Schema != nil {
			l.schema(at, media.Schema.Value, inRequest, nil)
		}
	}
}

func (l *apiListing) schema(at string, schema *openapi3.Schema, inRequest bool, within []*openapi3.Schema) {
	if slices.Contains(within, schema) {
		return
	}
	within = append(slices.Clip(within), schema)
	for _, part := range slices.Concat(schema.AllOf, schema.OneOf, schema.AnyOf) {
		l.schema(at, part.Value, inRequest, within)
	}
	for _, kind := range schema.Type.Slice() {
		l.add(at, kind)
	}
	for _, value := range schema.Enum {
		l.add(at, fmt.Sprint("= ", value))
	}
	if schema.Items != nil {
		l.schema(at+"[]", schema.Items.Value, inRequest, within)
	}
	if values := schema.AdditionalProperties.Schema; values != nil {
		l.schema(at+".*", values.Value, inRequest, within)
	}
	for name, field := range schema.Properties {
		if field.Value.Type == nil && len(field.Value.AllOf) == 0 {
			l.add(at+"."+name, "any")
		}
		switch required := slices.Contains(schema.Required, name); {
		case inRequest && !required:
			l.add(at+"."+name, "optional")
		case !inRequest && required:
			l.add(at+"."+name, "always")
		}
		l.schema(at+"."+name, field.Value, inRequest, within)
	}
}
