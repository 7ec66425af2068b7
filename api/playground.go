package api

import (
	"context"
	"net/http"

	"memoryguard/internal/app/service"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

var errNoPlayground = fault.Conflict("playground_unavailable", "this guard has no playground")

func (s *server) ListScenarios(w http.ResponseWriter, r *http.Request) {
	respond(s, w, r, http.StatusOK, func(context.Context, ledger.Caller) (any, error) {
		if s.Playground == nil {
			return nil, errNoPlayground
		}
		return s.Playground.Scenarios()
	})
}

func (s *server) PlayScenario(w http.ResponseWriter, r *http.Request) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, in service.Play) (any, error) {
		if s.Playground == nil {
			return nil, errNoPlayground
		}
		return s.Playground.Play(ctx, by, in)
	})
}
