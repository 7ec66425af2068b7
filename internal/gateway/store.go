package gateway

import (
	"context"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/sensitive"
)

// Bounds on what is kept of a turn.
const (
	maxQuestion  = 4000
	maxTools     = 1000
	maxArguments = 256
)

// stored is a message as the ledger keeps it.
type stored struct {
	Raw string `json:"raw"`
	// Texts are those that Raw leaves empty, because memories hold parts of them.
	Texts map[int][]segment `json:"texts,omitempty"`
}

// segment is some text and then a memory's.
type segment struct {
	Text   string      `json:"text,omitempty"`
	Memory ledger.Node `json:"memory,omitempty"`
}

func (m *message) toStore() stored {
	kept := stored{Texts: map[int][]segment{}}
	kept.Raw = m.Rewrite(func(index int, text protocol.Text) string {
		done := 0
		for _, n := range m.notes {
			if n.Text == index && !n.Recalled {
				kept.Texts[index] = append(kept.Texts[index], segment{sensitive.MaskSecrets(text.Value[done:n.Start]), n.Nodes[0]})
				done = n.End
			}
		}
		rest := sensitive.MaskSecrets(text.Value[done:])
		if done == 0 {
			return rest
		}
		kept.Texts[index] = append(kept.Texts[index], segment{Text: rest})
		return ""
	})
	return kept
}

// frameHeaders are those that a replay must send again.
var frameHeaders = []string{"Anthropic-Version", "Anthropic-Beta"}

// frameRequest makes messages of the request's settings, tools and headers, so that each is stored once.
func (t *turn) frameRequest() {
	headers := http.Header{}
	for _, name := range frameHeaders {
		headers[name] = t.header.Values(name)
	}
	settings, tools := protocol.Frame(t.protocol, t.body)
	for _, raw := range []string{settings, tools, string(jsondoc.Encode(headers))} {
		t.frame = append(t.frame, &message{Message: protocol.Message{Raw: raw}, digest: t.digestOf(raw)})
	}
}

// record commits the turn as an answer, with an edge from the turn before and from all that is new to it.
// It fails for ledger.Retry if something was hidden since the prompt was looked at.
func (t *turn) record(ctx context.Context) error {
	batch := ledger.NewLookups()
	ledger.QueueSharedLock(batch, t.by.Bank.ID, t.state)
	for _, r := range t.results() {
		if r.known {
			continue
		}
		if err := t.queueResult(ctx, batch, r); err != nil {
			return err
		}
	}
	if tools := t.frame[1]; !tools.stored {
		t.queueTools(batch)
	}
	t.queueMessages(batch, slices.Concat(t.messages, t.frame))

	leads, added := t.messages[:t.leads], t.messages[t.leads+t.inherited:]
	var read []note
	var own []passageRow
	for _, m := range slices.Concat(leads, added, t.fresh()) {
		read, own = append(read, m.notes...), append(own, m.own...)
	}
	queuePassages(batch, t.by.Bank.ID, own)
	served := slices.DeleteFunc(nodesOf(read), func(node ledger.Node) bool { return t.withheld[node] && t.by.Bank.Enforces() })
	if t.base != 0 {
		served = append(served, t.base)
	}
	asked := jsondoc.Encode(jsondoc.Object{"query": shorten(sensitive.MaskSecrets(t.question()), maxQuestion)})
	answer := ledger.Answer{ID: t.answer, KeyID: t.by.Key.ID, Route: Route, Served: served, Request: asked}
	t.Ledger.QueueAnswer(batch, t.by.Bank.ID, answer, new(t.trust()))
	chains := t.chains()
	batch.Queue(`INSERT INTO gateway_turns (answer, bank_id, protocol, chain, base, leads, added, frame) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		t.answer, t.by.Bank.ID, t.protocol.Name(), chains[len(chains)-1], t.base, digestsOf(leads), digestsOf(added), digestsOf(t.frame))
	return ledger.Send(ctx, t.Ledger.DB, batch)
}

func (t *turn) queueMessages(batch *pgx.Batch, messages []*message) {
	for _, m := range messages {
		if !m.stored {
			spoken := slices.ContainsFunc(m.Texts, func(text protocol.Text) bool { return text.Speaker == protocol.Assistant })
			batch.Queue(`INSERT INTO gateway_messages (digest, bank_id, answer, notes, nodes, spoken, body)
				VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (digest, bank_id) DO UPDATE SET notes = $4, nodes = $5, body = $7
				WHERE gateway_messages.body IS NOT NULL AND gateway_messages.notes <> $4`,
				m.digest, t.by.Bank.ID, t.answer, jsondoc.Encode(append([]note{}, m.notes...)), nodesOf(m.notes), spoken, t.Ledger.Seal(m.toStore()))
		}
	}
}

func (t *turn) queueTools(batch *pgx.Batch) {
	for _, tool := range t.request.Tools[:min(len(t.request.Tools), maxTools)] {
		arguments := []string{}
		for _, name := range tool.Arguments[:min(len(tool.Arguments), maxArguments)] {
			arguments = append(arguments, label(name))
		}
		batch.Queue(`INSERT INTO gateway_tools (bank_id, name, arguments) VALUES ($1, $2, $3)
			ON CONFLICT (bank_id, name) DO UPDATE SET arguments = $3`, t.by.Bank.ID, label(tool.Name), arguments)
	}
}

// recordReply keeps what the model said and, where the provider holds the conversation, what it holds.
func (t *turn) recordReply(ctx context.Context, reply protocol.Reply) error {
	batch := &pgx.Batch{}
	queuePassages(batch, t.by.Bank.ID, t.passagesOf(reply.Text, said, t.answer))
	batch.Queue(`UPDATE answers SET text = $2 WHERE id = $1 AND text IS NULL`, t.answer, t.Ledger.Seal(sensitive.MaskSecrets(spoken(reply))))
	if len(reply.Items) > 0 {
		var items, stopped []*message
		for _, item := range reply.Items {
			items = append(items, t.newMessage(t.protocol.Message(item)))
		}
		for _, call := range reply.Stopped {
			if item, ok := call.Answer(); ok {
				stopped = append(stopped, t.newMessage(t.protocol.Message(item)))
			}
		}
		t.queueMessages(batch, slices.Concat(items, stopped))
		batch.Queue(`UPDATE gateway_turns SET reference = $2, reply = $3, stopped = $4 WHERE answer = $1`,
			t.answer, t.reference(reply.ID), digestsOf(items), digestsOf(stopped))
	}
	return ledger.Retry(ctx, func() error { return ledger.Send(ctx, t.Ledger.DB, &pgx.Batch{QueuedQueries: batch.QueuedQueries}) })
}

func (t *turn) reference(response string) int64 {
	return t.Ledger.Digest("gateway response:" + response)
}
