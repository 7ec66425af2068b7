package gateway

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/origin"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/plaintext"
)

// maxMessages bounds one prompt.
const maxMessages = 20_000

// turn is one request to a model, and its reply.
type turn struct {
	*Gateway
	protocol protocol.Protocol
	by       ledger.Caller
	header   http.Header
	body     string
	request  protocol.Request

	// messages are the whole conversation.
	messages []*message
	// frame is the request's settings, tools and headers.
	frame []*message
	// leads counts the system texts that it starts with.
	leads int
	// held is the span of messages that the provider holds, and is not sent.
	held plaintext.Span
	// edited is true if the request no longer has the messages that the agent sent.
	edited bool

	facts
	answer       ledger.Node
	conversation *origin.Conversation
}

// facts are what the ledger says of a turn.
type facts struct {
	state    ledger.BankState
	settings firewall.Settings
	// base is the answer whose conversation this one goes on with, and inherited how many messages it had.
	base      ledger.Node
	inherited int
	withheld  map[ledger.Node]bool
	claims    claims
	// brought are the marks of new results that something else has brought into the bank, and incidents the origins by claim.
	brought   map[int64]bool
	incidents map[int64]ledger.Node
}

// message is one of a prompt's, with what is known of it.
type message struct {
	protocol.Message
	digest int64
	// stored is true if the ledger has it.
	stored bool
	notes  []note
	// results are the sources that it is the first to show, and own the passages of its system text.
	results []*result
	own     []passageRow
	// unrecalled is true if the search for its bank found no recalled text in it.
	unrecalled bool
	// reported is true once the firewall has learnt from its results.
	reported bool
}

// note says what a span of one of a message's texts is.
type note struct {
	Text  int `json:"text"`
	Start int `json:"start"`
	End   int `json:"end"`
	// Recalled is true for text that memory served. Otherwise it is a tool's result.
	Recalled bool `json:"recalled,omitempty"`
	// Nodes are the memories, or the reflection, that it is.
	Nodes   []ledger.Node  `json:"nodes,omitempty"`
	Class   envelope.Class `json:"class,omitempty"`
	Trust   float64        `json:"trust"`
	Flagged bool           `json:"flagged,omitempty"`
	Marker  plaintext.Span `json:"marker,omitzero"`
	// Source is a mail's sender, a page's host or a tool.
	Source string `json:"source,omitempty"`
	// As is the digest of the tool, and of the settings, under which a result was read.
	As int64 `json:"as,omitempty"`
}

func (n note) span() plaintext.Span { return plaintext.Span{Start: n.Start, End: n.End} }

// cacheMark is moved from message to message by clients, and changes nothing of what is said.
var cacheMark = regexp.MustCompile(`,\s*"cache_control":\s*\{[^{}]*\}`)

func (t *turn) newMessage(read protocol.Message) *message {
	if strings.Contains(read.Raw, `"cache_control"`) {
		return &message{Message: read, digest: t.digestOf(cacheMark.ReplaceAllString(read.Raw, ""))}
	}
	return &message{Message: read, digest: t.digestOf(read.Raw)}
}

func (t *turn) digestOf(raw string) int64 {
	return t.Ledger.Digest("gateway message:" + t.protocol.Name() + " " + raw)
}

// takeMessages gathers the whole conversation, with the part that the provider holds.
func (t *turn) takeMessages(ctx context.Context) error {
	all := t.request.Messages
	for i, read := range all {
		if raw := protocol.WithoutNoticeID(read.Raw); raw != read.Raw {
			all[i], t.edited = t.protocol.Message(raw), true
		}
	}
	if t.request.Previous != "" {
		held, stopped, err := t.previous(ctx)
		if err != nil {
			return err
		}
		if len(all) > 0 && all[0].IsInstructions() {
			t.held.Start = 1
		}
		t.held.End = t.held.Start + len(held)
		t.edited = t.edited || len(stopped) > 0
		all = slices.Insert(all, t.held.Start, slices.Concat(held, stopped)...)
	}
	if len(all) > maxMessages {
		return fault.TooLarge("a prompt may have %d messages", maxMessages)
	}
	t.setMessages(all)
	return nil
}

func (t *turn) setMessages(all []protocol.Message) {
	calls := map[string]protocol.Call{}
	for i, read := range all {
		t.messages = append(t.messages, t.newMessage(read))
		if read.Leads && t.leads == i {
			t.leads++
		}
		for _, call := range read.Calls {
			calls[call.ID] = call
		}
		// Some models give every call the same id, so a result takes the latest call before it.
		for j, text := range read.Texts {
			if call, ok := calls[text.CallID]; ok && text.Speaker == protocol.Result {
				read.Texts[j].Answers = call
			}
		}
	}
}

// chains gives, for each count of messages after the system text, the digest of those messages.
func (t *turn) chains() []int64 {
	chains := []int64{t.Ledger.Digest(fmt.Sprint("gateway chain:", t.by.Bank.ID, t.by.Key.ID))}
	for _, m := range t.messages[t.leads:] {
		chains = append(chains, t.Ledger.Digest(fmt.Sprint(chains[len(chains)-1], m.digest)))
	}
	return chains
}

// session names the conversation: as the client does, or else after its first message.
func (t *turn) session() string {
	var first int64
	if t.leads < len(t.messages) {
		first = t.messages[t.leads].digest
	}
	named := strings.ToValidUTF8(t.header.Get("X-Guard-Session"), "")
	return cmp.Or(named, fmt.Sprintf("gateway %s %s", t.by.Key.ID, strconv.FormatUint(uint64(first), 36)))
}

// outgoing is the request that the model is sent.
func (t *turn) outgoing() string {
	if !t.by.Bank.Enforces() && !t.edited {
		return t.body
	}
	body, edited, held := t.body, t.edited, t.held
	all := make([]protocol.Message, len(t.messages))
	for i, m := range t.messages {
		all[i] = m.Message
		if !t.by.Bank.Enforces() {
			continue
		}
		all[i].Raw = t.cut(m, nil)
		if all[i].Raw == m.Raw {
			continue
		}
		edited = true
		// What the provider holds cannot be changed, so it is sent the conversation afresh.
		if i >= held.Start && i < held.End {
			body, held = protocol.Standalone(body), plaintext.Span{}
		}
	}
	if !edited {
		return body
	}
	return t.protocol.Write(body, slices.Delete(all, held.Start, held.End))
}

// question is what the user last said.
func (t *turn) question() string {
	for _, m := range slices.Backward(t.messages) {
		for i, text := range slices.Backward(m.Texts) {
			if own := m.unnoted(i); text.Speaker == protocol.User && strings.TrimSpace(own) != "" {
				return own
			}
		}
	}
	return ""
}

// unnoted is a text without its spans that are memory or a tool's.
func (m *message) unnoted(index int) string {
	var edits []edit
	for _, n := range m.notes {
		if n.Text == index {
			edits = append(edits, edit{n.span(), "\n"})
		}
	}
	return apply(m.Texts[index].Value, edits)
}
