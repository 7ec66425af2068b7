package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/origin"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// judge returns why a call is stopped, or "".
func (t *turn) judge(ctx context.Context, asked protocol.Call) (string, error) {
	call, err := t.callOf(asked)
	if err == nil && t.settings.Remembers(call.Tool) {
		return "", t.recordNote(ctx, call.Input)
	}
	var decision firewall.Decision
	if err == nil {
		decision, err = t.Calls.Check(ctx, t.by, call)
	}
	refusal, refused := errors.AsType[*fault.Error](err)
	switch name := label(asked.Name); {
	case refused && refusal.Status < http.StatusInternalServerError && !t.by.Bank.Enforces():
		return "", nil
	case refused && refusal.Status < http.StatusInternalServerError:
		return fmt.Sprintf("MemoryGuard stopped a call to %s (in %s), because it cannot be checked: %s.", name, t.answer, refusal.Message), nil
	case err != nil || !decision.Verdict.Stops():
		return "", err
	case decision.HeldAs != "":
		return fmt.Sprintf("MemoryGuard is holding a call to %s as %s: %s. Once a person has approved it, make the same call again.",
			name, decision.HeldAs, grounds(decision)), nil
	default:
		return fmt.Sprintf("MemoryGuard stopped a call to %s (%s): %s.", name, decision.ID, grounds(decision)), nil
	}
}

func grounds(decision firewall.Decision) string {
	var all []string
	for _, reason := range decision.Reasons[:min(len(decision.Reasons), 3)] {
		all = append(all, fmt.Sprintf("%s (%s)", reason.Message, reason.Code))
	}
	return strings.Join(slices.Compact(all), "; ")
}

// callOf refuses arguments that the agent could read otherwise than the guard.
func (t *turn) callOf(asked protocol.Call) (call firewall.Call, err error) {
	arguments := []byte(cmp.Or(strings.TrimSpace(asked.Arguments), "{}"))
	input, _ := jsondoc.Strict{Depth: jsondoc.MaxDepth}.Read(arguments)
	call.Input, _ = input.(jsondoc.Object)
	if call.Input == nil || asked.Name == "" {
		return call, fault.Invalid("it needs a name, and one JSON object with no repeated key for its arguments")
	}
	if t.conversation == nil {
		t.conversation = t.readConversation()
	}
	call.Session, call.ID, call.Tool = t.session(), asked.ID, asked.Name
	call.Relay = &firewall.Relay{Conversation: t.conversation, Answer: t.answer.String()}
	return call, nil
}

// recordNote keeps what the model passes to a memory tool, before the agent can write it.
func (t *turn) recordNote(ctx context.Context, input jsondoc.Object) error {
	var rows []passageRow
	for _, text := range jsondoc.Strings(input) {
		rows = append(rows, t.passagesOf(text, said, t.answer)...)
	}
	batch := &pgx.Batch{}
	batch.Queue(`SELECT`) // No call goes out while the ledger is down.
	queuePassages(batch, t.by.Bank.ID, rows)
	return ledger.Send(ctx, t.Ledger.DB, batch)
}

// readConversation is the prompt as the origin rule sees it. The model's own words supply nothing.
func (t *turn) readConversation() *origin.Conversation {
	var texts []origin.Text
	for _, m := range t.messages {
		before, answers := len(texts), false
		for index, text := range m.Texts {
			answers = answers || text.Speaker == protocol.Result && text.CallID != ""
			if text.Speaker == protocol.User || text.Speaker == protocol.System {
				texts = append(texts, origin.Text{Standing: origin.Own, Value: m.unnoted(index)})
			} else if text.Unread {
				texts = append(texts, origin.Text{Standing: origin.Result, Class: envelope.Unknown})
			}
			for _, n := range m.notes {
				if n.Text == index {
					texts = append(texts, n.read(text))
				}
			}
		}
		// Clients add reminders of their own to a message that carries results. That is not the user speaking.
		if !answers && slices.ContainsFunc(m.Texts, func(text protocol.Text) bool { return text.Speaker == protocol.User }) {
			for i := range texts[:before] {
				texts[i].Recent = false
			}
		}
	}
	return &origin.Conversation{Texts: texts}
}

func (n note) read(in protocol.Text) origin.Text {
	text := origin.Text{
		Standing: origin.Result, Value: in.Value[n.Start:n.End], Class: n.Class, Tool: in.Answers.Name, Asked: in.Answers.Arguments,
		Flagged: n.Flagged, Recent: true, Marker: n.Marker,
	}
	if len(n.Nodes) > 0 && n.Nodes[0].Kind() == ledger.MemoryNode {
		text.Memory = n.Nodes[0].String()
	}
	switch {
	case n.Recalled:
		text.Standing, text.Label = origin.Memory, strings.TrimSpace("recalled memory "+text.Memory)
	case n.Class == envelope.Email && strings.Contains(n.Source, "@"):
		text.Label = "a mail from " + n.Source
	case n.Class == envelope.Web:
		text.Label = "a page of " + n.Source
	case in.Answers.Name == "":
		text.Label = "a document in the prompt"
	default:
		text.Label = "the result of " + n.Source
	}
	return text
}

// spoken is a reply as a person reads it.
func spoken(reply protocol.Reply) string {
	lines := []string{strings.TrimSpace(reply.Text)}
	for _, call := range reply.Calls {
		lines = append(lines, call.Name+" "+call.Arguments)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
