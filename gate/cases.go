package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"memoryguard/internal/action/record"
)

// tests is the part of a policy file that says what the policy should decide.
type tests struct {
	Records map[string]map[string]literal `yaml:"records"`
	Cases   []testCase                    `yaml:"cases"`
}

type testCase struct {
	Name   string  `yaml:"name"`
	Kind   string  `yaml:"kind"`
	Fields literal `yaml:"fields"`
	// After is the fields of actions of the same kind that went through first.
	After   []literal `yaml:"after"`
	Vouched []string  `yaml:"vouched"`
	Verdict Verdict   `yaml:"verdict"`
	Reasons []string  `yaml:"reasons"`
}

// literal is YAML whose numbers stay as they were typed, so that 00441 keeps its zeros.
type literal struct{ value any }

func (l *literal) UnmarshalYAML(node *yaml.Node) error {
	quoteNumbers(node)
	return node.Decode(&l.value)
}

func quoteNumbers(node *yaml.Node) {
	if tag := node.ShortTag(); node.Kind == yaml.ScalarNode && tag != "!!bool" && tag != "!!null" && tag != "!!merge" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		quoteNumbers(child)
	}
}

// CaseResult is the outcome of one of the policy's own cases.
type CaseResult struct {
	Name    string   `json:"name"`
	Passed  bool     `json:"passed"`
	Want    string   `json:"want"`
	Verdict Verdict  `json:"verdict"`
	Reasons []Reason `json:"reasons"`
}

// RunCases decides each case of the policy file against the file's own records.
func (p *Policy) RunCases() ([]CaseResult, error) {
	facts, err := p.testFacts()
	if err != nil {
		return nil, err
	}
	results := []CaseResult{}
	for i, c := range p.doc.Tests.Cases {
		name := cmp.Or(c.Name, fmt.Sprint("case ", i+1))
		if !slices.Contains([]Verdict{Allow, Hold, Block}, c.Verdict) {
			return nil, fmt.Errorf("tests: %s: verdict must be allow, hold or block", name)
		}
		facts.Reserved, facts.Vouched = map[string][]Reservation{}, map[string]bool{}
		for _, value := range c.Vouched {
			facts.Vouched[value] = true
		}
		var decision Decision
		for _, fields := range append(slices.Clone(c.After), c.Fields) {
			if decision.Verdict != Block {
				for _, r := range decision.Reserve {
					facts.Reserved[r.Scope] = append(facts.Reserved[r.Scope], r)
				}
			}
			encoded, err := json.Marshal(fields.value)
			if err != nil {
				return nil, fmt.Errorf("tests: %s: %w", name, err)
			}
			decision = p.Read(c.Kind, encoded).Decide(facts)
		}
		result := CaseResult{Name: name, Want: string(c.Verdict), Verdict: decision.Verdict, Reasons: decision.Reasons, Passed: decision.Verdict == c.Verdict}
		if len(c.Reasons) > 0 {
			result.Want += fmt.Sprint(" ", c.Reasons)
			result.Passed = result.Passed && slices.Equal(record.Union(Codes(decision.Reasons)), record.Union(c.Reasons))
		}
		results = append(results, result)
	}
	return results, nil
}

func (p *Policy) testFacts() (Facts, error) {
	facts := Facts{Records: record.Index{}}
	for _, name := range slices.Sorted(maps.Keys(p.doc.Tests.Records)) {
		set, records := p.Set(name), p.doc.Tests.Records[name]
		if set == nil {
			return facts, fmt.Errorf("tests.records: no set is called %q", name)
		}
		for _, id := range slices.Sorted(maps.Keys(records)) {
			given, _ := records[id].value.(map[string]any)
			data, err := set.Clean(given)
			if err != nil {
				return facts, fmt.Errorf("tests.records.%s.%s: %w", name, id, err)
			}
			facts.Records.Add(set, record.Record{Set: name, ID: id, Data: data})
			for _, address := range set.OfType(data, record.Email, record.Contact) {
				if domain := record.DomainOf(address); domain != "" {
					facts.Domains = append(facts.Domains, domain)
				}
			}
			facts.Domains = append(facts.Domains, set.OfType(data, record.Domain)...)
		}
	}
	return facts, nil
}
