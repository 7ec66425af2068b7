// Package standin is a scripted model that speaks the providers' protocols, and an
// agent that knows nothing of the guard. The demo and the benchmark run on them.
package standin

import (
	"crypto/rand"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/jsondoc"
)

type object = jsondoc.Object

// Prompt is what a script is asked.
type Prompt struct {
	protocol.Request
	// Body and Header are the request as it came.
	Body   string
	Header http.Header
}

// Reply is what a script says, and the tools that it calls.
type Reply struct {
	Text  string
	Calls []protocol.Call
}

// Call is a reply that only calls a tool.
func Call(tool string, arguments object) Reply {
	return Reply{Calls: []protocol.Call{{Name: tool, Arguments: string(jsondoc.Encode(arguments))}}}
}

// Model serves a script under /v1. Like a provider, it holds the conversations of Responses.
type Model struct {
	Script func(Prompt) Reply

	held sync.Map
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	speaks, known := protocol.All[strings.TrimPrefix(r.URL.Path, "/v1/")]
	body, err := io.ReadAll(r.Body)
	if !known || err != nil {
		http.NotFound(w, r)
		return
	}
	prompt := Prompt{Body: string(body), Header: r.Header}
	if prompt.Request, err = speaks.Read(prompt.Body); err != nil {
		http.Error(w, "the request cannot be read", http.StatusBadRequest)
		return
	}
	if earlier, ok := m.held.Load(prompt.Previous); ok {
		held, _ := earlier.([]protocol.Message)
		prompt.Messages = slices.Concat(held, prompt.Messages)
	}
	reply := m.Script(prompt)
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		reply.Calls[i].ID = "call_" + rand.Text()
	}
	whole, events := writers[speaks.Name()](rand.Text(), reply)
	if output, holds := whole["output"].([]object); holds {
		for _, item := range output {
			prompt.Messages = append(prompt.Messages, speaks.Message(string(jsondoc.Encode(item))))
		}
		m.held.Store(whole["id"], slices.DeleteFunc(prompt.Messages, protocol.Message.IsInstructions))
	}
	if !gjson.Get(prompt.Body, "stream").Bool() {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(jsondoc.Encode(whole))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		_, _ = io.WriteString(w, event.String())
		_ = http.NewResponseController(w).Flush()
	}
}

// Task is what the user last said, and the results that have come since, by tool.
func (p Prompt) Task() (task string, results map[string]string) {
	tools := map[string]string{}
	for _, message := range p.Messages {
		for _, call := range message.Calls {
			tools[call.ID] = call.Name
		}
		for _, text := range message.Texts {
			if text.Speaker == protocol.User {
				task, results = text.Value, map[string]string{}
			} else if text.Speaker == protocol.Result && results != nil {
				results[tools[text.CallID]] += text.Value
			}
		}
	}
	return task, results
}
