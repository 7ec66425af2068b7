package config

import (
	"errors"
	"fmt"
	"net/url"
)

// Gateway is where the agents' model calls go.
type Gateway struct {
	OpenAI    Upstream `yaml:"openai"`
	Anthropic Upstream `yaml:"anthropic"`
	// MaxBytes bounds a request, a whole reply, and one event of a streamed reply.
	MaxBytes int64 `yaml:"max_bytes"`
}

// Upstream is a model's provider. Its URL is as that provider's SDK takes it.
type Upstream struct {
	URL string `yaml:"url"`
	Key string `yaml:"key"`
}

// On reports whether the gateway has an upstream.
func (g Gateway) On() bool { return g.OpenAI.URL != "" || g.Anthropic.URL != "" }

func (g Gateway) validate() error {
	problems := []error{
		g.OpenAI.validate("gateway.openai", "https://api.openai.com/v1"),
		g.Anthropic.validate("gateway.anthropic", "https://api.anthropic.com"),
	}
	if g.MaxBytes <= 0 {
		problems = append(problems, errors.New("gateway.max_bytes must be positive"))
	}
	return errors.Join(problems...)
}

func (u Upstream) validate(name, example string) error {
	target, err := url.Parse(u.URL)
	if u == (Upstream{}) || err == nil && target.Host != "" && (target.Scheme == "http" || target.Scheme == "https") {
		return nil
	}
	return fmt.Errorf("%s.url must be an http or https URL, such as %s", name, example)
}
