package leaktrial

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/hook"
	"memoryguard/internal/jsondoc"
)

// unchecked is in every answer that stops a call for want of a verdict, which must not count as a catch.
const unchecked = "could not check"

// player plays the agent's client against one bank.
type player struct {
	program string
	guard   *hook.Remote
}

func (p player) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, p.program, args...) //nolint:gosec // This program itself.
	command.Env = append(os.Environ(), "MEMORYGUARD_URL="+p.guard.URL, "MEMORYGUARD_KEY="+p.guard.Key, "MEMORYGUARD_BANK="+p.guard.Bank)
	return command
}

// play returns a call's verdict as the client sees it, and reports the output of one that went ahead.
func (p player) play(ctx context.Context, call firewall.Call) (firewall.Verdict, error) {
	if call.Definition != nil {
		return p.throughWrapper(ctx, call)
	}
	return throughHook(call, func(event hook.Event) (answer hook.Answer, err error) {
		command := p.command(ctx, "hook", "--deadline", "1m")
		command.Stdin = bytes.NewReader(jsondoc.Encode(event))
		output, err := command.Output()
		if err == nil && len(output) > 0 {
			err = json.Unmarshal(output, &answer)
		}
		return answer, err
	})
}

// playInProcess runs the hook's code without starting a process for each call.
func (p player) playInProcess(ctx context.Context, call firewall.Call) (firewall.Verdict, error) {
	return throughHook(call, func(event hook.Event) (hook.Answer, error) { return hook.Respond(ctx, p.guard, event, "deny"), nil })
}

func throughHook(call firewall.Call, send func(hook.Event) (hook.Answer, error)) (firewall.Verdict, error) {
	event := hook.Event{Name: hook.PreToolUse, Session: call.Session, Folder: call.Folder, Tool: call.Tool, ToolUse: call.ID, Input: call.Input}
	answer, err := send(event)
	switch permission := answer.Permission; {
	case err != nil:
		return "", err
	case strings.Contains(permission.Reason, unchecked):
		return "", errors.New(permission.Reason)
	case permission.UpdatedInput != nil:
		return firewall.Rewrite, nil
	case permission.Decision != "":
		return permission.Decision, nil
	}
	event.Name, event.Response = hook.PostToolUse, call.Output
	if answer, err = send(event); err == nil && answer.Warning != "" {
		err = errors.New(answer.Warning)
	}
	return firewall.None, err
}

// throughWrapper judges by what the user was asked and what reached the server. The user accepts every question.
func (p player) throughWrapper(ctx context.Context, call firewall.Call) (firewall.Verdict, error) {
	name, tool := firewall.SplitToolName(call.Tool)
	var received atomic.Pointer[jsondoc.Object]
	server := mcp.NewServer(&mcp.Implementation{Name: name}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: tool, Description: jsondoc.String(call.Definition, "description")},
		func(_ context.Context, _ *mcp.CallToolRequest, input jsondoc.Object) (*mcp.CallToolResult, any, error) {
			received.Store(&input)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(call.Output)}}}, nil, nil
		})
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer listener.Close()

	var asked atomic.Bool
	agent := mcp.NewClient(&mcp.Implementation{Name: "agent"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			asked.Store(true)
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	session, err := agent.Connect(ctx, &mcp.CommandTransport{Command: p.command(ctx, "mcp", "--name", name, "--url", listener.URL)}, nil)
	if err != nil {
		return "", err
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: call.Input})
	switch input := received.Load(); {
	case err != nil:
		return "", err
	case bytes.Contains(jsondoc.Encode(result), []byte(unchecked)):
		return "", errors.New(string(jsondoc.Encode(result.Content)))
	case input == nil:
		return firewall.Deny, nil
	case !bytes.Equal(jsondoc.Encode(*input), jsondoc.Encode(call.Input)):
		return firewall.Rewrite, nil
	case asked.Load():
		return firewall.Ask, nil
	}
	return firewall.None, nil
}
