package mcpwrap

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// HTTPClient reaches a wrapped server with the user's headers, each "Name: value".
func HTTPClient(headers []string) *http.Client {
	return &http.Client{Transport: withHeaders(headers), CheckRedirect: checkRedirect}
}

// checkRedirect follows a server that moves /mcp to /mcp/. The headers may hold a key, so they go to no other server.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const most = 5
	switch status := next.Response.StatusCode; {
	case len(earlier) > most:
		return errors.New("the server redirects in a loop")
	case !sameServer(earlier[len(earlier)-1].URL, next.URL):
		return fmt.Errorf("the server redirects to %s://%s; if you trust that address, give it as --url", next.URL.Scheme, next.URL.Host)
	case status != http.StatusTemporaryRedirect && status != http.StatusPermanentRedirect:
		return fmt.Errorf("the server redirects with %d, which drops the request's body; give %s as --url", status, next.URL.Redacted())
	}
	return nil
}

// sameServer also lets a host move from HTTP to HTTPS, on the usual ports.
func sameServer(from, to *url.URL) bool {
	upgraded := to.Scheme == "https" && from.Port() == ""
	return strings.EqualFold(from.Host, to.Host) && (from.Scheme == to.Scheme || upgraded)
}

type withHeaders []string

func (headers withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ":")
		request.Header.Set(name, strings.TrimSpace(value))
	}
	return http.DefaultTransport.RoundTrip(request)
}
