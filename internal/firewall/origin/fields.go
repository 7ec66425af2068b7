package origin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"memoryguard/internal/text/mail"
	"memoryguard/internal/text/plaintext"
)

// maxStructured bounds the results that are read as YAML.
const maxStructured = 1 << 20

// correspondent matches the fields of a mail that say who is on it.
var correspondent = regexp.MustCompile(`(?i)^(from|sender|to|cc|bcc|recipients?)(_?(address|email)(es|s)?)?($|\.)`)

// field is a string or a number of a structured result. Its name is that of the two keys above it.
type field struct{ name, value string }

// ofMail reports whether fields are a mail's, in whatever form a tool has printed it.
func ofMail(fields []field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return plaintext.Among(strings.ToLower(f.name), "subject body snippet") }) &&
		slices.ContainsFunc(fields, func(f field) bool { return strings.Contains(f.value, "@") && correspondent.MatchString(f.name) })
}

// fieldsOf reads JSON, YAML, what Python prints of a value, or a mail's header. Other text is one field.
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
	if printed, ok := printedFields(text); ok {
		return append(fields, printed...)
	}
	var document yaml.Node
	if len(text) <= maxStructured && yaml.Unmarshal([]byte(text), &document) == nil {
		return yamlFields(fields, &document, "", "")
	}
	return fields
}

var (
	printedStart  = regexp.MustCompile(`^(\[?(\w*\()+(\w+=|['"\d])|\w+=)`)
	printedString = regexp.MustCompile(`(?:(\w+)=|'(\w+)': )?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")`)
	twoWords      = regexp.MustCompile(`\pL \pL+( |$)`)
)

// printedFields reads a dataclass, a Pydantic model or rows as Python prints them, which is how agent frameworks pass them on.
func printedFields(text string) (fields []field, ok bool) {
	if !printedStart.MatchString(text) || strings.Contains(text, "\n") || twoWords.MatchString(printedString.ReplaceAllString(text, "")) {
		return nil, false
	}
	for _, found := range printedString.FindAllStringSubmatch(text, -1) {
		fields = append(fields, field{found[1] + found[2], found[3][1 : len(found[3])-1]})
	}
	return fields, true
}

func named(outer, inner, value string) []field {
	return []field{{inner, value}, {strings.TrimPrefix(outer+"."+inner, "."), value}}
}

func jsonFields(fields []field, value gjson.Result, outer, inner string) []field {
	// MCP servers return their JSON within a string.
	if inner == "text" && gjson.Valid(value.Str) {
		value = gjson.Parse(value.Str)
	}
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
