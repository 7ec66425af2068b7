// Package hook answers the hook events of coding agents. It runs twice for every
// tool call, so it links the standard library and little else.
package hook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall/callapi"
	"memoryguard/internal/jsondoc"
)

// Answer is what a hook writes back, in Claude Code's form. The zero Answer is no opinion.
type Answer struct {
	Warning    string     `json:"systemMessage,omitempty"`
	Permission Permission `json:"hookSpecificOutput,omitzero"`
}

// Permission is a decision on a call that is about to run.
type Permission struct {
	Event        string          `json:"hookEventName"`
	Decision     callapi.Verdict `json:"permissionDecision"`
	Reason       string          `json:"permissionDecisionReason"`
	UpdatedInput jsondoc.Object  `json:"updatedInput,omitzero"`
}

// Outage is what becomes of a call when the guard does not answer: ask, deny or pass.
type Outage string

// Validate refuses an unknown policy.
func (o Outage) Validate() error {
	if o != "ask" && o != "deny" && o != "pass" {
		return fmt.Errorf("the outage policy is ask, deny or pass, not %q", o)
	}
	return nil
}

// Respond answers an event.
func Respond(ctx context.Context, guard *Remote, event Event, outage Outage) Answer {
	call := event.call()
	switch event.moment() {
	case before:
		decision, err := guard.Check(ctx, call)
		if err != nil {
			return unchecked(call, err, outage)
		}
		return answer(decision)
	case after, failed:
		if err := guard.Report(ctx, call); err != nil {
			return Answer{Warning: "MemoryGuard did not record what " + call.Tool + " returned: " + err.Error()}
		}
	case unknown:
		return Answer{Warning: fmt.Sprintf("MemoryGuard does not know the event %q, and checked nothing.", event.Name)}
	}
	return Answer{}
}

func answer(decision callapi.Decision) Answer {
	switch decision.Verdict {
	case callapi.None:
		return Answer{}
	case callapi.Allow, callapi.Ask:
		return permission(decision.Verdict, decision.Explain(true), nil)
	case callapi.Rewrite:
		return permission(callapi.Ask, decision.Explain(true), decision.UpdatedInput)
	}
	// The reason for a denial goes to the model.
	return permission(callapi.Deny, decision.Explain(false), nil)
}

// unchecked applies the outage policy. A refusal is no outage: an agent could cause one at will.
func unchecked(call callapi.Call, err error, outage Outage) Answer {
	reason := "MemoryGuard could not check this call: " + err.Error()
	refusal, refused := errors.AsType[*fault.Error](err)
	switch {
	case outage == "pass" && (!refused || refusal.Status >= http.StatusInternalServerError):
		return Answer{Warning: reason}
	case outage == "deny" || call.Unattended || fault.Code(err) == "agent_key_required":
		return permission(callapi.Deny, reason, nil)
	}
	return permission(callapi.Ask, reason, nil)
}

func permission(decision callapi.Verdict, reason string, input jsondoc.Object) Answer {
	const protocolLimit = 10_000
	if len(reason) > protocolLimit {
		reason = strings.ToValidUTF8(reason[:protocolLimit-4], "") + "…"
	}
	return Answer{Permission: Permission{PreToolUse, decision, reason, input}}
}
