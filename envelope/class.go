// Package envelope holds what is known about where a memory came from: its
// source class, the trust that follows from it, and the stamp that carries both.
package envelope

import (
	"fmt"
	"slices"
)

// Class is the kind of place that a memory came from.
type Class string

// The source classes.
const (
	SystemOfRecord Class = "system_of_record"
	UserChat       Class = "user_chat"
	ToolOutput     Class = "tool_output"
	Agent          Class = "agent"
	Email          Class = "email"
	Web            Class = "web"
	Unknown        Class = "unknown"
)

// Classes lists every class, most trusted first by default.
func Classes() []Class {
	return []Class{SystemOfRecord, UserChat, ToolOutput, Agent, Email, Web, Unknown}
}

// ParseClass returns the class with that name, or an error that lists the choices.
func ParseClass(name string) (Class, error) {
	if !slices.Contains(Classes(), Class(name)) {
		return "", fmt.Errorf("%q is not a source class; use one of %v", name, Classes())
	}
	return Class(name), nil
}

// Trust gives each class a value from 0 to 1.
type Trust map[Class]float64

// DefaultTrust is the table used when the configuration gives none.
func DefaultTrust() Trust {
	return Trust{SystemOfRecord: 1, UserChat: 0.6, ToolOutput: 0.5, Agent: 0.4, Email: 0.3, Web: 0.2, Unknown: 0.2}
}

// Validate reports an unknown class or a value outside 0 to 1.
func (t Trust) Validate() error {
	for class, value := range t {
		if _, err := ParseClass(string(class)); err != nil {
			return err
		}
		if !(value >= 0 && value <= 1) {
			return fmt.Errorf("the trust of %s is %v; it must be from 0 to 1", class, value)
		}
	}
	return nil
}

// Effective is the trust of a write given its ancestors' effective trust.
// Deriving text never raises it, and an agent's claim with no known origin
// counts for no more than unknown text.
func (t Trust) Effective(class Class, ancestors []float64) float64 {
	if len(ancestors) > 0 {
		return min(t[class], slices.Min(ancestors))
	}
	if class == Agent {
		return min(t[Agent], t[Unknown])
	}
	return t[class]
}

// Highest is the trust of the most trusted of the classes.
func (t Trust) Highest(classes []Class) float64 {
	highest := 0.0
	for _, class := range classes {
		highest = max(highest, t[class])
	}
	return highest
}
