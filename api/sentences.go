package api

import (
	"context"
	"net/http"

	"memoryguard/internal/console/triage"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
)

func (s *server) ListSentences(w http.ResponseWriter, r *http.Request, _, id string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (memory.Sentences, error) {
		vaulted, err := s.Vault.Read(ctx, by, id, "text")
		if err != nil {
			return memory.Sentences{}, err
		}
		return s.Memories.Sentences(ctx, by, vaulted)
	})
}

func (s *server) PutBackSentences(w http.ResponseWriter, r *http.Request, _, id string) {
	type choice struct{ Sentences []int }
	respondTo(s, w, r, http.StatusCreated, func(ctx context.Context, by ledger.Caller, chosen choice) (triage.Inspection, error) {
		vaulted, err := s.Vault.Read(ctx, by, id, "text")
		if err != nil {
			return triage.Inspection{}, err
		}
		made, err := s.Memories.PutBack(ctx, by, vaulted, chosen.Sentences)
		if err != nil {
			return triage.Inspection{}, err
		}
		return s.Triage.Inspect(ctx, by, made.String())
	})
}
