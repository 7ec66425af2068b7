package protocol

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// responses is OpenAI's Responses.
type responses struct{}

// noticePrefix starts the id of a message that the guard wrote, and which the provider therefore does not know.
const noticePrefix = "msg_memoryguard_"

func (responses) Name() string       { return "responses" }
func (responses) Provider() Provider { return OpenAI }

func (r responses) Read(body string) (request Request, err error) {
	fields := members(body)
	switch {
	case fields["background"].Bool():
		return request, refuse("background: the guard cannot check a response that is fetched later")
	case given(fields["conversation"]):
		return request, refuse("conversation: the guard cannot see what it holds; use previous_response_id")
	case len(fields["prompt"].Get("variables").Map()) > 0:
		return request, refuse("prompt.variables: the guard cannot see where they stand in the prompt; send them in input")
	}
	request.Previous = fields["previous_response_id"].Str
	request.addTools(fields["tools"])
	var listed []Message
	if input := fields["input"]; input.Type == gjson.String {
		listed = []Message{r.Message(`{"role":"user","content":` + input.Raw + `}`)}
	} else if given(input) {
		listed, err = readMessages(r, "input", input)
	}
	request.Messages = append(instructions(r, fields["instructions"]), listed...)
	return request, err
}

func (r *Request) addTools(tools gjson.Result) {
	for _, tool := range tools.Array() {
		switch kind := tool.Get("type").Str; {
		case kind == "function", kind == "custom":
			r.Tools = append(r.Tools, toolOf(tool.Get("name").Str, tool.Get("parameters")))
		case kind == "namespace":
			r.addTools(tool.Get("tools"))
		case kind == "shell" && !strings.HasPrefix(tool.Get("environment.type").Str, "container"),
			kind == "local_shell", kind == "apply_patch", strings.HasPrefix(kind, "computer"):
			r.Tools = append(r.Tools, Tool{Name: builtInName(kind), Arguments: []string{}})
		default:
			r.ProviderTools = append(r.ProviderTools, kind)
		}
	}
}

func builtInName(kind string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(kind, "local_"), "_call"), "_use_preview")
}

func (responses) Write(body string, all []Message) string {
	return write(body, "instructions", "input", all)
}

func (responses) Message(raw string) Message {
	item, message := gjson.Parse(raw), Message{Raw: raw}
	switch kind := item.Get("type").Str; {
	case item.Get("role").Exists():
		speaker := speakerOf(item.Get("role").Str)
		message.Leads = speaker == System
		message.addContent(speaker, "", "content", item.Get("content"))
	case isCall(item):
		message.addCall(itemCall(item), "arguments", item.Get("arguments"))
	case item.Get("output").Exists():
		message.addContent(Result, item.Get("call_id").Str, "output", item.Get("output"))
	case strings.HasSuffix(kind, "_call"):
		message.Texts = []Text{{Speaker: Result, Unread: true}}
	}
	return message
}

// isCall knows the agent's calls by the id that their result must give, so that a new kind is checked too.
func isCall(item gjson.Result) bool {
	kind := item.Get("type").Str
	return kind == "function_call" || kind == "custom_tool_call" ||
		item.Get("call_id").Str != "" && !strings.HasSuffix(kind, "_output")
}

func itemCall(item gjson.Result) Call {
	kind := item.Get("type").Str
	call := Call{ID: item.Get("call_id").Str, Name: cmp.Or(item.Get("name").Str, builtInName(kind)), kind: kind}
	switch kind {
	case "function_call":
		call.Arguments = item.Get("arguments").String()
	case "custom_tool_call":
		call.Arguments = set(`{}`, "input", item.Get("input").Str)
	default:
		call.Arguments = remove(remove(remove(item.Raw, "id"), "call_id"), "status")
		if action := item.Get("action"); action.IsObject() {
			call.Arguments = action.Raw
		}
	}
	return call
}

// Answer is the item that tells the provider what became of a stopped call. It refuses to go on without one.
func (s Stopped) Answer() (item string, ok bool) {
	item = set(set(set(`{}`, "type", s.kind+"_output"), "call_id", s.ID), "output", s.Why)
	return item, s.kind == "function_call" || s.kind == "custom_tool_call"
}

// Standalone makes a request that does not lean on a conversation which the provider holds.
func Standalone(body string) string { return remove(body, "previous_response_id") }

// WithoutNoticeID lets a client send back a message that the guard wrote. The provider would look its id up.
func WithoutNoticeID(raw string) string {
	if strings.Contains(raw, noticePrefix) && strings.HasPrefix(gjson.Get(raw, "id").Str, noticePrefix) {
		return set(`{"role":"assistant"}`, "content", gjson.Get(raw, "content.0.text").Str)
	}
	return raw
}

// itemFilter judges each call of a response once, however often the response repeats it.
type itemFilter struct {
	review *Review
	sum    outcome
	passed map[Call]bool
}

func (f *itemFilter) passes(item gjson.Result) (passes bool, err error) {
	call := itemCall(item)
	passes, judged := f.passed[call]
	if !judged {
		passes, err = f.review.passes(call, &f.sum)
		f.passed[call] = passes
	}
	return passes, err
}

// final takes the stopped calls out of a whole response, and returns it with the notice that it was given, if any.
func (f *itemFilter) final(response string) (_, notice string, err error) {
	reply := &f.review.reply
	reply.ID = gjson.Get(response, "id").Str
	var kept []string
	for _, item := range gjson.Get(response, "output").Array() {
		reply.Items = append(reply.Items, item.Raw)
		if isCall(item) {
			if passes, err := f.passes(item); err != nil {
				return "", "", err
			} else if !passes {
				continue
			}
		} else if item.Get("type").Str == "message" {
			for _, text := range item.Get("content.#.text").Array() {
				f.review.text.WriteString(text.Str + "\n\n")
			}
		}
		kept = append(kept, item.Raw)
	}
	if text := f.sum.notice(); text != "" {
		notice = set(`{"type":"message","role":"assistant","status":"completed"}`, "id", noticePrefix+noticeSuffix(reply.ID))
		notice = setRaw(notice, "content", list([]string{set(`{"type":"output_text","annotations":[]}`, "text", f.review.setOff(text))}))
		kept = append(kept, notice)
	}
	if len(f.sum.reasons) > 0 {
		response = setRaw(response, "output", list(kept))
	}
	return response, notice, f.review.finish()
}

func noticeSuffix(id string) string { return id[max(0, len(id)-24):] }

func (responses) Filter(body string, review *Review) (string, error) {
	if !gjson.Valid(body) || !gjson.Get(body, "output").IsArray() {
		return "", ErrReply
	}
	body, _, err := (&itemFilter{review: review, passed: map[Call]bool{}}).final(body)
	return body, err
}
