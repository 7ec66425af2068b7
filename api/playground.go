package api

import (
	"context"
	"net/http"

	"memoryguard/internal/demo/playground"
	"memoryguard/internal/ledger"
)

func (s *server) ListScenarios(w http.ResponseWriter, r *http.Request) {
	respond(s, w, r, http.StatusOK, func(context.Context, ledger.Caller) (ledger.Page[playground.Scenario], error) {
		scenarios, err := playground.Scenarios()
		return ledger.Page[playground.Scenario]{Items: scenarios}, err
	})
}

func (s *server) PlayScenario(w http.ResponseWriter, r *http.Request) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, caller ledger.Caller, request playground.Request) (playground.Run, error) {
		return playground.Play(ctx, s.Service, New, caller, request)
	})
}
