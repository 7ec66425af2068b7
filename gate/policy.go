// Package gate decides whether an action may go ahead. A policy, the facts and
// the time come in and a verdict goes out; there is no I/O and no model.
package gate

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"memoryguard/internal/action/record"
)

//go:embed builtin.yaml
var builtin []byte

// Policy declares the record sets, the action kinds and their checks.
type Policy struct {
	doc     document
	kinds   map[string]*kind
	version string
	source  string
}

type document struct {
	CompanyDomains []string               `yaml:"company_domains"`
	Region         string                 `yaml:"region"`
	MaxAge         time.Duration          `yaml:"max_age"`
	RepeatWindow   *time.Duration         `yaml:"repeat_window" json:",omitempty"`
	Currencies     map[string]int         `yaml:"currencies" json:",omitempty"`
	Sets           map[string]*record.Set `yaml:"sets"`
	Kinds          map[string]*kind       `yaml:"kinds"`
	Tests          tests                  `yaml:"tests" json:"-"`

	// Only the scanner reads these, so no decision's version has them.
	CompanyAccounts []string `yaml:"company_accounts" json:"-"`
}

// Company gives the user's own domains and accounts.
func (p *Policy) Company() (domains, accounts []string) {
	return p.doc.CompanyDomains, p.doc.CompanyAccounts
}

type kind struct {
	Also     []string         `yaml:"also"`
	Each     string           `yaml:"each"`
	Fields   map[string]field `yaml:"fields"`
	FreeText []string         `yaml:"free_text"`
	Checks   []check          `yaml:"checks"`
}

// field is written as a type, then "list" if it is one, then "?" if it is optional.
type field struct {
	Type           record.Type
	List, Optional bool
}

func (f *field) UnmarshalYAML(node *yaml.Node) error {
	text, optional := strings.CutSuffix(node.Value, "?")
	text, list := strings.CutSuffix(text, " list")
	*f = field{Type: record.Type(text), List: list, Optional: optional}
	types := slices.DeleteFunc(record.Types(), func(t record.Type) bool { return t == record.Flag || t == record.Link })
	if !slices.Contains(types, f.Type) {
		return fmt.Errorf(`line %d: %q is not a field type; use one of %v, then " list" or "?" if needed`, node.Line, node.Value, types)
	}
	return nil
}

// check holds the options of every sort of check; vocabulary says which go with which.
type check struct {
	Check    string            `yaml:"check"`
	Field    string            `yaml:"field" json:"field,omitempty"`
	Fields   []string          `yaml:"fields" json:"fields,omitempty"`
	Set      string            `yaml:"set" json:"set,omitempty"`
	Sets     []string          `yaml:"sets" json:"sets,omitempty"`
	Of       string            `yaml:"of" json:"of,omitempty"`
	In       []string          `yaml:"in" json:"in,omitempty"`
	Is       string            `yaml:"is" json:"is,omitempty"`
	Routing  string            `yaml:"routing" json:"routing,omitempty"`
	Amount   string            `yaml:"amount" json:"amount,omitempty"`
	Currency string            `yaml:"currency" json:"currency,omitempty"`
	IfAny    bool              `yaml:"if_any" json:"if_any,omitempty"`
	Staff    string            `yaml:"staff" json:"staff,omitempty"`
	Max      map[string]string `yaml:"max" json:"max,omitempty"`
}

// reads lists the action's fields that the check looks at.
func (c check) reads() []string {
	names := append([]string{c.Field, c.Of, c.Routing, c.Amount, c.Currency}, c.Fields...)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Parse lays a policy file over the built-in policy: a kind replaces the one
// of its name, and a set adds to the one of its name. An empty file gives the
// built-in policy.
func Parse(source []byte) (*Policy, error) {
	doc, err := decode(builtin)
	if err != nil {
		return nil, err
	}
	own, err := decode(source)
	if err != nil {
		return nil, err
	}
	maps.Copy(doc.Kinds, own.Kinds)
	for name, set := range own.Sets {
		doc.Sets[name] = overlay(doc.Sets[name], set)
	}
	own.Kinds, own.Sets, own.Region = doc.Kinds, doc.Sets, strings.ToUpper(own.Region)
	for name, set := range own.Sets {
		set.Name, set.Region = name, own.Region
		set.Noun, set.MaxAge = cmp.Or(set.Noun, strings.TrimSuffix(name, "s")), cmp.Or(set.MaxAge, own.MaxAge)
		set.Fields[record.ActiveField] = record.Field{Type: record.Flag, Columns: set.Fields[record.ActiveField].Columns}
	}
	p := &Policy{doc: own, kinds: map[string]*kind{}, source: string(source)}
	if err := p.compile(); err != nil {
		return nil, err
	}
	meaning, err := json.Marshal(p.doc)
	sum := sha256.Sum256(meaning)
	p.version = hex.EncodeToString(sum[:8])
	return p, err
}

func decode(source []byte) (document, error) {
	var doc document
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	if err := decoder.Decode(&doc); err != nil && !errors.Is(err, io.EOF) {
		return doc, err
	}
	if err := decoder.Decode(new(any)); !errors.Is(err, io.EOF) {
		return doc, errors.New("a policy is one YAML document; remove the second ---")
	}
	return doc, nil
}

func overlay(base, own *record.Set) *record.Set {
	base = cmp.Or(base, &record.Set{Fields: map[string]record.Field{}})
	if own != nil {
		maps.Copy(base.Fields, own.Fields)
		base.Noun, base.MaxAge = cmp.Or(own.Noun, base.Noun), own.MaxAge
		base.IDColumns = append(own.IDColumns, base.IDColumns...)
	}
	return base
}

// Version identifies what the policy means. Comments and tests do not change it.
func (p *Policy) Version() string { return p.version }

// Source is the policy file as it was given.
func (p *Policy) Source() string { return p.source }

// Set returns the declaration of a record set, or nil.
func (p *Policy) Set(name string) *record.Set { return p.doc.Sets[name] }

// SetNames lists the record sets.
func (p *Policy) SetNames() []string { return slices.Sorted(maps.Keys(p.doc.Sets)) }

// Coverage says what is checked of one action kind.
type Coverage struct {
	Kind   string          `json:"kind"`
	Also   []string        `json:"also"`
	Fields []fieldCoverage `json:"fields"`
}

// fieldCoverage names the checks that read a field. One with none is unchecked.
type fieldCoverage struct {
	Field    string   `json:"field"`
	Type     string   `json:"type"`
	Optional bool     `json:"optional"`
	FreeText bool     `json:"free_text"`
	Checks   []string `json:"checks"`
}

// Coverage lists every kind with its fields.
func (p *Policy) Coverage() []Coverage {
	var all []Coverage
	for _, name := range slices.Sorted(maps.Keys(p.doc.Kinds)) {
		k := p.doc.Kinds[name]
		coverage := Coverage{Kind: name, Also: append([]string{}, k.Also...)}
		for _, name := range slices.Sorted(maps.Keys(k.Fields)) {
			f := k.Fields[name]
			row := fieldCoverage{Field: name, Type: string(f.Type), Optional: f.Optional, FreeText: slices.Contains(k.FreeText, name), Checks: []string{}}
			if k.Each != "" {
				row.Field = k.Each + "[]." + name
			}
			for _, c := range k.Checks {
				if slices.Contains(c.reads(), name) || c.Check == "confidential" && f.Type == record.Text {
					row.Checks = append(row.Checks, c.Check)
				}
			}
			coverage.Fields = append(coverage.Fields, row)
		}
		all = append(all, coverage)
	}
	return all
}
