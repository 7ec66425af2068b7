package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"memoryguard/internal/firewall"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
	"memoryguard/internal/text/sensitive"
)

// Draft is what a model makes of a stored request once it has been cleaned. Nothing of it is carried out.
type Draft struct {
	Text string
	// Kind and Fields are those of its first call that is mapped to an action.
	Kind   string
	Fields json.RawMessage
	// Memories are those that the cleaned request held.
	Memories []ledger.Node
}

// ErrNoReplay wraps the reason why a request cannot be sent again. The reason quotes nothing.
var ErrNoReplay = errors.New("the request was not sent again")

// ErrSilent is the ErrNoReplay of a model that did not answer in time.
var ErrSilent = fmt.Errorf("%w: the model did not answer", ErrNoReplay)

// Recall asks memory again what a stored recall asked.
type Recall func(ctx context.Context, by ledger.Caller, asked json.RawMessage) ([]memory.Recalled, error)

// Replay sends an answer's request to the same model again, with today's recall in the place of withheld text.
func (g *Gateway) Replay(ctx context.Context, by ledger.Caller, answer ledger.Node, recall Recall, timeout time.Duration,
) (draft Draft, err error) {
	earlier, err := g.openTurn(ctx, answer)
	if errors.Is(err, errErased) {
		return draft, fmt.Errorf("%w: %w", ErrNoReplay, err)
	} else if err != nil {
		return draft, err
	}
	t := &turn{Gateway: g, protocol: earlier.protocol, by: by}
	t.setMessages(earlier.messages)
	if err := t.look(ctx); err != nil {
		return draft, err
	}
	cleaned := make([]protocol.Message, len(t.messages))
	for i, m := range t.messages {
		fresh, err := t.recallAgain(ctx, m, answer, recall)
		if err != nil {
			return draft, err
		}
		cleaned[i] = t.protocol.Message(t.cut(m, func(text string, _ note) string {
			var added []string
			for _, found := range fresh {
				if !strings.Contains(text, found.Text) {
					added, draft.Memories = append(added, found.Text), append(draft.Memories, found.MemoryID)
				}
			}
			fresh = nil
			return strings.Join(added, "\n")
		}))
		for _, n := range m.notes {
			if n.Recalled || m.stored {
				draft.Memories = append(draft.Memories, n.Nodes...)
			}
		}
	}
	draft.Memories, err = ledger.Column[ledger.Node](ctx, t.Ledger.DB,
		`SELECT node FROM unbundled($1) node WHERE node`+ledger.IsMemory+` ORDER BY 1`,
		slices.DeleteFunc(draft.Memories, func(node ledger.Node) bool { return t.withheld[node] }))
	if err != nil {
		return draft, err
	}
	header, _ := jsondoc.Decode[http.Header]([]byte(earlier.frame[2].Raw))
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reply, err := t.ask(ctx, header, protocol.Unframe(t.protocol, earlier.frame[0].Raw, earlier.frame[1].Raw, cleaned))
	if err != nil {
		return draft, err
	}
	draft.Text = sensitive.MaskSecrets(spoken(reply))
	for _, call := range reply.Calls {
		input, _ := jsondoc.Decode[jsondoc.Object]([]byte(call.Arguments))
		if kind, fields, mapped := t.settings.Action(firewall.Call{Tool: call.Name, Input: input}); mapped && draft.Kind == "" {
			draft.Kind, draft.Fields = kind, jsondoc.Encode(fields)
		}
	}
	return draft, nil
}

// recallAgain repeats the recall that last served a message's withheld text before the answer.
func (t *turn) recallAgain(ctx context.Context, m *message, answer ledger.Node, recall Recall) ([]memory.Recalled, error) {
	lost := slices.DeleteFunc(nodesOf(m.notes), func(node ledger.Node) bool { return !t.withheld[node] })
	if len(lost) == 0 {
		return nil, nil
	}
	ids, err := ledger.Column[ledger.Node](ctx, t.Ledger.DB, `SELECT id FROM answers
		WHERE id = ANY($1::bigint[] || array(SELECT dst FROM edges WHERE src = ANY($1) AND dst < $2))
			AND route IN ('recall', 'reflect') AND request IS NOT NULL ORDER BY id DESC LIMIT 1`, lost, answer)
	if err != nil {
		return nil, err
	}
	recalls, err := t.Ledger.OpenAnswers(ctx, t.by.Bank.ID, ids)
	if err != nil || len(recalls) == 0 {
		return nil, err
	}
	found, err := recall(ctx, t.by, recalls[0].Request)
	if hindsight.Is(err, hindsight.Refused, hindsight.Missing) {
		return nil, fmt.Errorf("%w: Hindsight now refuses the recall", ErrNoReplay)
	}
	return found, err
}

// ask has the model answer, and passes none of its calls on.
func (t *turn) ask(ctx context.Context, header http.Header, body string) (said protocol.Reply, err error) {
	reply, err := t.send(ctx, t.protocol.Provider(), http.MethodPost, t.protocol.Name(), "", header, body)
	if err != nil {
		return said, ErrSilent
	}
	defer func() { _ = reply.Body.Close() }()
	whole, err := t.readWhole(reply)
	if err == nil {
		_, err = t.protocol.Filter(whole, &protocol.Review{
			Judge: func(protocol.Call) (string, error) { return "", nil },
			Finish: func(reply protocol.Reply) error {
				said = reply
				return nil
			},
		})
	}
	if err != nil {
		return said, fmt.Errorf("%w: the model gave no usable answer (status %d)", ErrNoReplay, reply.StatusCode)
	}
	return said, nil
}
