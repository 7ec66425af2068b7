package heal

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"memoryguard/internal/action"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/webhook"
	"memoryguard/internal/memory"
	"memoryguard/internal/model/llm"
)

// The methods of replay, best first.
const (
	byGateway  = "gateway"
	byCallback = "callback"
	byModel    = "model"
	byEvidence = "evidence"
)

// draft is an agent's reply to a replayed question. The guard never edits one.
type draft struct {
	Text   string       `json:"text"`
	Action *draftAction `json:"action"`
}

// The errors of a callback are stored in the clear, so none quotes its URL or its reply.
var (
	errSilent   = errors.New("the replay_url did not answer")
	errBadDraft = errors.New("the replay_url's reply is not {text, action?: {kind, fields}}")
)

// askAgain gets a new answer by the best method that works, and says why the better ones did not.
func (h *Healer) askAgain(ctx context.Context, j job, q question, recalled []memory.Recalled, originals []action.Action, silent *bool,
) (said draft, method, note string) {
	var notes []string
	if j.by.Bank.ReplayURL != "" {
		err := errSilent
		if !*silent {
			said, err = h.callBack(ctx, j, q, recalled)
		}
		if err == nil {
			return said, byCallback, ""
		}
		*silent, notes = errors.Is(err, errSilent), append(notes, err.Error())
	}
	if h.parts.LLM != nil {
		said, err := h.askModel(ctx, q, recalled, originals)
		if err == nil {
			return said, byModel, strings.Join(notes, "; ")
		}
		notes = append(notes, "the model gave no usable answer")
	}
	return draft{}, byEvidence, strings.Join(notes, "; ")
}

// ReplaySecret is the Standard Webhooks secret that signs the bank's replay requests.
func (h *Healer) ReplaySecret(bank ledger.Bank) string {
	return "whsec_" + base64.StdEncoding.EncodeToString(h.books.Subkey("replay "+bank.Name))
}

func (h *Healer) callBack(ctx context.Context, j job, q question, recalled []memory.Recalled) (said draft, err error) {
	const maxReply = 1 << 20
	results := make([]json.RawMessage, len(recalled))
	for i, memory := range recalled {
		results[i] = memory.Result
	}
	body := jsondoc.Encode(jsondoc.Object{"question": questionOf(q.Answer), "memories": results, "bank": j.by.Bank.Name, "answer_id": q.ID})
	ctx, cancel := context.WithTimeout(ctx, h.parts.Config.ReplayTimeout)
	defer cancel()
	response, err := webhook.Post(ctx, j.by.Bank.ReplayURL, h.ReplaySecret(j.by.Bank), j.id.name()+"_"+q.ID.String(), body)
	if err != nil {
		return said, errSilent
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return said, fmt.Errorf("the replay_url answered %d", response.StatusCode)
	}
	if json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(&said) != nil || !said.usable() {
		return draft{}, errBadDraft
	}
	return said, nil
}

func (d draft) usable() bool {
	if d.Action == nil {
		return d.Text != ""
	}
	return d.Action.Kind != "" && bytes.HasPrefix(d.Action.Fields, []byte("{"))
}

const instructions = `You stand in for an agent. Answer the question from the memories alone. Reply {"text": "your answer"}.`

// askModel shows the model the shape of the original action but none of its values, which may be the poison's.
func (h *Healer) askModel(ctx context.Context, q question, recalled []memory.Recalled, originals []action.Action) (said draft, err error) {
	prompt := llm.Prompt{System: instructions, User: questionOf(q.Answer)}
	for _, memory := range recalled {
		prompt.Data = append(prompt.Data, memory.Text)
	}
	for _, original := range originals {
		fields, _ := jsondoc.Decode[any](original.Fields)
		shape := jsondoc.Object{"kind": original.Kind, "fields": jsondoc.Rewrite(fields, func(string) string { return "" })}
		prompt.System += ` If the memories let you act, add "action" in this shape, with amounts as plain decimal strings: ` + string(jsondoc.Encode(shape))
	}
	if err = h.parts.LLM.JSON(ctx, prompt, &said); err == nil && !said.usable() {
		err = errBadDraft
	}
	return said, err
}
