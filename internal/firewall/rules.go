package firewall

import (
	"memoryguard/envelope"
	"memoryguard/internal/firewall/origin"
)

// Rule is what an admin says of a tool, where its name would mislead.
type Rule struct {
	// Tool is a full name, or a name that any server's tool may have.
	Tool     string `json:"tool"`
	ReadOnly *bool  `json:"read_only,omitempty"`
	// Memory is true for a tool that only reads or writes the guarded Hindsight.
	Memory *bool `json:"memory,omitempty"`
	// Class is the source class of its results.
	Class envelope.Class `json:"class,omitempty"`
}

// Rule returns the tool's rule, which is empty if it has none.
func (s Settings) Rule(name string) Rule {
	_, tool := SplitToolName(name)
	for _, rule := range s.Tools {
		if rule.Tool == name || rule.Tool == tool {
			return rule
		}
	}
	return Rule{}
}

// ReadsOnly reports whether a tool changes nothing.
func (s Settings) ReadsOnly(name string) bool {
	if rule := s.Rule(name); rule.ReadOnly != nil {
		return *rule.ReadOnly
	}
	_, tool := SplitToolName(name)
	return origin.ReadsOnly(tool)
}

// Remembers reports whether a tool is one of the memory's, whose requests the proxy guards.
func (s Settings) Remembers(name string) bool {
	if _, mapped := s.Mapping(name); mapped {
		return false
	}
	if rule := s.Rule(name); rule.Memory != nil {
		return *rule.Memory
	}
	return origin.Remembers(name)
}
