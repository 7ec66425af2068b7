package api

import (
	"context"
	"net/http"
	"net/url"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

func (s *server) ListBanks(w http.ResponseWriter, r *http.Request, params wire.ListBanksParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[ledger.Bank], error) {
			return s.Ledger.Banks(ctx, by.Key, page)
		})
}

func (s *server) GetBankSettings(w http.ResponseWriter, r *http.Request, _ string) {
	respond(s, w, r, http.StatusOK, s.Ledger.BankSettings)
}

func (s *server) ListBankPatterns(w http.ResponseWriter, r *http.Request, params wire.ListBankPatternsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit, s.Ledger.BankPatterns)
}

func (s *server) ForgetBankPattern(w http.ResponseWriter, r *http.Request, _ string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (any, error) {
		return map[string]string{"pattern": by.Bank.Name}, s.Ledger.ForgetPattern(ctx, by)
	})
}

func (s *server) PutBankSettings(w http.ResponseWriter, r *http.Request, _ string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, change ledger.BankSettings) (ledger.Bank, error) {
		if change.ReplayURL != nil && *change.ReplayURL != "" {
			target, err := url.Parse(*change.ReplayURL)
			if err != nil || target.Host == "" || (target.Scheme != "http" && target.Scheme != "https") {
				return ledger.Bank{}, fault.Invalid("replay_url: it must be an http or https URL")
			}
		}
		return s.Ledger.ConfigureBank(ctx, by, change)
	})
}

func (s *server) PutAnswer(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, said wire.PutAnswerJSONBody) (any, error) {
		answer, err := ledger.ParseNode(id, ledger.AnswerNode)
		if err != nil {
			return nil, err
		}
		return map[string]string{"id": id}, s.Ledger.SetAnswerText(ctx, by, answer, said.Text)
	})
}
