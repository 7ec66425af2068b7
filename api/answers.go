package api

import (
	"context"
	"net/http"

	"memoryguard/internal/console/triage"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

func (s *server) ListAnswers(w http.ResponseWriter, r *http.Request, p wire.ListAnswersParams) {
	respondPage(s, w, r, p.Cursor, p.Limit, func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[triage.Answer], error) {
		return s.Triage.Answers(ctx, by, given(p.Bank), given(p.Q), page)
	})
}

func (s *server) TraceAnswer(w http.ResponseWriter, r *http.Request, _, id string, p wire.TraceAnswerParams) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (triage.Trace, error) {
		return s.Triage.Trace(ctx, by, id, given(p.About))
	})
}
