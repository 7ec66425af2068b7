package api

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"strconv"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
	"memoryguard/internal/ledger/webhook"
	"memoryguard/internal/wire"
)

func (s *server) ListAudit(w http.ResponseWriter, r *http.Request, p wire.ListAuditParams) {
	respondPage(s, w, r, p.Cursor, p.Limit, func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[audit.Entry], error) {
		filter := audit.Filter{Banks: by.Key.BankPatterns(), Bank: given(p.Bank), Actor: given(p.Actor), Types: given(p.Type)}
		var err error
		if filter.Subjects, err = s.Audit.Subjects(ctx, filter.Banks, given(p.Subject)); err != nil {
			return ledger.Page[audit.Entry]{}, err
		}
		return s.Audit.List(ctx, filter, page)
	})
}

func (s *server) ExportAudit(w http.ResponseWriter, r *http.Request, p wire.ExportAuditParams) {
	page, err := ledger.ParsePage(p.Cursor, nil)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	filter := audit.Filter{Banks: callerOf(r).Key.BankPatterns(), Bank: given(p.Bank), Types: given(p.Type)}
	entries, next, err := s.Audit.After(r.Context(), filter, page.After, cmp.Or(given(p.Limit), 1000))
	if err != nil {
		s.fail(w, r, err)
		return
	}
	var lines []byte
	for _, entry := range entries {
		lines = append(append(lines, bytes.TrimSpace(jsondoc.Encode(entry))...), '\n')
	}
	w.Header().Set("X-Next-Cursor", strconv.FormatInt(next, 10))
	writeBytes(w, http.StatusOK, "application/x-ndjson", lines)
}

func (s *server) VerifyAudit(w http.ResponseWriter, r *http.Request, p wire.VerifyAuditParams) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, _ ledger.Caller) (audit.Verification, error) {
		return s.Audit.Verify(ctx, given(p.Anchor))
	})
}

func (s *server) CreateWebhook(w http.ResponseWriter, r *http.Request) {
	respondTo(s, w, r, http.StatusCreated, s.Webhooks.Create)
}

func (s *server) ListWebhooks(w http.ResponseWriter, r *http.Request, p wire.ListWebhooksParams) {
	respondPage(s, w, r, p.Cursor, p.Limit, func(ctx context.Context, _ ledger.Caller, page ledger.PageRequest) (ledger.Page[webhook.Webhook], error) {
		return s.Webhooks.List(ctx, page)
	})
}

func (s *server) DeleteWebhook(w http.ResponseWriter, r *http.Request, id string) {
	respondByID(s, w, r, id, s.Webhooks.Delete)
}

func (s *server) ResumeWebhook(w http.ResponseWriter, r *http.Request, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, in wire.WebhookResumption) (webhook.Webhook, error) {
		return s.Webhooks.Resume(ctx, by, id, in.Position)
	})
}

func (s *server) TestWebhook(w http.ResponseWriter, r *http.Request, id string) {
	respondByID(s, w, r, id, s.Webhooks.Test)
}
