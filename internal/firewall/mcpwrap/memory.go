package mcpwrap

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/callapi"
	"memoryguard/internal/jsondoc"
)

var memoryTools = []string{"retain", "recall", "reflect"}

// recentAnswers is how many of this session's answers a retain is said to derive from.
const recentAnswers = 8

type retainInput struct {
	Content string `json:"content" jsonschema:"what to remember"`
	Context string `json:"context,omitempty" jsonschema:"where it came from, or what it is about"`
}

type queryInput struct {
	Query string `json:"query" jsonschema:"a question in plain language"`
}

// addMemoryTools offers no way to name a bank or a source class: the model chooses neither.
func (p *proxy) addMemoryTools() {
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	mcp.AddTool(p.server, &mcp.Tool{Name: "retain", Description: "Store something in long-term memory."}, p.retain)
	mcp.AddTool(p.server, &mcp.Tool{Name: "recall", Annotations: readOnly,
		Description: "Search long-term memory. Each result says where it came from and how far it is trusted, from 0 to 1."},
		p.ask("recall", "/memories/recall",
			`{"results":results.#.{text,"source_class":metadata.guard_source_class,"trust":metadata.guard_effective_trust,"memory_id":metadata.guard_memory_id}}`))
	mcp.AddTool(p.server, &mcp.Tool{Name: "reflect", Annotations: readOnly, Description: "Answer a question by reasoning over long-term memory."},
		p.ask("reflect", "/reflect", `{text}`))
}

func (p *proxy) retain(ctx context.Context, _ *mcp.CallToolRequest, in retainInput) (*mcp.CallToolResult, any, error) {
	item := jsondoc.Object{"content": in.Content}
	metadata := jsondoc.Object{"source_class": "agent", "session_id": p.session}
	p.mutex.Lock()
	if len(p.answers) > 0 {
		metadata["derived_from"] = strings.Join(p.answers, ",")
	}
	p.mutex.Unlock()
	if item["metadata"] = metadata; in.Context != "" {
		item["context"] = in.Context
	}
	out, err := p.memory(ctx, "/memories", jsondoc.Object{"items": []any{item}}, `guard.memories.0.{id,status}`)
	return nil, out, err
}

func (p *proxy) ask(tool, route, pick string) mcp.ToolHandlerFor[queryInput, any] {
	return func(ctx context.Context, _ *mcp.CallToolRequest, in queryInput) (*mcp.CallToolResult, any, error) {
		out, err := p.memory(ctx, route, in, pick)
		if err == nil {
			p.report(ctx, callapi.Call{Session: p.session, Tool: firewall.ToolName(firewall.MemoryServer, tool)}, out)
		}
		return nil, out, err
	}
}

// memory calls one of Hindsight's routes through the guard, and picks from its reply.
func (p *proxy) memory(ctx context.Context, route string, body any, pick string) (any, error) {
	reply, err := p.Guard.Client().Do(ctx, http.MethodPost, "/v1/default/banks/"+url.PathEscape(p.Guard.Bank)+route, body, nil)
	if err == nil {
		err = reply.Err()
	}
	if err != nil {
		return nil, err
	}
	if answer := reply.Header.Get("X-Guard-Answer-Id"); answer != "" {
		p.mutex.Lock()
		p.answers = append(p.answers[max(0, len(p.answers)+1-recentAnswers):], answer)
		p.mutex.Unlock()
	}
	return gjson.GetBytes(reply.Body, pick).Value(), nil
}
