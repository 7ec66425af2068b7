package hook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"memoryguard/internal/firewall/callapi"
	"memoryguard/internal/jsondoc"
)

// The events of Claude Code that the hook listens to.
const (
	PreToolUse         = "PreToolUse"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
)

// Event is what an agent writes to a hook.
type Event struct {
	Name           string
	Session        string
	Folder         string
	PermissionMode string
	Tool           string
	ToolUse        string
	Input          jsondoc.Object
	// Response is the tool's output, or its error.
	Response any

	agent agent
}

// moment is when in a tool call an event comes.
type moment int

const (
	unknown moment = iota
	before
	after
	failed
	// aside is for a known event that neither starts nor ends a call.
	aside
)

const asides = "SessionStart SessionEnd Setup UserPromptSubmit UserPromptExpansion Stop StopFailure SubagentStart SubagentStop " +
	"Notification PreCompact PostCompact PermissionRequest PermissionDenied PostToolBatch TaskCreated TaskCompleted TeammateIdle " +
	"ConfigChange CwdChanged FileChanged InstructionsLoaded WorktreeCreate WorktreeRemove Elicitation ElicitationResult " +
	"BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection PreCompress " +
	"sessionStart sessionEnd beforeSubmitPrompt stop subagentStart subagentStop preCompact afterAgentResponse afterAgentThought " +
	"afterFileEdit beforeTabFileRead afterTabFileEdit"

func (e Event) moment() moment {
	switch e.Name {
	case PreToolUse, "preToolUse", "beforeShellExecution", "beforeMCPExecution", "BeforeTool":
		return before
	// Cursor's beforeReadFile comes with the file's content.
	case PostToolUse, "postToolUse", "afterShellExecution", "afterMCPExecution", "beforeReadFile", "AfterTool":
		return after
	case PostToolUseFailure, "postToolUseFailure":
		return failed
	}
	if slices.Contains(strings.Fields(asides), e.Name) {
		return aside
	}
	return unknown
}

// Parse reads an event. It refuses an unknown one that holds a call, which would otherwise run unchecked.
func Parse(data []byte) (Event, error) {
	fields, err := jsondoc.Decode[jsondoc.Object](bytes.TrimPrefix(data, []byte("\ufeff")))
	name := jsondoc.String(fields, "hook_event_name")
	if err == nil && name == "" {
		err = errors.New("it has no hook_event_name")
	}
	if err != nil {
		return Event{}, fmt.Errorf("the input is not a hook event of %s: %w", knownAgents, err)
	}
	event := Event{
		Name:           name,
		Session:        firstText(fields, "session_id", "conversation_id"),
		Folder:         cmp.Or(jsondoc.String(fields, "cwd"), append(jsondoc.List[string](fields, "workspace_roots"), "")[0]),
		PermissionMode: jsondoc.String(fields, "permission_mode"),
		ToolUse:        jsondoc.String(fields, "tool_use_id"),
		Response:       first(fields, "tool_response", "tool_output", "result_json", "output", "content", "error", "error_message"),
		agent:          agentOf(name, fields),
	}
	event.Tool, event.Input = event.agent.tool(name, fields)
	if event.agent == cursor {
		event.Response = unwrapJSON(event.Response)
	}
	switch moment := event.moment(); {
	case moment == unknown && first(fields, "tool_name", "tool_input", "command") != nil:
		return event, fmt.Errorf("the event %q is not one of %s, so its call cannot be checked", name, knownAgents)
	case moment == before && event.Tool == "":
		return event, fmt.Errorf("the event %s names no tool, so its call cannot be checked", name)
	}
	return event, nil
}

// MarshalJSON writes the event as Claude Code does.
func (e Event) MarshalJSON() ([]byte, error) {
	return jsondoc.Encode(jsondoc.Object{
		"hook_event_name": e.Name, "session_id": e.Session, "cwd": e.Folder, "permission_mode": e.PermissionMode,
		"tool_name": e.Tool, "tool_use_id": e.ToolUse, "tool_input": e.Input, "tool_response": e.Response,
	}), nil
}

func (e Event) call() callapi.Call {
	call := callapi.Call{
		Session: cmp.Or(e.Session, "unknown"), ID: e.ToolUse, Tool: e.Tool, Input: e.Input, Folder: e.Folder,
		Output: e.Response, Failed: e.moment() == failed,
		// The other agents run a call on "ask", so to them a doubt must be a denial.
		Unattended: e.agent != claudeCode || e.PermissionMode == "dontAsk" || e.PermissionMode == "bypassPermissions",
	}
	if folder := firstText(e.Input, "working_directory", "dir_path", "cwd"); folder != "" && e.Tool == shell {
		if !path.IsAbs(folder) {
			folder = path.Join(e.Folder, folder)
		}
		call.Folder = folder
	}
	return call
}

func first(fields jsondoc.Object, names ...string) any {
	for _, name := range names {
		if value := fields[name]; value != nil {
			return value
		}
	}
	return nil
}

func firstText(fields jsondoc.Object, names ...string) string {
	text, _ := first(fields, names...).(string)
	return text
}

// unwrapJSON opens an object that was sent as a string of JSON.
func unwrapJSON(value any) any {
	if text, ok := value.(string); ok && jsondoc.Check([]byte(text)) == nil {
		if object, err := jsondoc.Decode[jsondoc.Object]([]byte(text)); err == nil {
			return object
		}
	}
	return value
}
