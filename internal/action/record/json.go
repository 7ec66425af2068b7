package record

import (
	"errors"
	"strings"

	"memoryguard/internal/jsondoc"
)

// ParseJSON reads strictly. A key may not be repeated in any letter case, since the guard might check one of the
// two and the executor use the other. Numbers come back as json.Number.
func ParseJSON(raw []byte) (any, error) { return jsondoc.Strict{Depth: 16, Fold: FoldKey}.Read(raw) }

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
