package protocol

import (
	"fmt"
	"regexp"

	"github.com/tidwall/gjson"
)

// messages is Anthropic's Messages.
type messages struct{}

// instructionsRole is that of the message which stands for a request's own field of system text.
const instructionsRole = "memoryguard.instructions"

// clientTool matches the types of the tools that the agent runs.
var clientTool = regexp.MustCompile(`^(|custom|(bash|text_editor|computer|memory)_\d+)$`)

func (messages) Name() string       { return "messages" }
func (messages) Provider() Provider { return Anthropic }

func (m messages) Read(body string) (request Request, err error) {
	fields := members(body)
	for _, tool := range fields["tools"].Array() {
		if kind := tool.Get("type").Str; clientTool.MatchString(kind) {
			request.Tools = append(request.Tools, toolOf(tool.Get("name").Str, tool.Get("input_schema")))
		} else {
			request.ProviderTools = append(request.ProviderTools, kind)
		}
	}
	if len(fields["mcp_servers"].Array()) > 0 {
		request.ProviderTools = append(request.ProviderTools, "mcp_servers")
	}
	listed, err := readMessages(m, "messages", fields["messages"])
	request.Messages = append(instructions(m, fields["system"]), listed...)
	return request, err
}

func instructions(p Protocol, text gjson.Result) []Message {
	if !given(text) {
		return nil
	}
	return []Message{p.Message(`{"role":"` + instructionsRole + `","content":` + text.Raw + `}`)}
}

// IsInstructions reports whether the message stands for a request's own field of system text.
func (m Message) IsInstructions() bool {
	return m.Leads && gjson.Get(m.Raw, "role").Str == instructionsRole
}

// write is Write for a protocol that has a field of its own for system text.
func write(body, systemField, listField string, all []Message) string {
	body = remove(body, systemField)
	if len(all) > 0 && all[0].IsInstructions() {
		body, all = setRaw(body, systemField, gjson.Get(all[0].Raw, "content").Raw), all[1:]
	}
	return setRaw(body, listField, list(raws(all)))
}

func (messages) Write(body string, all []Message) string {
	return write(body, "system", "messages", all)
}

func (messages) Message(raw string) Message {
	fields := members(raw)
	speaker := speakerOf(fields["role"].Str)
	message := Message{Raw: raw, Leads: speaker == System}
	if !fields["content"].IsArray() {
		message.addContent(speaker, "", "content", fields["content"])
		return message
	}
	for i, block := range fields["content"].Array() {
		switch path := fmt.Sprint("content.", i); block.Get("type").Str {
		case "tool_use":
			message.addCall(toolUse(block), path+".input", block.Get("input"))
		case "tool_result":
			message.addContent(Result, block.Get("tool_use_id").Str, path+".content", block.Get("content"))
		default:
			message.addBlock(speaker, "", path, block)
		}
	}
	return message
}

func toolUse(block gjson.Result) Call {
	return Call{ID: block.Get("id").Str, Name: block.Get("name").Str, Arguments: block.Get("input").Raw}
}

func (messages) Filter(body string, review *Review) (string, error) {
	if !gjson.Valid(body) || !gjson.Get(body, "content").IsArray() {
		return "", ErrReply
	}
	var sum outcome
	body, err := filterBlocks(body, review, &sum)
	if err != nil {
		return "", err
	}
	return body, review.finish()
}

// filterBlocks takes the stopped calls out of a message.
func filterBlocks(message string, review *Review, sum *outcome) (string, error) {
	review.reply.ID = gjson.Get(message, "id").Str
	var kept []string
	for _, block := range gjson.Get(message, "content").Array() {
		switch block.Get("type").Str {
		case "text":
			review.text.WriteString(block.Get("text").Str + "\n\n")
		case "tool_use":
			if passes, err := review.passes(toolUse(block), sum); err != nil {
				return "", err
			} else if !passes {
				continue
			}
		}
		kept = append(kept, block.Raw)
	}
	if len(sum.reasons) == 0 {
		return message, nil
	}
	if notice := sum.notice(); notice != "" {
		kept = append(kept, set(`{"type":"text"}`, "text", review.setOff(notice)))
		message = set(message, "stop_reason", "end_turn")
	}
	return setRaw(message, "content", list(kept)), nil
}
