// Package endpoint reaches an OpenAI-compatible server at a URL as its provider gives it.
package endpoint

import (
	"net/http"
	"net/url"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// Base is the URL without the route that Azure's portal puts on it. Its query stays.
func Base(address string) string {
	path, query, hasQuery := strings.Cut(address, "?")
	path = strings.TrimRight(path, "/")
	for _, route := range []string{"/chat/completions", "/embeddings"} {
		path = strings.TrimSuffix(path, route)
	}
	if hasQuery {
		return path + "?" + query
	}
	return path
}

// Client sends the URL's query, such as Azure's api-version, with every request.
func Client(address, key string) *openai.Client {
	options := openai.DefaultConfig(key)
	base, query, _ := strings.Cut(Base(address), "?")
	options.BaseURL = base
	if parsed, err := url.Parse(base); err == nil && query != "" {
		options.HTTPClient = &http.Client{Transport: withQuery{parsed.Host, query, key}}
	}
	return openai.NewClientWithConfig(options)
}

// withQuery is a transport, so that neither the query nor the key is in an error or follows a redirect to another host.
type withQuery struct{ host, query, key string }

func (q withQuery) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host == q.host {
		r = r.Clone(r.Context())
		r.URL.RawQuery = q.query
		if r.URL.Query().Has("api-version") {
			r.Header.Set("Api-Key", q.key) // where Azure looks for it
		}
	}
	return http.DefaultTransport.RoundTrip(r)
}
