// Package protocol reads and edits the model providers' requests and replies. It does no I/O.
// What it does not know it leaves byte for byte as it is.
package protocol

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"memoryguard/internal/fault"
)

// Provider is whose upstream serves a protocol.
type Provider string

// The providers.
const (
	OpenAI    Provider = "openai"
	Anthropic Provider = "anthropic"
)

// Protocol is one way of asking a model.
type Protocol interface {
	// Name is its route below /gateway/v1.
	Name() string
	Provider() Provider
	// Read takes apart a request that is valid JSON.
	Read(body string) (Request, error)
	// Message reads one of a request's messages.
	Message(raw string) Message
	// Write puts messages into a request in the place of those that it has.
	Write(body string, messages []Message) string
	// Filter takes the calls that the reviewer stops out of a whole reply.
	Filter(body string, review *Review) (string, error)
	// Stream does the same for a reply that comes in events.
	Stream(review *Review) Stream
}

// All are the protocols by name.
var All = map[string]Protocol{"chat/completions": chat{}, "responses": responses{}, "messages": messages{}}

// ErrReply is for a reply that cannot be shown to be free of unchecked calls.
var ErrReply = errors.New("the model's reply does not follow its protocol")

// Request is what the guard reads of a request.
type Request struct {
	// Messages are the prompt, its system text included.
	Messages []Message
	Tools    []Tool
	// ProviderTools are the types of the tools that the provider runs itself.
	ProviderTools []string
	// Previous names a response whose conversation the provider holds.
	Previous string
}

// Tool is a tool that the agent offers the model.
type Tool struct {
	Name      string
	Arguments []string
}

// Speaker is whose words a text is.
type Speaker string

// The speakers.
const (
	System    Speaker = "system"
	User      Speaker = "user"
	Assistant Speaker = "assistant"
	// Result is what a tool returned, or a document that was attached.
	Result Speaker = "tool"
)

// Message is one entry of a prompt.
type Message struct {
	Raw   string
	Texts []Text
	Calls []Call
	// Leads is true for system text, which clients rewrite from one turn to the next.
	Leads bool
}

// Text is one string of a message.
type Text struct {
	Speaker Speaker
	Value   string
	// CallID is the call that a result answers, or whose arguments this is.
	CallID string
	// Answers is that call, for whoever has read the whole conversation to fill in.
	Answers Call
	// Unread is true for an image or a file, which has no Value.
	Unread bool
	path   string
	// inline is true if Value is JSON that stands in the message as it is, and not in a string.
	inline bool
}

// Call is a model's request to run a tool.
type Call struct {
	ID, Name string
	// Arguments is JSON, if the model kept to the protocol.
	Arguments string
	// kind is the item's type in Responses.
	kind string
}

// Rewrite returns the message's JSON with each text changed.
func (m Message) Rewrite(change func(index int, text Text) string) string {
	raw := m.Raw
	for i, text := range m.Texts {
		switch changed := change(i, text); {
		case text.Unread || changed == text.Value:
		case text.inline && !gjson.Valid(changed):
			raw = setRaw(raw, text.path, set(`{}`, "text", changed))
		case text.inline:
			raw = setRaw(raw, text.path, changed)
		default:
			raw = set(raw, text.path, changed)
		}
	}
	return raw
}

// addContent reads content that is a string or a list of blocks.
func (m *Message) addContent(speaker Speaker, callID, path string, content gjson.Result) {
	switch {
	case content.Type == gjson.String:
		m.Texts = append(m.Texts, Text{Speaker: speaker, Value: content.Str, CallID: callID, path: path})
	case content.IsArray():
		for i, block := range content.Array() {
			m.addBlock(speaker, callID, fmt.Sprint(path, ".", i), block)
		}
	case content.IsObject():
		m.Texts = append(m.Texts, Text{Speaker: speaker, Value: content.Raw, CallID: callID, path: path, inline: true})
	}
}

func (m *Message) addBlock(speaker Speaker, callID, path string, block gjson.Result) {
	kind := block.Get("type").Str
	switch {
	case block.Type == gjson.String:
		m.addContent(speaker, callID, path, block)
	case block.Get("text").Type == gjson.String:
		m.addContent(speaker, callID, path+".text", block.Get("text"))
	case kind == "document" && block.Get("source.type").Str == "text":
		m.addContent(Result, callID, path+".source.data", block.Get("source.data"))
	case kind == "document" && block.Get("source.type").Str == "content":
		m.addContent(Result, callID, path+".source.content", block.Get("source.content"))
	case kind == "search_result":
		m.addContent(Result, callID, path+".content", block.Get("content"))
	case block.Get("stdout").Exists():
		m.addContent(speaker, callID, path+".stdout", block.Get("stdout"))
		m.addContent(speaker, callID, path+".stderr", block.Get("stderr"))
	case speaker != Assistant || strings.HasSuffix(kind, "tool_result"):
		m.Texts = append(m.Texts, Text{Speaker: Result, CallID: callID, Unread: true})
	}
}

func (m *Message) addCall(call Call, path string, arguments gjson.Result) {
	m.Calls = append(m.Calls, call)
	m.addContent(Assistant, call.ID, path, arguments)
}

// speakerOf takes a role that it does not know for the least trusted.
func speakerOf(role string) Speaker {
	switch role {
	case "system", "developer", instructionsRole:
		return System
	case "user":
		return User
	case "assistant":
		return Assistant
	}
	return Result
}

func readMessages(p Protocol, name string, list gjson.Result) ([]Message, error) {
	if !list.IsArray() {
		return nil, refuse("%s: a list is needed", name)
	}
	var read []Message
	for i, element := range list.Array() {
		if !element.IsObject() {
			return nil, refuse("%s[%d]: an object is needed", name, i)
		}
		read = append(read, p.Message(element.Raw))
	}
	return read, nil
}

func toolOf(name string, schema gjson.Result) Tool {
	tool := Tool{Name: name, Arguments: []string{}}
	for argument := range schema.Get("properties").ForEach {
		tool.Arguments = append(tool.Arguments, argument.Str)
	}
	return tool
}

// members reads an object's members in one pass. As for the providers, the last of a repeated key wins.
func members(body string) map[string]gjson.Result {
	found := map[string]gjson.Result{}
	for name, value := range gjson.Parse(body).ForEach {
		found[name.Str] = value
	}
	return found
}

func given(value gjson.Result) bool { return value.Type != gjson.Null }

func refuse(format string, args ...any) error {
	return fault.New(http.StatusBadRequest, "invalid", format, args...)
}

// ErrorBody is a refusal in the provider's shape.
func ErrorBody(provider Provider, refusal *fault.Error) string {
	kind, known := map[int]string{
		http.StatusUnauthorized: "authentication_error", http.StatusForbidden: "permission_error",
		http.StatusNotFound: "not_found_error", http.StatusRequestEntityTooLarge: "request_too_large",
		http.StatusTooManyRequests: "rate_limit_error",
	}[refusal.Status]
	if !known && refusal.Status < http.StatusInternalServerError {
		kind = "invalid_request_error"
	} else if !known {
		kind = "api_error"
	}
	detail := set(set(`{}`, "type", kind), "message", "MemoryGuard: "+refusal.Message)
	if provider == Anthropic {
		return setRaw(`{"type":"error"}`, "error", detail)
	}
	return setRaw(`{}`, "error", set(set(detail, "param", nil), "code", refusal.Code))
}

// The paths given to sjson are this package's own, so it cannot fail.

func set(raw, path string, value any) string {
	changed, _ := sjson.Set(raw, path, value)
	return changed
}

func setRaw(raw, path, value string) string {
	changed, _ := sjson.SetRaw(raw, path, value)
	return changed
}

func remove(raw, path string) string {
	changed, _ := sjson.Delete(raw, path)
	return changed
}

func list(elements []string) string { return "[" + strings.Join(elements, ",") + "]" }

func raws(all []Message) []string {
	elements := make([]string, len(all))
	for i, message := range all {
		elements[i] = message.Raw
	}
	return elements
}
