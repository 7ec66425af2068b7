package protocol

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"
)

// chat is OpenAI's Chat Completions.
type chat struct{}

func (chat) Name() string       { return "chat/completions" }
func (chat) Provider() Provider { return OpenAI }

func (c chat) Read(body string) (request Request, err error) {
	fields := members(body)
	if given(fields["functions"]) {
		return request, refuse("functions: the guard checks calls only in their present form; send them as tools")
	}
	for _, tool := range fields["tools"].Array() {
		switch kind := cmp.Or(tool.Get("type").Str, "function"); kind {
		case "function", "custom":
			request.Tools = append(request.Tools, toolOf(tool.Get(kind+".name").Str, tool.Get(kind+".parameters")))
		default:
			request.ProviderTools = append(request.ProviderTools, kind)
		}
	}
	if given(fields["web_search_options"]) {
		request.ProviderTools = append(request.ProviderTools, "web_search")
	}
	request.Messages, err = readMessages(c, "messages", fields["messages"])
	return request, err
}

func (chat) Message(raw string) Message {
	fields := members(raw)
	speaker := speakerOf(fields["role"].Str)
	message := Message{Raw: raw, Leads: speaker == System}
	message.addContent(speaker, fields["tool_call_id"].Str, "content", fields["content"])
	for i, entry := range fields["tool_calls"].Array() {
		message.addCall(chatCall(entry), fmt.Sprint("tool_calls.", i, ".function.arguments"), entry.Get("function.arguments"))
	}
	// Compatible servers have the agent send the model's reasoning back, and do not sign it.
	for _, name := range []string{"reasoning_content", "reasoning"} {
		if speaker == Assistant && fields[name].Type == gjson.String {
			message.addContent(speaker, "", name, fields[name])
		}
	}
	return message
}

func chatCall(entry gjson.Result) Call {
	call := Call{ID: entry.Get("id").Str}
	if custom := entry.Get("custom"); custom.IsObject() && entry.Get("type").Str != "function" {
		call.Name, call.Arguments = custom.Get("name").Str, set(`{}`, "input", custom.Get("input").Str)
		return call
	}
	// Some compatible servers give the arguments as an object, which String leaves as JSON.
	call.Name, call.Arguments = entry.Get("function.name").Str, entry.Get("function.arguments").String()
	return call
}

func (chat) Write(body string, all []Message) string {
	return setRaw(body, "messages", list(raws(all)))
}

func (chat) Filter(body string, review *Review) (string, error) {
	choices := gjson.Get(body, "choices")
	if !gjson.Valid(body) || !choices.IsArray() {
		return "", ErrReply
	}
	review.reply.ID = gjson.Get(body, "id").Str
	for i, choice := range choices.Array() {
		if given(choice.Get("message.function_call")) {
			return "", ErrReply
		}
		said := choice.Get("message.content").Str
		review.text.WriteString(said + "\n\n")
		kept, sum, err := keptChatCalls(choice.Get("message.tool_calls").Array(), review)
		if err != nil {
			return "", err
		}
		path := fmt.Sprint("choices.", i)
		if notice := sum.notice(); notice != "" {
			body = set(remove(body, path+".message.tool_calls"), path+".message.content", said+after(said != "", notice))
			body = set(body, path+".finish_reason", "stop")
		} else if len(sum.reasons) > 0 {
			body = setRaw(body, path+".message.tool_calls", list(kept))
		}
	}
	return body, review.finish()
}

func keptChatCalls(entries []gjson.Result, review *Review) (kept []string, sum outcome, err error) {
	for _, entry := range entries {
		passes, err := review.passes(chatCall(entry), &sum)
		if err != nil {
			return nil, sum, err
		}
		if passes {
			kept = append(kept, entry.Raw)
		}
	}
	return kept, sum, nil
}

// after sets a notice off from what the model has said.
func after(spoke bool, notice string) string {
	if spoke {
		return "\n\n" + notice
	}
	return notice
}
