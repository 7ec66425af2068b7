package hook

import (
	"cmp"
	"strings"

	"memoryguard/internal/firewall/callapi"
	"memoryguard/internal/jsondoc"
)

// agent is the program that runs the hook. Several load Claude Code's settings, so only the event tells which.
type agent int

const (
	claudeCode agent = iota
	codex
	cursor
	gemini
)

const knownAgents = "Claude Code, Codex, Cursor or Gemini CLI"

func agentOf(event string, fields jsondoc.Object) agent {
	switch {
	case event == "BeforeTool" || event == "AfterTool":
		return gemini
	case fields["cursor_version"] != nil || event[:1] == strings.ToLower(event[:1]):
		return cursor
	case fields["turn_id"] != nil:
		return codex
	}
	return claudeCode
}

const shell = "Bash"

// builtIns gives an agent's own tools the names of Claude Code's, by which the firewall knows that they stay on the machine.
var builtIns = map[agent]map[string]string{
	codex: {"update_plan": "TodoWrite", "view_image": "Read", "spawn_agent": "Agent", "send_input": "SendMessage", "send_message": "SendMessage"},
	cursor: {
		"Shell": shell, "StrReplace": "Edit", "EditNotebook": "Edit", "Delete": "LS", "List": "LS", "ReadLints": "LSP", "SemanticSearch": "Grep",
	},
	gemini: {
		"run_shell_command": shell, "read_file": "Read", "read_many_files": "Read", "write_file": "Write", "replace": "Edit",
		"list_directory": "LS", "grep_search": "Grep", "search_file_content": "Grep", "write_todos": "TodoWrite", "save_memory": "TodoWrite",
		"ask_user": "AskUserQuestion", "activate_skill": "Skill", "google_web_search": "WebSearch",
	},
}

// tool returns an event's tool and input as the firewall names them.
func (a agent) tool(event string, fields jsondoc.Object) (string, jsondoc.Object) {
	switch event {
	case "beforeShellExecution", "afterShellExecution":
		return shell, jsondoc.Object{"command": fields["command"]}
	case "beforeReadFile":
		return "Read", jsondoc.Object{"file_path": fields["file_path"]}
	}
	name := jsondoc.String(fields, "tool_name")
	input, isObject := unwrapJSON(fields["tool_input"]).(jsondoc.Object)
	if !isObject && fields["tool_input"] != nil {
		input = jsondoc.Object{"input": fields["tool_input"]}
	}
	if context := jsondoc.Child(fields, "mcp_context"); context != nil {
		return serverTool(jsondoc.String(context, "server_name"), cmp.Or(jsondoc.String(context, "tool_name"), name)), input
	}
	if tool, marked := strings.CutPrefix(name, "MCP:"); marked || strings.HasSuffix(event, "MCPExecution") {
		return serverTool(jsondoc.String(fields, "mcp_server_name"), tool), input
	}
	return cmp.Or(builtIns[a][name], name), input
}

func serverTool(server, tool string) string { return "mcp__" + cmp.Or(server, "unnamed") + "__" + tool }

// form puts an answer as the agent reads it: a reply, which is nil for no opinion, and a line for its log.
// Earned trust is passed on to Claude Code alone.
func (a agent) form(answer Answer) (reply any, log string) {
	denied := answer.Permission.Decision.Stops() && answer.Permission.Decision != ""
	reason := answer.Permission.Reason
	switch {
	case a == claudeCode && answer.Permission.Decision != "":
		return answer, ""
	case a == codex && denied:
		return permission(callapi.Deny, reason, nil), ""
	case a == cursor && denied:
		return map[string]string{"permission": "deny", "user_message": reason, "agent_message": reason}, ""
	case a == gemini && denied:
		return map[string]string{"decision": "deny", "reason": reason}, ""
	case a == cursor || answer.Warning == "":
		// Cursor shows no message without a decision.
		return nil, answer.Warning
	}
	return Answer{Warning: answer.Warning}, ""
}
