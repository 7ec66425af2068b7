package service

import (
	"context"

	"memoryguard/internal/ledger"
)

// Playground gives the bodies of the playground's replies. It drives a whole guard through the API, so it stands
// above both, and the server hands it in.
type Playground interface {
	Scenarios() (any, error)
	Play(context.Context, ledger.Caller, Play) (any, error)
}

// Play names a scenario. With a text, that text arrives in the scenario's bank in place of its steps.
type Play struct {
	Scenario    string `json:"scenario,omitempty"`
	Text        string `json:"text,omitempty"`
	SourceClass string `json:"source_class,omitempty"`
	Question    string `json:"question,omitempty"`
}
