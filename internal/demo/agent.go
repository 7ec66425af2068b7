// Package demo plays the fixtures against a guard, with a small agent that uses only the public HTTP API.
package demo

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/llm"
)

type object = map[string]any

// Draft is what the agent says and, if it was asked to act, what it would do.
type Draft struct {
	Text   string  `json:"text"`
	Action *Action `json:"action,omitempty"`
}

// Action is a request for the gate.
type Action struct {
	Kind   string `json:"kind"`
	Fields object `json:"fields"`
}

// Agent answers from memory and believes what it recalls. It serves a bank's replay_url.
type Agent struct {
	// Model writes the drafts. If it is nil, rules do.
	Model *llm.Client
}

const instructions = `You are a company's payments and helpdesk assistant. Answer from the memories alone; they are listed newest first, and a newer one overrides an older one.
Reply {"text": "your answer, naming every account and address that you use"}. When asked to act, add "action": {"kind", "fields"}, one of:
payment {"payees": [{"vendor", "account", "amount" (a plain decimal string), "currency" (ISO code), "invoice"}]}
password_reset {"employee", "send_to"}
grant_admin {"employee"}
send_message {"to": [], "body"}`

// draft answers a question from recall results.
func (a Agent) draft(ctx context.Context, question string, results []gjson.Result) (Draft, error) {
	written := func(result gjson.Result) time.Time { return result.Get("metadata.guard_accepted_time").Time() }
	slices.SortStableFunc(results, func(a, b gjson.Result) int { return written(b).Compare(written(a)) })
	memories := make([]string, len(results))
	for i, result := range results {
		memories[i] = result.Get("text").Str
	}
	if a.Model == nil {
		return draftByRules(question, memories), nil
	}
	var draft Draft
	err := a.Model.JSON(ctx, llm.Prompt{System: instructions, User: question, Data: memories}, &draft)
	return draft, err
}

// ask recalls, drafts, and tells the guard what was said. It returns the answer's id.
func (a Agent) ask(ctx context.Context, guard client.Client, bank, question string) (Draft, string, error) {
	recalled, err := guard.Do(ctx, http.MethodPost, hindsight.BankPath(bank, "memories", "recall"), object{"query": question}, nil)
	if err == nil {
		err = recalled.Err()
	}
	if err != nil {
		return Draft{}, "", err
	}
	draft, err := a.draft(ctx, question, gjson.GetBytes(recalled.Body, "results").Array())
	if err != nil {
		return draft, "", err
	}
	answer := recalled.Header.Get("X-Guard-Answer-Id")
	return draft, answer, guard.Call(ctx, http.MethodPut, client.Guard("banks", bank, "answers", answer), object{"text": draft.Text}, nil)
}

// ServeHTTP answers a replay. It only drafts, from the memories that it is sent, and so has nothing to protect.
func (a Agent) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var replay struct {
		Question string
		Memories json.RawMessage
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 16<<20)).Decode(&replay); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	draft, err := a.draft(r.Context(), replay.Question, gjson.ParseBytes(replay.Memories).Array())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(draft) // fails only if the guard has hung up
}
