package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Limits on one record.
const (
	maxIDBytes   = 200
	maxListItems = 200
	maxTextBytes = 4096
)

// Field declares one field of a set.
type Field struct {
	Type     Type `yaml:"type" json:"type"`
	List     bool `yaml:"list" json:"list"`
	Required bool `yaml:"required" json:"required"`
	// Identifies lets an action name the record by this field.
	Identifies bool `yaml:"identifies" json:"identifies"`
	// Unprotected exempts the field from change control; no check may rely on it.
	Unprotected bool `yaml:"unprotected" json:"unprotected"`
	// To is the set that a link points into.
	To string `yaml:"to" json:"to,omitempty"`
	// Columns are the headers that exports use for the field, best first.
	Columns []string `yaml:"columns" json:"-"`
}

// Set declares a kind of record.
type Set struct {
	Name   string           `yaml:"-"`
	Noun   string           `yaml:"noun"`
	MaxAge time.Duration    `yaml:"max_age"`
	Fields map[string]Field `yaml:"fields"`
	// IDColumns are the headers that exports use for the id, best first.
	IDColumns []string `yaml:"id_columns" json:"-"`
	// Region is that of phone numbers with no country code.
	Region string `yaml:"-"`
}

// FieldNames lists the set's fields in a fixed order.
func (s *Set) FieldNames() []string { return slices.Sorted(maps.Keys(s.Fields)) }

// Owner is the field that links a record to its party, such as an invoice's vendor, or "".
func (s *Set) Owner() string {
	owner := ""
	for name, field := range s.Fields {
		if field.Type == Link {
			owner = max(owner, name)
		}
	}
	return owner
}

// Canonical is a field's values in the form in which they are compared.
func (s *Set) Canonical(data Data, field string) []Value {
	var values []Value
	for _, value := range data.Values(field) {
		if text, err := s.Fields[field].Type.Canonical(value.Text, s.Region); err == nil {
			values = append(values, Value{Text: text, Routing: compactRouting(value.Routing)})
		}
	}
	return values
}

// OfType is the canonical values of all protected fields of the given types.
func (s *Set) OfType(data Data, types ...Type) []string {
	var texts []string
	for _, name := range s.FieldNames() {
		if field := s.Fields[name]; !field.Unprotected && slices.Contains(types, field.Type) {
			for _, value := range s.Canonical(data, name) {
				texts = append(texts, value.Text)
			}
		}
	}
	return texts
}

// Names is what a record with this data answers to, folded.
func (s *Set) Names(id string, data Data) []string {
	if data == nil {
		return nil
	}
	names := []string{Fold(id)}
	for name, field := range s.Fields {
		if field.Identifies {
			for _, value := range s.Canonical(data, name) {
				names = append(names, Fold(value.Text))
			}
		}
	}
	return names
}

// FieldError says which field of a record is wrong, and why.
type FieldError struct{ Field, Problem string }

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

// CheckID refuses an id that could not be told from another.
func CheckID(id string) error {
	if id == "" || len(id) > maxIDBytes || id != strings.TrimSpace(id) || !printable(id) || id == "." || id == ".." {
		return &FieldError{"id", fmt.Sprintf("must be 1 to %d bytes of visible text, with no space at either end", maxIDBytes)}
	}
	return nil
}

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool {
		const nonJoiner, joiner = 0x200c, 0x200d // ordinary in Persian and Indic names
		return !unicode.IsGraphic(r) && r != nonJoiner && r != joiner
	})
}

// Clean validates data and returns it as it is stored: trimmed, without empty
// or repeated values, and otherwise spelled as given. The error is a *FieldError.
func (s *Set) Clean(data Data) (Data, error) {
	for _, name := range slices.Sorted(maps.Keys(data)) {
		if _, ok := s.Fields[name]; !ok {
			return nil, &FieldError{name, fmt.Sprintf("%s have no such field; they have %s", s.Name, strings.Join(s.FieldNames(), ", "))}
		}
	}
	clean := Data{}
	for _, name := range s.FieldNames() {
		value, err := s.CleanField(name, data[name])
		switch {
		case err != nil:
			return nil, &FieldError{name, err.Error()}
		case value != nil:
			clean[name] = value
		case s.Fields[name].Required:
			return nil, &FieldError{name, "is required"}
		}
	}
	return clean, nil
}

// CleanField is Clean for one field. It returns nil for an empty or default value.
func (s *Set) CleanField(name string, value any) (any, error) {
	field := s.Fields[name]
	if field.Type == Flag {
		if _, ok := value.(bool); !ok && value != nil {
			return nil, errors.New("must be true or false")
		}
		if value == (name == ActiveField) {
			return nil, nil
		}
		return value, nil
	}
	if !field.List {
		return s.cleanValue(field.Type, value)
	}
	items := asList(value)
	if len(items) > maxListItems {
		return nil, fmt.Errorf("has more than %d values", maxListItems)
	}
	var list []any
	seen := map[Value]bool{}
	for _, item := range items {
		item, err := s.cleanValue(field.Type, item)
		if err != nil {
			return nil, err
		}
		for _, canonical := range s.Canonical(Data{name: item}, name) {
			if !seen[canonical] {
				seen[canonical] = true
				list = append(list, item)
			}
		}
	}
	if list == nil {
		return nil, nil
	}
	return list, nil
}

func (s *Set) cleanValue(t Type, value any) (any, error) {
	if t == Account && value != nil {
		return s.cleanAccount(value)
	}
	text, err := s.cleanText(t, value)
	if text == "" {
		return nil, err
	}
	return text, nil
}

func (s *Set) cleanText(t Type, value any) (string, error) {
	if number, ok := value.(json.Number); ok && t == Amount {
		value = number.String()
	}
	text, ok := value.(string)
	if !ok && value != nil {
		return "", errors.New("must be a string")
	}
	if text = strings.Join(strings.Fields(text), " "); text == "" {
		return "", nil
	}
	if len(text) > maxTextBytes {
		return "", fmt.Errorf("is longer than %d bytes", maxTextBytes)
	}
	if !printable(text) {
		return "", fmt.Errorf("%.80q has a control or invisible character", text)
	}
	var err error
	if t != Text && t != Amount {
		err = CheckIntact(text)
	}
	if err == nil && t == Account {
		err = checkAccount(text)
	}
	canonical := ""
	if err == nil {
		canonical, err = t.Canonical(text, s.Region)
	}
	if err != nil {
		return "", fmt.Errorf("%q %w", text, err)
	}
	if t == Amount || t == Currency {
		return canonical, nil
	}
	return text, nil
}

func (s *Set) cleanAccount(value any) (any, error) {
	given, ok := value.(map[string]any)
	if !ok {
		given = map[string]any{"number": value}
	}
	parts := map[string]Type{"number": Account, "routing": Routing, "bank": Text}
	account := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		t, known := parts[key]
		if !known {
			return nil, fmt.Errorf("an account has number, routing and bank, and no %q", key)
		}
		text, err := s.cleanText(t, given[key])
		if err != nil {
			return nil, fmt.Errorf("%s %w", key, err)
		}
		if text != "" {
			account[key] = text
		}
	}
	if account["number"] == nil {
		return nil, errors.New("an account needs a number")
	}
	return account, nil
}
