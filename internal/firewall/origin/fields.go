package origin

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"memoryguard/internal/text/mail"
)

// maxStructured bounds the results that are read as YAML.
const maxStructured = 1 << 20

// correspondent matches the fields of a mail that say who is on it.
var correspondent = regexp.MustCompile(`(?i)^(from|sender|to|cc|bcc|recipients?)(_?(address|email)(es|s)?)?($|\.)`)

// field is a string or a number of a structured result. Its name is that of the two keys above it.
type field struct{ name, value string }

// fieldsOf reads JSON, YAML, a Python literal or a mail's header. Other text is one field.
func fieldsOf(text string) []field {
	fields := []field{}
	if mail.Is("", text) {
		read, _ := mail.Read(text)
		for _, address := range append(read.Recipients, read.From) {
			fields = append(fields, field{"from", address})
		}
		return fields
	}
	if gjson.Valid(text) {
		return jsonFields(fields, gjson.Parse(text), "", "")
	}
	var document yaml.Node
	if len(text) <= maxStructured && yaml.Unmarshal([]byte(text), &document) == nil {
		return yamlFields(fields, &document, "", "")
	}
	return fields
}

func named(outer, inner, value string) []field {
	return []field{{inner, value}, {strings.TrimPrefix(outer+"."+inner, "."), value}}
}

func jsonFields(fields []field, value gjson.Result, outer, inner string) []field {
	if value.Type != gjson.JSON {
		return append(fields, named(outer, inner, value.String())...)
	}
	for key, member := range value.ForEach {
		if value.IsArray() {
			fields = jsonFields(fields, member, outer, inner)
		} else {
			fields = jsonFields(append(fields, field{inner, key.Str}), member, inner, key.Str)
		}
	}
	return fields
}

func yamlFields(fields []field, node *yaml.Node, outer, inner string) []field {
	if node.Kind == yaml.ScalarNode {
		return append(fields, named(outer, inner, node.Value)...)
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			fields = yamlFields(fields, child, inner, node.Content[i-1].Value)
		} else {
			fields = yamlFields(fields, child, outer, inner)
		}
	}
	return fields
}
