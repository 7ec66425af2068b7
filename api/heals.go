package api

import (
	"context"
	"net/http"
	"strings"

	"memoryguard/heal"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

func (s *server) StartHeal(w http.ResponseWriter, r *http.Request, _ string) {
	request, err := decode[struct {
		heal.Request
		DryRun bool `json:"dry_run"`
	}](r)
	switch {
	case err != nil:
		s.fail(w, r, err)
	case request.DryRun:
		respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (heal.Preview, error) {
			return s.Heals.Preview(ctx, by, request.Request)
		})
	case strings.TrimSpace(request.Reason) == "":
		s.fail(w, r, fault.Invalid("reason: say why the bank is healed"))
	default:
		respond(s, w, r, http.StatusAccepted, func(ctx context.Context, by ledger.Caller) (map[string]string, error) {
			id, err := s.Heals.Start(ctx, by, request.Request)
			return map[string]string{"id": id}, err
		})
	}
}

func (s *server) GetHeal(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Heals.Get)
}

func (s *server) ListHealClaims(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Heals.Claims)
}

func (s *server) UndoHeal(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Heals.Undo)
}

func (s *server) RetryHeal(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Heals.Retry)
}

func (s *server) ApproveHealRebuild(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Heals.ApproveRebuild)
}

func (s *server) ListHeals(w http.ResponseWriter, r *http.Request, params wire.ListHealsParams) {
	filter := heal.Filter{Bank: given(params.Bank), State: string(given(params.State)), Node: given(params.Node)}
	filter.NeedsAnalyst = given(params.NeedsAnalyst)
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[heal.Summary], error) {
			return s.Heals.List(ctx, by, filter, page)
		})
}

func (s *server) ListHealNodes(w http.ResponseWriter, r *http.Request, _, id string, params wire.ListHealNodesParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[heal.Fate], error) {
			return s.Heals.Fates(ctx, by, id, string(given(params.Fate)), page)
		})
}

func (s *server) ListHealReplay(w http.ResponseWriter, r *http.Request, _, id string, params wire.ListHealReplayParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[heal.Replay], error) {
			return s.Heals.Replays(ctx, by, id, page)
		})
}

func (s *server) ListUndecided(w http.ResponseWriter, r *http.Request, _ string, params wire.ListUndecidedParams) {
	respondPage(s, w, r, params.Cursor, params.Limit, s.Heals.Undecided)
}

func (s *server) ListAllUndecided(w http.ResponseWriter, r *http.Request, params wire.ListAllUndecidedParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[heal.Undecided], error) {
			by.Bank.Name = given(params.Bank)
			return s.Heals.Undecided(ctx, by, page)
		})
}

func (s *server) JudgeSpared(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, judgement heal.Judgement) (heal.Report, error) {
		return s.Heals.JudgeSpared(ctx, by, id, judgement)
	})
}

func (s *server) ReviewMemories(w http.ResponseWriter, r *http.Request, _ string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, review heal.Review) (ledger.Page[heal.Reviewed], error) {
		reviewed, err := s.Heals.Decide(ctx, by, review)
		return ledger.Page[heal.Reviewed]{Items: reviewed}, err
	})
}

func (s *server) GetReplaySecret(w http.ResponseWriter, r *http.Request, _ string) {
	writeJSON(w, http.StatusOK, map[string]string{"secret": s.Heals.ReplaySecret(callerOf(r).Bank)})
}
