package mcpwrap

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/callapi"
	"memoryguard/internal/jsondoc"
)

const (
	guardDeadline = 10 * time.Second
	maxQuestions  = 64
	questionID    = "memoryguard"
)

// question is a call that waits for the user's yes.
type question struct {
	token string
	tool  string
	call  callapi.Call
}

func refusal(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func (p *proxy) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	params := request.Params
	if params.RequestState != "" {
		asked, known := p.takeQuestion(params.RequestState)
		if answer, _ := params.InputResponses[questionID].(*mcp.ElicitResult); !known || answer == nil || answer.Action != "accept" {
			return refusal("MemoryGuard: the user did not approve this call."), nil
		}
		return p.forward(ctx, asked.tool, asked.call)
	}
	p.mutex.Lock()
	tool := p.offered[params.Name]
	p.mutex.Unlock()
	input, err := jsondoc.Decode[jsondoc.Object](params.Arguments)
	if tool == nil || err != nil && len(params.Arguments) > 0 {
		return refusal("MemoryGuard: a call needs one of the server's tools, and an object as its arguments."), nil
	}
	call := p.newCall(params.Name, input)
	// With Claude Code's id, a call that the hook has already taken through the gate is not decided twice.
	call.ID = cmp.Or(jsondoc.String(params.Meta, "claudecode/toolUseId"), call.ID)
	call.Definition = definition(tool)
	capabilities := request.ClientCapabilities()
	call.Unattended = capabilities == nil || capabilities.Elicitation == nil
	decision, err := p.check(ctx, call)
	switch {
	case err != nil:
		return refusal(err.Error()), nil
	case !decision.Verdict.Stops():
		return p.forward(ctx, params.Name, call)
	case decision.Verdict == firewall.Rewrite:
		call.Input = decision.UpdatedInput
	case decision.Verdict != firewall.Ask:
		return refusal(decision.Explain(false)), nil
	}
	return &mcp.CallToolResult{
		RequestState: p.keepQuestion(question{rand.Text(), params.Name, call}),
		InputRequests: mcp.InputRequestMap{questionID: &mcp.ElicitParams{
			Message:         decision.Explain(true) + "\nAccept to run this one call.",
			RequestedSchema: jsondoc.Object{"type": "object", "properties": jsondoc.Object{}},
		}},
	}, nil
}

func (p *proxy) newCall(tool string, input jsondoc.Object) callapi.Call {
	folder, _ := os.Getwd()
	return callapi.Call{Session: p.session, ID: rand.Text(), Tool: firewall.ToolName(p.Name, tool), Input: input, Folder: folder}
}

func (p *proxy) check(ctx context.Context, call callapi.Call) (firewall.Decision, error) {
	ctx, cancel := context.WithTimeout(ctx, guardDeadline)
	defer cancel()
	decision, err := p.Guard.Check(ctx, call)
	if err != nil {
		err = errors.New("MemoryGuard could not check this call: " + err.Error())
	}
	return decision, err
}

// forward sends the arguments that were judged, not the client's bytes, so the server cannot read them otherwise.
func (p *proxy) forward(ctx context.Context, tool string, call callapi.Call) (*mcp.CallToolResult, error) {
	params := &mcp.CallToolParams{Name: tool}
	if call.Input != nil {
		params.Arguments = call.Input
	}
	result, err := p.upstream.CallTool(ctx, params)
	if err != nil {
		call.Failed = true
		p.report(ctx, call, err.Error())
		return nil, err
	}
	call.Failed = result.IsError
	texts := slices.DeleteFunc(slices.Clone(result.Content), func(content mcp.Content) bool {
		_, image := content.(*mcp.ImageContent)
		_, audio := content.(*mcp.AudioContent)
		return image || audio
	})
	p.report(ctx, call, []any{texts, result.StructuredContent})
	return &mcp.CallToolResult{Meta: result.Meta, Content: result.Content, StructuredContent: result.StructuredContent, IsError: result.IsError}, nil
}

// report does not fail the call, which has had its effect.
func (p *proxy) report(ctx context.Context, call callapi.Call, output any) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), guardDeadline)
	defer cancel()
	call.Output = plainJSON(output)
	if err := p.Guard.Report(ctx, call); err != nil {
		p.Log.Warn("a result was not recorded", "tool", call.Tool, "error", err)
	}
}

func (p *proxy) keepQuestion(asked question) (token string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.questions = append(p.questions[max(0, len(p.questions)-maxQuestions):], asked)
	return asked.token
}

func (p *proxy) takeQuestion(token string) (asked question, known bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	i := slices.IndexFunc(p.questions, func(asked question) bool { return asked.token == token })
	if i < 0 {
		return asked, false
	}
	asked = p.questions[i]
	p.questions = slices.Delete(p.questions, i, i+1)
	return asked, true
}
