package api

import (
	"context"
	"net/http"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall/toolcall"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

// respondToAgent is respondTo for a route whose client may insist on an agent key.
func respondToAgent[In, Out any](s *server, w http.ResponseWriter, r *http.Request, agentKeyOnly *bool,
	work func(context.Context, ledger.Caller, In) (Out, error),
) {
	if key := callerOf(r).Key; given(agentKeyOnly) && key.Role != identity.Agent {
		s.fail(w, r, fault.Forbidden("agent_key_required",
			"key %q has the %s role, and the agent could read it; use an agent key (`memoryguard keys create NAME`)", key.Name, key.Role))
		return
	}
	respondTo(s, w, r, http.StatusOK, work)
}

func (s *server) CheckCall(w http.ResponseWriter, r *http.Request, _ string, params wire.CheckCallParams) {
	respondToAgent(s, w, r, params.AgentKeyOnly, s.Calls.Check)
}

func (s *server) ReportCallResult(w http.ResponseWriter, r *http.Request, _ string, params wire.ReportCallResultParams) {
	respondToAgent(s, w, r, params.AgentKeyOnly, s.Calls.Report)
}

func (s *server) ReviewTools(w http.ResponseWriter, r *http.Request, _ string, params wire.ReviewToolsParams) {
	respondToAgent(s, w, r, params.AgentKeyOnly, s.Calls.Review)
}

func (s *server) ListCalls(w http.ResponseWriter, r *http.Request, params wire.ListCallsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (calls ledger.Page[toolcall.Recorded], err error) {
			filter := toolcall.Filter{Bank: given(params.Bank), Verdict: given(params.Verdict), Flagged: given(params.Flagged)}
			if err := filter.Session.UnmarshalText([]byte(given(params.SessionNodeID))); err != nil {
				return calls, err
			}
			return s.Calls.List(ctx, by, filter, page)
		})
}

func (s *server) GetCall(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Calls.Get)
}

func (s *server) ListTools(w http.ResponseWriter, r *http.Request, params wire.ListToolsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[toolcall.ToolPin], error) {
			return s.Calls.Pins(ctx, by, given(params.Bank), given(params.Pending), page)
		})
}

func (s *server) ApproveTool(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, seen struct{ Digest string }) (toolcall.ToolPin, error) {
		return s.Calls.Approve(ctx, by, id, seen.Digest)
	})
}

func (s *server) RejectTool(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, seen struct{ Digest string }) (toolcall.ToolPin, error) {
		return s.Calls.Reject(ctx, by, id, seen.Digest)
	})
}

func (s *server) GetFirewallSettings(w http.ResponseWriter, r *http.Request, _ string) {
	respond(s, w, r, http.StatusOK, s.Calls.Settings)
}

func (s *server) PutFirewallSettings(w http.ResponseWriter, r *http.Request, _ string) {
	respondTo(s, w, r, http.StatusOK, s.Calls.Configure)
}
