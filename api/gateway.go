package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall/toolcall"
	"memoryguard/internal/gateway"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

const gatewayPrefix = "/gateway/"

// passedOn are the routes that take a body, and whose reply holds neither an answer nor a call.
var passedOn = map[string]bool{"embeddings": true, "messages/count_tokens": true, "responses/input_tokens": true}

// modelsRoute is the list of models, or one of them. No segment may start with a dot, and so lead to another route.
var modelsRoute = regexp.MustCompile(`^models(/\w[\w.:@+-]*)*$`)

// serveGateway answers every request under /gateway/.
func (s *server) serveGateway(w http.ResponseWriter, r *http.Request) {
	err := s.relay(w, r)
	if (errors.Is(err, gateway.ErrUpstream) || errors.Is(err, gateway.ErrBrokenOff)) && r.Context().Err() == nil {
		exchangeOf(r).failure = err
	}
	if err != nil && !errors.Is(err, gateway.ErrBrokenOff) {
		s.fail(w, r, err)
	}
}

func (s *server) relay(w http.ResponseWriter, r *http.Request) error {
	route := strings.TrimPrefix(r.URL.Path, gatewayPrefix+"v1/")
	speaks, asks := protocol.All[route]
	switch {
	case r.Method == http.MethodPost && (asks || passedOn[route]):
		exchangeOf(r).route = r.URL.Path
	case r.Method == http.MethodGet && modelsRoute.MatchString(route):
		exchangeOf(r).route = gatewayPrefix + "v1/models"
	default:
		return fault.NotFound("the gateway serves POST /gateway/v1/chat/completions, /responses, /messages and /embeddings, " +
			"and GET /gateway/v1/models; OpenAI's base URL ends in /gateway/v1, and Anthropic's in /gateway")
	}
	caller, err := s.authenticateAgent(r)
	if err != nil {
		return err
	}
	body, err := readJSON(w, r, s.Config.Gateway.MaxBytes)
	if err != nil {
		return err
	}
	if !asks {
		return s.Gateway.Pass(w, r, providerOf(r), route, body)
	}
	return s.Gateway.Serve(r.Context(), w, gateway.Request{
		Protocol: speaks, Caller: caller, Query: r.URL.RawQuery, Header: r.Header, Body: body,
		// A model may take minutes, during which only the body and its texts are held.
		Checked: func() { exchangeOf(r).share.keep(3 * int64(len(body))) },
	})
}

// authenticateAgent takes the key from where either provider's SDK puts it.
func (s *server) authenticateAgent(r *http.Request) (ledger.Caller, error) {
	if key := r.Header.Get("X-Api-Key"); key != "" {
		r.Header.Set("Authorization", "Bearer "+key)
	}
	parameters := map[string]string{}
	if bank := r.Header.Get("X-Guard-Bank"); bank != "" {
		parameters["bank"] = bank
	}
	caller, err := s.authenticate(r, parameters, false)
	return caller, cmp.Or(err, checkTarget(r))
}

func providerOf(r *http.Request) protocol.Provider {
	if speaks, ok := protocol.All[strings.TrimPrefix(r.URL.Path, gatewayPrefix+"v1/")]; ok {
		return speaks.Provider()
	}
	if r.Header.Get("Anthropic-Version") != "" {
		return protocol.Anthropic
	}
	return protocol.OpenAI
}

// refuseAsProvider replies in the shape that the agent's SDK reads.
func refuseAsProvider(w http.ResponseWriter, r *http.Request, refusal *fault.Error) {
	shown := *refusal
	if shown.Status == http.StatusUnprocessableEntity {
		shown.Status = http.StatusBadRequest
	}
	w.Header().Set("X-Guard-Code", shown.Code)
	writeBytes(w, shown.Status, "application/json", []byte(protocol.ErrorBody(providerOf(r), &shown)))
}

func (s *server) ListHeldCalls(w http.ResponseWriter, r *http.Request, params wire.ListHeldCallsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[toolcall.Held], error) {
			return s.Calls.HeldCalls(ctx, by, given(params.Bank), given(params.State), page)
		})
}

func (s *server) GetHeldCall(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Calls.HeldCall)
}

func (s *server) ApproveCall(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Calls.ApproveCall)
}

func (s *server) RejectCall(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Calls.RejectCall)
}

func (s *server) ListSeenTools(w http.ResponseWriter, r *http.Request, params wire.ListSeenToolsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[gateway.Tool], error) {
			return s.Gateway.Tools(ctx, by, given(params.Bank), page)
		})
}

func (s *server) ConfigureTool(w http.ResponseWriter, r *http.Request, _ string) {
	respondTo(s, w, r, http.StatusOK, s.Calls.ConfigureTool)
}
