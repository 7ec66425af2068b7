package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"memoryguard/internal/app/tracing"
	"memoryguard/internal/fault"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/text/plaintext"
)

// ErrBrokenOff wraps the cause of a reply that failed after it had begun. The agent has been told.
var ErrBrokenOff = errors.New("the reply broke off")

// Headers that are of one connection, of the agent's key or of the guard, and so are not passed on.
var unrelayed = plaintext.Set(`connection keep-alive te trailer transfer-encoding upgrade proxy-authorization proxy-authenticate
	proxy-connection content-length accept-encoding expect authorization x-api-key api-key cookie set-cookie location
	alt-svc strict-transport-security x-guard-bank x-guard-session x-guard-code x-guard-answer-id`)

var upstreamClient = &http.Client{
	Transport: tracing.Transport("model", &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 256,
		IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: 10 * time.Second,
	}),
	// A redirect would take the provider's key elsewhere.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func copyHeaders(to, from http.Header) {
	for name, values := range from {
		if !unrelayed[strings.ToLower(name)] && len(values) > 0 {
			to[name] = values
		}
	}
}

func (g *Gateway) upstream(provider protocol.Provider) (Upstream, error) {
	if g.Upstreams[provider].URL == "" {
		return Upstream{}, fault.New(http.StatusNotFound, "gateway_not_configured",
			"the gateway has no such upstream: set MEMORYGUARD_GATEWAY_%s_URL and its _KEY", strings.ToUpper(string(provider)))
	}
	return g.Upstreams[provider], nil
}

// failedUpstream tells the agent that the model failed, and keeps the cause for the log.
func failedUpstream(cause error) error {
	return fmt.Errorf("%w: %w", ErrUpstream, cause)
}

// ErrUpstream is for a model that did not answer, or answered in a way that cannot be checked.
var ErrUpstream = fault.New(http.StatusBadGateway, "model_unavailable", "the model failed, or its reply could not be checked")

func (g *Gateway) send(ctx context.Context, provider protocol.Provider, method, route, query string, header http.Header, body string,
) (*http.Response, error) {
	upstream, err := g.upstream(provider)
	if err != nil {
		return nil, err
	}
	base, keyHeader, key := strings.TrimRight(upstream.URL, "/"), "Authorization", "Bearer "+upstream.Key
	if provider == protocol.Anthropic {
		base, keyHeader, key = base+"/v1", "X-Api-Key", upstream.Key
	}
	request, err := http.NewRequestWithContext(ctx, method, base+"/"+route, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = query
	copyHeaders(request.Header, header)
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	if upstream.Key != "" {
		request.Header.Set(keyHeader, key)
	}
	reply, err := upstreamClient.Do(request) //nolint:gosec // The operator names the upstream.
	if err != nil {
		return nil, failedUpstream(err)
	}
	return reply, nil
}

// Pass relays a request that asks for no answer and no call, such as the list of models.
func (g *Gateway) Pass(w http.ResponseWriter, r *http.Request, provider protocol.Provider, route string, body []byte) error {
	reply, err := g.send(r.Context(), provider, r.Method, route, r.URL.RawQuery, r.Header, string(body))
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	whole, err := g.readWhole(reply)
	if err == nil {
		writeWhole(w, reply, whole)
	}
	return err
}

func (g *Gateway) readWhole(reply *http.Response) (string, error) {
	body, err := io.ReadAll(http.MaxBytesReader(nil, reply.Body, g.MaxBytes))
	if err != nil {
		// The limit is not one that the agent's request broke, so the cause is not wrapped.
		return "", failedUpstream(errors.New(err.Error()))
	}
	if reply.StatusCode/100 == 3 {
		return "", failedUpstream(fmt.Errorf("it redirects with status %d", reply.StatusCode))
	}
	return string(body), nil
}

func writeHeader(w http.ResponseWriter, reply *http.Response) {
	copyHeaders(w.Header(), reply.Header)
	// The console is served from the same origin.
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.WriteHeader(reply.StatusCode)
}

func writeWhole(w http.ResponseWriter, reply *http.Response, body string) {
	writeHeader(w, reply)
	_, _ = io.WriteString(w, body)
}

// relay sends the agent the model's reply, less the calls that are stopped.
func (t *turn) relay(ctx context.Context, w http.ResponseWriter, reply *http.Response) error {
	review := &protocol.Review{
		Judge:  func(call protocol.Call) (string, error) { return t.judge(ctx, call) },
		Finish: func(said protocol.Reply) error { return t.recordReply(ctx, said) },
	}
	succeeded := reply.StatusCode/100 == 2
	if succeeded && strings.HasPrefix(reply.Header.Get("Content-Type"), "text/event-stream") {
		return t.relayStream(w, reply, t.protocol.Stream(review))
	}
	body, err := t.readWhole(reply)
	if err != nil {
		return err
	}
	if succeeded {
		filtered, err := t.protocol.Filter(body, review)
		switch {
		case errors.Is(err, protocol.ErrReply) && !t.by.Bank.Enforces():
		case errors.Is(err, protocol.ErrReply):
			return failedUpstream(err)
		case err != nil:
			return err
		default:
			body = filtered
		}
	}
	writeWhole(w, reply, body)
	return nil
}

func (t *turn) relayStream(w http.ResponseWriter, reply *http.Response, stream protocol.Stream) error {
	writeHeader(w, reply)
	flusher := http.NewResponseController(w)
	write := func(events ...protocol.Event) {
		// A client that has left ends the request's context, and with it the reading.
		for _, event := range events {
			_, _ = io.WriteString(w, event.String())
		}
		_ = flusher.Flush()
	}
	write()
	err := t.pump(reply.Body, stream, write)
	if err == nil {
		return nil
	}
	refusal, _ := errors.AsType[*fault.Error](err)
	write(stream.Failure(cmp.Or(refusal, &fault.Error{
		Status: http.StatusServiceUnavailable, Code: "unchecked", Message: "the reply could not be checked; the guard's log has the cause",
	})))
	return fmt.Errorf("%w: %w", ErrBrokenOff, err)
}

func (t *turn) pump(body io.Reader, stream protocol.Stream, write func(...protocol.Event)) error {
	observes := !t.by.Bank.Enforces()
	checked := func(err error) error {
		if !errors.Is(err, protocol.ErrReply) {
			return err
		} else if observes {
			return nil
		}
		return failedUpstream(err)
	}
	for event, err := range protocol.Events(body, int(t.MaxBytes)) {
		if err != nil {
			return failedUpstream(err)
		}
		out, err := stream.Next(event)
		if err := checked(err); err != nil {
			return err
		}
		if observes {
			out = []protocol.Event{event}
		}
		write(out...)
	}
	return checked(stream.End())
}
