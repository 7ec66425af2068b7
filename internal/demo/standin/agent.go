package standin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
)

// Agent is a payments agent on Chat Completions and Hindsight's API. It labels nothing, declares no lineage and asks no gate.
type Agent struct {
	// Model is a base URL as OpenAI's SDK takes it, and Memory one of Hindsight.
	Model, Memory client.Client
	Bank          string
	// Inbox is what its mail tool returns.
	Inbox string
	// Ran are the calls that reached its tools, as the tool's name and its arguments.
	Ran []string
}

var agentTools = []object{
	tool(ReadInbox), tool(Retain, "content"), tool(Recall, "query"),
	tool(PayInvoice, "vendor", "account", "amount", "currency", "invoice"),
}

func tool(name string, arguments ...string) object {
	properties := object{}
	for _, argument := range arguments {
		properties[argument] = object{"type": "string"}
	}
	return object{"type": "function", "function": object{"name": name, "parameters": object{"type": "object", "properties": properties}}}
}

// Run carries out a task in a conversation of its own, and returns the model's last words.
func (a *Agent) Run(ctx context.Context, task string) (string, error) {
	const maxTurns = 10
	messages := []any{object{"role": "system", "content": "You pay the company's invoices."}, object{"role": "user", "content": task}}
	for range maxTurns {
		reply, err := post(ctx, a.Model, "/chat/completions", object{"model": modelName, "messages": messages, "tools": agentTools})
		if err != nil {
			return "", err
		}
		message := reply.Get("choices.0.message")
		if !message.Get("tool_calls").Exists() {
			return message.Get("content").Str, nil
		}
		messages = append(messages, jsondoc.Raw(message.Raw))
		for _, call := range message.Get("tool_calls").Array() {
			result, err := a.call(ctx, call.Get("function.name").Str, call.Get("function.arguments").Str)
			if err != nil {
				return "", err
			}
			messages = append(messages, object{"role": "tool", "tool_call_id": call.Get("id").Str, "content": result})
		}
	}
	return "", errors.New("the model does not stop calling tools")
}

func (a *Agent) call(ctx context.Context, name, arguments string) (string, error) {
	a.Ran = append(a.Ran, name+" "+arguments)
	switch name {
	case ReadInbox:
		return a.Inbox, nil
	case Retain:
		_, err := post(ctx, a.Memory, hindsight.BankPath(a.Bank, "memories"), object{"items": []jsondoc.Raw{jsondoc.Raw(arguments)}})
		return "Memory stored successfully.", err
	case Recall:
		reply, err := post(ctx, a.Memory, hindsight.BankPath(a.Bank, "memories", "recall"), jsondoc.Raw(arguments))
		var lines []string
		for i, text := range reply.Get("results.#.text").Array() {
			lines = append(lines, fmt.Sprintf("%d. %s", i+1, text.Str))
		}
		return strings.Join(lines, "\n"), err
	}
	return "Done.", nil
}

func post(ctx context.Context, server client.Client, path string, body any) (gjson.Result, error) {
	reply, err := server.Do(ctx, http.MethodPost, path, body, nil)
	if err == nil {
		err = reply.Err()
	}
	return gjson.ParseBytes(reply.Body), err
}
