package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// Strict reads only JSON that every parser reads alike. It refuses a repeated key, since the guard might check
// one of the two and another program use the other, and a NUL, at which some programs stop.
type Strict struct {
	// Depth is how deeply the JSON may nest.
	Depth int
	// Fold, if set, gives the form in which two keys count as one.
	Fold func(key string) string
}

// Read decodes one value, with numbers kept as json.Number.
func (s Strict) Read(data []byte) (any, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("the JSON is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	value, err := s.value(decoder, 0)
	if err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the JSON value")
	}
	return value, nil
}

func (s Strict) value(decoder *json.Decoder, depth int) (any, error) {
	token, err := next(decoder)
	opening, nested := token.(json.Delim)
	switch {
	case err != nil || !nested:
		return token, err
	case depth == s.Depth:
		return nil, fmt.Errorf("the JSON nests deeper than %d levels", s.Depth)
	case opening == '{':
		return s.object(decoder, depth+1)
	}
	list := []any{}
	for decoder.More() {
		element, err := s.value(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		list = append(list, element)
	}
	_, err = next(decoder)
	return list, err
}

func (s Strict) object(decoder *json.Decoder, depth int) (any, error) {
	object, seen := Object{}, map[string]bool{}
	for decoder.More() {
		token, err := next(decoder)
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		folded := key
		if s.Fold != nil {
			folded = s.Fold(key)
		}
		if seen[folded] {
			return nil, fmt.Errorf("the key %q appears twice in one object", key)
		}
		seen[folded] = true
		if object[key], err = s.value(decoder, depth); err != nil {
			return nil, err
		}
	}
	_, err := next(decoder)
	return object, err
}

func next(decoder *json.Decoder) (json.Token, error) {
	token, err := decoder.Token()
	text, _ := token.(string)
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it ends early, so it is not valid JSON")
	case err != nil:
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	case strings.ContainsRune(text, 0):
		return nil, errors.New("the JSON holds a NUL character")
	}
	return token, nil
}
