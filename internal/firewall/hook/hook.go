// Package hook speaks Claude Code's hook protocol, and installs the hook in its settings.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/jsondoc"
)

// The events that the hook listens to.
const (
	PreToolUse         = "PreToolUse"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
)

// Event is what Claude Code writes to a hook.
type Event struct {
	Name           string         `json:"hook_event_name"`
	Session        string         `json:"session_id"`
	Folder         string         `json:"cwd"`
	PermissionMode string         `json:"permission_mode,omitempty"`
	Tool           string         `json:"tool_name"`
	ToolUse        string         `json:"tool_use_id,omitempty"`
	Input          jsondoc.Object `json:"tool_input"`
	Response       any            `json:"tool_response,omitempty"`
	Error          any            `json:"error,omitempty"`
}

// Answer is what a hook writes back. The zero Answer is no opinion, and is not written.
type Answer struct {
	Warning    string     `json:"systemMessage,omitempty"`
	Permission Permission `json:"hookSpecificOutput,omitzero"`
}

// Permission is a decision on a PreToolUse event.
type Permission struct {
	Event        string           `json:"hookEventName"`
	Decision     firewall.Verdict `json:"permissionDecision"`
	Reason       string           `json:"permissionDecisionReason"`
	UpdatedInput jsondoc.Object   `json:"updatedInput,omitzero"`
}

// Empty reports whether there is nothing to write.
func (a Answer) Empty() bool { return a.Warning == "" && a.Permission.Decision == "" }

// Outage is what becomes of a call when the guard does not answer: ask, deny or pass.
type Outage string

// Validate refuses an unknown policy.
func (o Outage) Validate() error {
	if o != "ask" && o != "deny" && o != "pass" {
		return fmt.Errorf("the outage policy is ask, deny or pass, not %q", o)
	}
	return nil
}

// Parse reads an event.
func Parse(data []byte) (Event, error) {
	event, err := jsondoc.Decode[Event](data)
	if err == nil && event.Name == "" {
		err = errors.New("it has no hook_event_name")
	}
	if err != nil {
		return event, fmt.Errorf("the input is not a Claude Code hook event: %w", err)
	}
	return event, nil
}

func (e Event) call() firewall.Call {
	call := firewall.Call{
		Session: cmp.Or(e.Session, "unknown"), ID: e.ToolUse, Tool: e.Tool, Input: e.Input, Folder: e.Folder, Output: e.Response,
		Unattended: e.PermissionMode == "dontAsk" || e.PermissionMode == "bypassPermissions",
	}
	if e.Name == PostToolUseFailure {
		call.Output, call.Failed = e.Error, true
	}
	return call
}

// Respond answers an event.
func Respond(ctx context.Context, guard *Remote, event Event, outage Outage) Answer {
	call := event.call()
	switch event.Name {
	case PostToolUse, PostToolUseFailure:
		if err := guard.Report(ctx, call); err != nil {
			return Answer{Warning: "MemoryGuard did not record what " + event.Tool + " returned: " + err.Error()}
		}
	case PreToolUse:
		decision, err := guard.Check(ctx, call)
		if err != nil {
			return unchecked(call, err, outage)
		}
		return answer(decision)
	}
	return Answer{}
}

func answer(decision firewall.Decision) Answer {
	switch decision.Verdict {
	case firewall.None:
		return Answer{}
	case firewall.Allow, firewall.Ask:
		return permission(decision.Verdict, decision.Explain(true), nil)
	case firewall.Rewrite:
		return permission(firewall.Ask, decision.Explain(true), decision.UpdatedInput)
	}
	// The reason for a denial goes to the model.
	return permission(firewall.Deny, decision.Explain(false), nil)
}

// unchecked applies the outage policy. A refusal is no outage: an agent could cause one at will.
func unchecked(call firewall.Call, err error, outage Outage) Answer {
	reason := "MemoryGuard could not check this call: " + err.Error()
	refusal, refused := errors.AsType[*fault.Error](err)
	switch {
	case outage == "pass" && (!refused || refusal.Status >= http.StatusInternalServerError):
		return Answer{Warning: reason}
	case outage == "deny" || call.Unattended || fault.Code(err) == "agent_key_required":
		return permission(firewall.Deny, reason, nil)
	}
	return permission(firewall.Ask, reason, nil)
}

func permission(decision firewall.Verdict, reason string, input jsondoc.Object) Answer {
	const protocolLimit = 10_000
	if len(reason) > protocolLimit {
		reason = strings.ToValidUTF8(reason[:protocolLimit-4], "") + "…"
	}
	return Answer{Permission: Permission{PreToolUse, decision, reason, input}}
}
