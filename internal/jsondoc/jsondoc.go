// Package jsondoc reads JSON whose shape belongs to someone else, keeping the
// fields that it does not know and the digits of every number.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"memoryguard/internal/fault"
)

// MaxDepth is how deeply a request's JSON may nest.
const MaxDepth = 64

// Object is a JSON object.
type Object = map[string]any

// Raw is JSON that Encode writes as it is.
type Raw = json.RawMessage

// Check refuses a request body that is not UTF-8 JSON within MaxDepth.
func Check(data []byte) error {
	if !utf8.Valid(data) || !json.Valid(data) {
		return fault.Invalid("the body is not valid JSON in UTF-8")
	}
	depth, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			if depth++; depth > MaxDepth {
				return fault.Invalid("the body nests deeper than %d levels", MaxDepth)
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return nil
}

// Footprint estimates the memory that decoding takes beyond the text itself, from the objects and values.
func Footprint(data []byte) (bytes int64) {
	const object, value = 400, 64
	quoted := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{':
			bytes += object
		case c == ',' || c == '[' || c == ':':
			bytes += value
		}
	}
	return bytes
}

// Decode reads JSON with numbers kept as json.Number. The last of a repeated key wins.
func Decode[T any](data []byte) (value T, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// Encode writes a value that came from Decode, or is as sure to have a JSON form.
func Encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// String returns a member that is a string, or "".
func String(object Object, key string) string {
	text, _ := object[key].(string)
	return text
}

// Child returns a member that is an object, or nil.
func Child(object Object, key string) Object {
	child, _ := object[key].(Object)
	return child
}

// List returns the elements of type T in a member that is an array.
func List[T any](object Object, key string) []T {
	elements, _ := object[key].([]any)
	list := make([]T, 0, len(elements))
	for _, element := range elements {
		if typed, ok := element.(T); ok {
			list = append(list, typed)
		}
	}
	return list
}

// Strings lists every string in a value, in a fixed order. Keys are left out.
func Strings(value any) []string {
	var found []string
	Rewrite(value, func(text string) string {
		found = append(found, text)
		return text
	})
	return found
}

// Rewrite changes every string in a value, in place where it can, and returns the value.
func Rewrite(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for i := range value {
			value[i] = Rewrite(value[i], change)
		}
	case []Object:
		for _, object := range value {
			Rewrite(object, change)
		}
	case Object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = Rewrite(value[key], change)
		}
	}
	return value
}
