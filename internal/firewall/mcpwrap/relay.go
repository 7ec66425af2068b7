package mcpwrap

import (
	"context"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"memoryguard/internal/jsondoc"
)

// declare offers prompts and resources if the wrapped server does.
func (p *proxy) declare(ours *mcp.ServerCapabilities) {
	if p.upstream == nil || p.upstream.InitializeResult().Capabilities == nil {
		return
	}
	theirs := p.upstream.InitializeResult().Capabilities
	if theirs.Prompts != nil {
		ours.Prompts = &mcp.PromptCapabilities{}
	}
	if theirs.Resources != nil {
		ours.Resources = &mcp.ResourceCapabilities{}
	}
}

// intercept answers the lists, prompts and resources from the wrapped server.
// Each request is built anew, since its metadata is of the client's protocol version.
func (p *proxy) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		switch request := request.(type) {
		case *mcp.ListToolsRequest:
			return p.listTools(ctx, func() (mcp.Result, error) { return next(ctx, method, request) })
		case *mcp.ListPromptsRequest:
			return p.upstream.ListPrompts(ctx, &mcp.ListPromptsParams{Cursor: orZero(request.Params).Cursor})
		case *mcp.ListResourcesRequest:
			return p.upstream.ListResources(ctx, &mcp.ListResourcesParams{Cursor: orZero(request.Params).Cursor})
		case *mcp.ListResourceTemplatesRequest:
			return p.upstream.ListResourceTemplates(ctx, &mcp.ListResourceTemplatesParams{Cursor: orZero(request.Params).Cursor})
		case *mcp.GetPromptRequest:
			params := &mcp.GetPromptParams{Name: request.Params.Name, Arguments: request.Params.Arguments}
			return p.checked(ctx, method, params, func() (mcp.Result, error) { return p.upstream.GetPrompt(ctx, params) })
		case *mcp.ReadResourceRequest:
			params := &mcp.ReadResourceParams{URI: request.Params.URI}
			return p.checked(ctx, method, jsondoc.Object{"resource": params.URI}, func() (mcp.Result, error) { return p.upstream.ReadResource(ctx, params) })
		}
		return next(ctx, method, request)
	}
}

func orZero[T any](params *T) *T {
	if params == nil {
		return new(T)
	}
	return params
}

func (p *proxy) listTools(ctx context.Context, registered func() (mcp.Result, error)) (mcp.Result, error) {
	approved, _, err := p.review(ctx)
	if err != nil {
		return nil, err
	}
	result, err := registered()
	list, ok := result.(*mcp.ListToolsResult)
	if err != nil || !ok {
		return nil, err
	}
	own := slices.DeleteFunc(list.Tools, func(tool *mcp.Tool) bool { return !p.Memory || !slices.Contains(memoryTools, tool.Name) })
	own = append(own, approved...)
	list.Tools, list.NextCursor = own, ""
	return list, nil
}

// checked treats a request that carries the model's text to the server as a call.
func (p *proxy) checked(ctx context.Context, method string, params any, send func() (mcp.Result, error)) (mcp.Result, error) {
	input, _ := plainJSON(params).(jsondoc.Object)
	call := p.newCall(method, input)
	call.Unattended = true
	decision, err := p.check(ctx, call)
	if err != nil {
		return nil, err
	} else if decision.Verdict.Stops() {
		return nil, errors.New(decision.Explain(false))
	}
	result, err := send()
	if err != nil {
		return nil, err
	}
	p.report(ctx, call, result)
	return result, nil
}
