// Package mcpserver serves Hindsight's MCP tools over HTTP. Each tool is a request on one of the
// guard's own routes, with the caller's key, so it is guarded as that route is.
package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

const banksPath = "/v1/default/banks"

// Session is who a request is from, and the bank that it is about.
type Session struct {
	Guard client.Client
	Bank  string
	// Fixed is true if the URL names the bank. Otherwise a call may name another.
	Fixed bool
}

type sessionKey struct{}

// Server keeps nothing between requests, so any replica can answer any.
type Server struct{ handler http.Handler }

// New returns a Server that takes requests of up to maxBytes.
func New(maxBytes int64) *Server {
	ofOneBank, ofAnyBank := newServer(""), newServer("bank_id")
	listBanks.addTo(ofAnyBank, "")
	choose := func(r *http.Request) *mcp.Server {
		if sessionOf(r.Context()).Fixed {
			return ofOneBank
		}
		return ofAnyBank
	}
	// A page in a browser has no key, and a reverse proxy on loopback sends its own host.
	options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxBytes}
	return &Server{mcp.NewStreamableHTTPHandler(choose, options)}
}

func newServer(moreArguments string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "hindsight", Title: "Hindsight, behind MemoryGuard", Version: "1"}, nil)
	for _, t := range tools {
		t.addTo(server, moreArguments)
	}
	return server
}

// Serve answers one request of an authenticated session.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request, session Session) {
	// As Hindsight does, it answers a client that probes the URL before it has said which protocol it speaks.
	if r.Method == http.MethodGet && r.Header.Get("Mcp-Protocol-Version") == "" {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte("{}"))
		return
	}
	r.Header.Set("Accept", "application/json, text/event-stream")
	s.handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), sessionKey{}, session)))
}

func sessionOf(ctx context.Context) Session {
	session, _ := ctx.Value(sessionKey{}).(Session)
	return session
}

func (t tool) addTo(server *mcp.Server, moreArguments string) {
	hints := &mcp.ToolAnnotations{
		ReadOnlyHint: t.method == get || t.name == "recall" || t.name == "reflect", DestructiveHint: new(t.method == remove), OpenWorldHint: new(false),
	}
	mcp.AddTool(server, &mcp.Tool{Name: t.name, Description: t.about, InputSchema: t.schema(moreArguments), Annotations: hints},
		func(ctx context.Context, _ *mcp.CallToolRequest, arguments jsondoc.Object) (*mcp.CallToolResult, any, error) {
			reply, err := t.call(ctx, sessionOf(ctx), arguments)
			if err != nil {
				return nil, nil, err
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(reply)}}}, nil, nil
		})
}

func (t tool) call(ctx context.Context, session Session, arguments jsondoc.Object) ([]byte, error) {
	if arguments == nil {
		arguments = jsondoc.Object{}
	}
	maps.DeleteFunc(arguments, func(_ string, value any) bool { return value == nil })
	bank, _ := take(arguments, "bank_id").(string)
	bank = cmp.Or(bank, session.Bank)
	if err := ledger.CheckBankName(bank); err != nil {
		return nil, err
	}
	path := t.path
	if path != banksPath {
		path = hindsight.BankPath(bank) + path
	}
	for name, value := range arguments {
		if place := "{" + name + "}"; strings.Contains(t.path, place) {
			id := fmt.Sprint(value)
			// Only a document's id may hold a slash. In another it would lead to another route.
			if id == "" || strings.Contains(id, "/") && name != "document_id" {
				return nil, fmt.Errorf("%s: that is no id", name)
			}
			path = strings.Replace(path, place, hindsight.Escape(id), 1)
			delete(arguments, name)
		}
	}
	if t.body != nil {
		arguments = t.body(arguments)
	}
	var body any = arguments
	if t.method == get || t.method == remove {
		path, body = path+"?"+queryOf(arguments).Encode(), nil
	}
	reply, err := session.Guard.Do(ctx, t.method, path, body, nil)
	return reply.Body, cmp.Or(err, reply.Err())
}

func queryOf(arguments jsondoc.Object) url.Values {
	query := url.Values{}
	for name, value := range arguments {
		if texts := jsondoc.Strings(value); len(texts) > 0 {
			query[name] = texts
		} else if _, empty := value.([]any); !empty {
			query.Set(name, string(jsondoc.Encode(value)))
		}
	}
	return query
}
