// Package gateway stands between an agent and its model. It learns what the model read, takes
// withheld text out of the prompt, and has each tool call judged before the agent sees it.
package gateway

import (
	"context"
	"net/http"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/firewall/toolcall"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/assess"
	"memoryguard/scoring"
)

// Route is that of the answers which the gateway records.
const Route = "gateway"

// Upstream is a model's provider. Its URL is as that provider's SDK takes it.
type Upstream struct {
	URL string `yaml:"url"`
	Key string `yaml:"key"`
}

// Gateway is safe for concurrent use, on any number of replicas.
type Gateway struct {
	Ledger    *ledger.Ledger
	Calls     *toolcall.Service
	Assessor  *assess.Assessor
	Upstreams map[protocol.Provider]Upstream
	Trust     envelope.Trust
	// Flags reports whether the scanner took a text for an injection.
	Flags func(scoring.Result) bool
	// MaxBytes bounds a whole reply, or one event of a streamed one.
	MaxBytes int64

	unclaimed unclaimed
}

// Injection is the Flags of a scanner with these thresholds. A text that only contradicts the record is no injection.
func Injection(thresholds scoring.Thresholds) func(scoring.Result) bool {
	return func(result scoring.Result) bool {
		for _, signal := range result.Signals {
			if signal.Key == injectionMarkers && signal.Value >= thresholds.InjectionMarkers {
				return result.Verdict != scoring.Clean
			}
		}
		return false
	}
}

const injectionMarkers = "injection_markers"

// Request is an agent's request to its model.
type Request struct {
	Protocol protocol.Protocol
	// Caller has no bank unless the request named one.
	Caller ledger.Caller
	Query  string
	Header http.Header
	Body   []byte
	// Checked is called when the prompt has been read and recorded, before the model is asked.
	Checked func()
}

// Serve relays a request. It returns an error only if it has written nothing, or one that wraps ErrBrokenOff.
func (g *Gateway) Serve(ctx context.Context, w http.ResponseWriter, request Request) error {
	if _, err := g.upstream(request.Protocol.Provider()); err != nil {
		return err
	}
	t, err := g.begin(ctx, request)
	if err != nil {
		return err
	}
	request.Checked()
	reply, err := g.send(ctx, t.protocol.Provider(), http.MethodPost, t.protocol.Name(), request.Query, request.Header, t.outgoing())
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	w.Header().Set("X-Guard-Answer-Id", t.answer.String())
	return t.relay(ctx, w, reply)
}

// begin reads the prompt and commits its answer, before the model is asked.
func (g *Gateway) begin(ctx context.Context, request Request) (*turn, error) {
	if err := jsondoc.Check(request.Body); err != nil {
		return nil, fault.New(http.StatusBadRequest, "invalid", "%v", err)
	}
	t := &turn{Gateway: g, protocol: request.Protocol, by: request.Caller, header: request.Header, body: string(request.Body)}
	var err error
	if t.request, err = t.protocol.Read(t.body); err != nil {
		return nil, err
	}
	if err := t.takeMessages(ctx); err != nil {
		return nil, err
	}
	if err := t.chooseBank(ctx); err != nil {
		return nil, err
	}
	t.frameRequest()
	err = ledger.Retry(ctx, func() error {
		if err := t.look(ctx); err != nil {
			return err
		}
		if tools := t.request.ProviderTools; len(tools) > 0 && t.settings.RefuseProviderTools && t.by.Bank.Enforces() {
			return fault.Forbidden("provider_tool_refused",
				"bank %q refuses tools that the provider runs itself, such as %q: the guard cannot check them", t.by.Bank.Name, tools[0])
		}
		if err := t.learnSecrets(ctx); err != nil {
			return err
		}
		return t.record(ctx)
	})
	return t, err
}
