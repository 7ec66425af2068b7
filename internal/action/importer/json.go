package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
)

// readJSON reads a list of objects, bare or wrapped as APIs wrap it. Each
// object is a row under its own header, so a key that it lacks is left as it is.
func (r *reader) readJSON(content []byte) error {
	text, err := decodeText(content)
	if err != nil {
		return err
	}
	value, err := record.ParseJSON(text)
	if err != nil {
		return fmt.Errorf("the JSON is malformed: %w", err)
	}
	lists := listsOfObjects(value)
	if len(lists) != 1 {
		return errors.New("the JSON must be a list of objects, or an object that holds one such list")
	}
	if len(lists[0]) > maxRows {
		return errTooManyRows
	}
	bindings := map[string]*binding{}
	for i, entry := range lists[0] {
		var flat flattened
		flat.add("", "", entry)
		if len(flat.headers) > maxColumns {
			return fmt.Errorf("row %d has more than %d values", i+1, maxColumns)
		}
		if empty(flat.cells) {
			continue
		}
		shape := strings.Join(flat.headers, "\n")
		b := bindings[shape]
		if b == nil {
			if b = r.bind(flat.headers); b.score() == 0 {
				return fmt.Errorf("row %d: %w", i+1, r.noHeader())
			}
			if err := r.accept(b); err != nil {
				return fmt.Errorf("row %d: %w", i+1, err)
			}
			bindings[shape] = b
		}
		r.last = -1
		r.add(b, row{i + 1, flat.cells, func(index int) (string, bool) { return flat.cells[index], flat.numeric[index] }})
	}
	return nil
}

func listsOfObjects(value any) (lists [][]any) {
	switch value := value.(type) {
	case []any:
		return [][]any{value}
	case map[string]any:
		if value["id"] != nil || value["name"] != nil {
			return [][]any{{value}}
		}
		for _, inner := range value {
			if list, isList := inner.([]any); !isList || len(list) > 0 {
				lists = append(lists, listsOfObjects(inner)...)
			}
		}
	}
	return lists
}

// flattened is an object as a row: profile.email, or accounts.number 2 for the second of a list.
type flattened struct {
	headers, cells []string
	numeric        []bool
}

func (f *flattened) add(path, ordinal string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			f.add(strings.TrimPrefix(path+"."+key, "."), ordinal, value[key])
		}
		return
	case []any:
		for i, entry := range value {
			f.add(path, fmt.Sprint(" ", i+1), entry)
		}
		if len(value) > 0 {
			return
		}
	}
	text := ""
	if _, isList := value.([]any); value != nil && !isList {
		text = fmt.Sprint(value)
	}
	_, numeric := value.(json.Number)
	f.headers, f.cells, f.numeric = append(f.headers, path+ordinal), append(f.cells, text), append(f.numeric, numeric)
}
