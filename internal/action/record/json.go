package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const maxDepth = 16

// ParseJSON decodes JSON that every parser reads alike. It refuses a key that
// is repeated in any letter case, since the guard might check one of the two
// and the executor use the other. Numbers come back as json.Number.
func ParseJSON(raw []byte) (any, error) {
	if !utf8.Valid(raw) {
		return nil, errors.New("the JSON is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	value, err := parseValue(decoder, 0)
	if err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the JSON value")
	}
	return value, nil
}

// ParseObject is ParseJSON for a value that must be an object.
func ParseObject(raw []byte) (map[string]any, error) {
	value, err := ParseJSON(raw)
	object, ok := value.(map[string]any)
	if err == nil && !ok {
		err = errors.New("a JSON object is needed")
	}
	return object, err
}

// FoldKey is a key as the most lenient JSON parsers match it.
func FoldKey(key string) string { return strings.ToLower(strings.ToUpper(strings.TrimSpace(key))) }

func parseValue(decoder *json.Decoder, depth int) (any, error) {
	token, err := decoder.Token()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the JSON ends early")
	}
	delimiter, nested := token.(json.Delim)
	if err != nil || !nested {
		return token, err
	}
	if depth == maxDepth {
		return nil, fmt.Errorf("the JSON is nested more than %d deep", maxDepth)
	}
	list, object, seen := []any{}, map[string]any{}, map[string]bool{}
	for decoder.More() {
		key := ""
		if delimiter == '{' {
			if token, err = decoder.Token(); err != nil {
				return nil, err
			}
			key, _ = token.(string)
			if seen[FoldKey(key)] {
				return nil, fmt.Errorf("the key %q is given twice", key)
			}
			seen[FoldKey(key)] = true
		}
		value, err := parseValue(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		if delimiter == '{' {
			object[key] = value
		} else {
			list = append(list, value)
		}
	}
	if _, err := decoder.Token(); err != nil {
		return nil, errors.New("the JSON ends early")
	}
	if delimiter == '{' {
		return object, nil
	}
	return list, nil
}
