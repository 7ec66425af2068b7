package mcpwrap

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestRedirectsStayOnTheServer(t *testing.T) {
	var strayed atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Store(true) }))
	defer other.Close()
	tools := mcp.NewServer(&mcp.Implementation{Name: "tracker"}, nil)
	mcp.AddTool(tools, &mcp.Tool{Name: "ping"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{}, nil, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, nil)
	routes := http.NewServeMux()
	routes.HandleFunc("/mcp/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "k1" {
			t.Error("the header was lost on the way")
		}
		handler.ServeHTTP(w, r)
	})
	routes.Handle("/mcp", http.RedirectHandler("/mcp/", http.StatusTemporaryRedirect))
	routes.Handle("/moved", http.RedirectHandler("/mcp", http.StatusPermanentRedirect))
	routes.Handle("/found", http.RedirectHandler("/mcp/", http.StatusFound))
	routes.Handle("/loop", http.RedirectHandler("/loop", http.StatusTemporaryRedirect))
	routes.Handle("/away", http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	server := httptest.NewServer(routes)
	defer server.Close()

	for path, refusal := range map[string]string{"/mcp": "", "/moved": "", "/found": "302", "/loop": "in a loop", "/away": "if you trust"} {
		transport := &mcp.StreamableClientTransport{Endpoint: server.URL + path, HTTPClient: HTTPClient([]string{"X-Key: k1"})}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), transport, nil)
		if err == nil {
			_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ping"})
			session.Close()
		}
		if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: %v", path, err)
		}
	}
	if strayed.Load() {
		t.Error("the key went to another server")
	}
	plain, secure := &url.URL{Scheme: "http", Host: "a.example"}, &url.URL{Scheme: "https", Host: "a.example"}
	if !sameServer(plain, secure) || sameServer(secure, plain) {
		t.Error("a host may move to HTTPS, and never from it")
	}
}
