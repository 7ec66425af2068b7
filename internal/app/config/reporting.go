package config

import (
	"errors"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Tracing is the OpenTelemetry collector that gets the guard's spans. Without a URL none is recorded.
type Tracing struct {
	// URL is that of OTLP over HTTP, with or without /v1/traces.
	URL string `yaml:"url"`
	// Headers are each "Name: value".
	Headers []string `yaml:"headers"`
	// Sample is the share of requests without a traceparent that are traced.
	Sample float64 `yaml:"sample"`
}

func (t Tracing) validate() error {
	switch {
	case t.URL != "" && !isWeb(t.URL):
		return errors.New("tracing.url must be an http:// or https:// URL, such as http://localhost:4318")
	case !(t.Sample >= 0 && t.Sample <= 1):
		return errors.New("tracing.sample must be from 0 to 1")
	}
	for _, header := range t.Headers {
		if name, _, ok := strings.Cut(header, ":"); !ok || !httpguts.ValidHeaderFieldName(name) {
			return errors.New(`each of tracing.headers must be "Name: value"`)
		}
	}
	return nil
}

func validatePublicURL(address string) error {
	if address != "" && !isWeb(address) {
		return errors.New("public_url must be an http:// or https:// URL, such as https://guard.example")
	}
	return nil
}

func isWeb(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Hostname() != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
