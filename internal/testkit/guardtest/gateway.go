package guardtest

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"memoryguard/internal/app/config"
)

// ProviderKey is the key that a guard with a Model sends it.
const ProviderKey = "the-providers-key"

// Model makes a handler both of the gateway's upstreams.
func Model(model http.Handler) Option {
	return func(t testing.TB, settings *config.Config) {
		server := httptest.NewServer(model)
		t.Cleanup(server.Close)
		settings.Gateway.OpenAI = config.Upstream{URL: server.URL + "/v1", Key: ProviderKey}
		settings.Gateway.Anthropic = config.Upstream{URL: server.URL, Key: ProviderKey}
	}
}
