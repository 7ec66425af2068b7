package api

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"memoryguard/internal/action"
	"memoryguard/internal/action/sheet"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

// given is an optional parameter's value, or its zero.
func given[T any](parameter *T) (value T) {
	if parameter != nil {
		value = *parameter
	}
	return value
}

type actionReview struct {
	Note string `json:"note"`
}

func (s *server) SubmitAction(w http.ResponseWriter, r *http.Request, _ string, params wire.SubmitActionParams) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, request action.Request) (action.Action, error) {
		request.IdempotencyKey = given(params.IdempotencyKey)
		decided, err := s.Actions.Submit(ctx, by, request)
		decided.Fields = nil
		return decided, err
	})
}

func (s *server) GetAction(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Actions.Get)
}

func (s *server) ApproveAction(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, review actionReview) (action.Action, error) {
		return s.Actions.Approve(ctx, by, id, review.Note)
	})
}

func (s *server) RejectAction(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, review actionReview) (action.Action, error) {
		return s.Actions.Reject(ctx, by, id, review.Note)
	})
}

func (s *server) RedeemAction(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, in struct{ Fields json.RawMessage }) (action.Action, error) {
		return s.Actions.Redeem(ctx, by, id, in.Fields)
	})
}

func (s *server) CancelAction(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, in struct{ Reason string }) (action.Action, error) {
		return s.Actions.Cancel(ctx, by, id, in.Reason)
	})
}

func (s *server) GetActionBrief(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Actions.Brief)
}

func (s *server) ListActions(w http.ResponseWriter, r *http.Request, params wire.ListActionsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[action.Action], error) {
			return s.Actions.List(ctx, by, decisionFilter(params), page)
		})
}

func decisionFilter(params wire.ListActionsParams) action.Filter {
	return action.Filter{
		Bank: given(params.Bank), Kind: given(params.Kind), Party: given(params.Party),
		Verdict: string(given(params.Verdict)), State: string(given(params.State)), Code: given(params.Code),
		Incident: given(params.Incident), Since: given(params.Since), Until: given(params.Until),
	}
}

func (s *server) ExportActions(w http.ResponseWriter, r *http.Request, params wire.ExportActionsParams) {
	name, contentType, write := "decisions.csv", "text/csv; charset=utf-8", sheet.Table.CSV
	if given(params.Format) == "xlsx" {
		name, write = "decisions.xlsx", sheet.Table.XLSX
		contentType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	}
	table, err := s.Actions.Export(r.Context(), callerOf(r), decisionFilter(wire.ListActionsParams{
		Bank: params.Bank, Kind: params.Kind, Party: params.Party, Verdict: params.Verdict, State: params.State,
		Code: params.Code, Incident: params.Incident, Since: params.Since, Until: params.Until,
	}))
	var content []byte
	if err == nil {
		content, err = write(table)
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	w.Header().Set("Content-Disposition", "attachment; filename="+name)
	writeBytes(w, http.StatusOK, contentType, content)
}

func (s *server) ReplayDecisions(w http.ResponseWriter, r *http.Request, params wire.ReplayDecisionsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (action.Replayed, error) {
			in, err := decode[struct {
				Policy, Bank, Kind string
				Since, Until       time.Time
			}](r)
			if err == nil {
				err = s.checkBankFilter(ctx, by.Key, in.Bank)
			}
			if err != nil {
				return action.Replayed{}, err
			}
			return s.Actions.Replay(ctx, by, in.Policy, action.Filter{Bank: in.Bank, Kind: in.Kind, Since: in.Since, Until: in.Until}, page)
		})
}

func (s *server) GetPolicy(w http.ResponseWriter, r *http.Request, params wire.GetPolicyParams) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, _ ledger.Caller) (action.PolicyInfo, error) {
		return s.Actions.Describe(ctx, given(params.Version))
	})
}
