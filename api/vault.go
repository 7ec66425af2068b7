package api

import (
	"context"
	"net/http"

	"memoryguard/internal/console/triage"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
	"memoryguard/vault"
)

func (s *server) ListVault(w http.ResponseWriter, r *http.Request, p wire.ListVaultParams) {
	s.listMemories(w, r, p.Cursor, p.Limit, triage.MemoryFilter{
		Bank: given(p.Bank), Status: string(ledger.Vaulted), Class: string(given(p.SourceClass)), Query: given(p.Q),
	})
}

func (s *server) ListPurges(w http.ResponseWriter, r *http.Request, p wire.ListPurgesParams) {
	respondPage(s, w, r, p.Cursor, p.Limit, func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[vault.Purge], error) {
		return s.Vault.Purges(ctx, by, given(p.Bank), string(given(p.State)), page)
	})
}

func (s *server) RequestPurge(w http.ResponseWriter, r *http.Request, _ string) {
	respondTo(s, w, r, http.StatusCreated, s.Vault.RequestPurge)
}

func (s *server) GetPurge(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Vault.Purge)
}

func (s *server) ApprovePurge(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, in wire.PurgeReview) (vault.Purge, error) {
		return s.Vault.ApprovePurge(ctx, by, id, given(in.Note))
	})
}

func (s *server) RejectPurge(w http.ResponseWriter, r *http.Request, _, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, in wire.PurgeReview) (vault.Purge, error) {
		return s.Vault.RejectPurge(ctx, by, id, given(in.Note))
	})
}

func (s *server) ListLegalHolds(w http.ResponseWriter, r *http.Request, p wire.ListLegalHoldsParams) {
	respondPage(s, w, r, p.Cursor, p.Limit, func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[vault.Hold], error) {
		return s.Vault.Holds(ctx, by, given(p.Bank), given(p.Lifted), page)
	})
}

func (s *server) PlaceLegalHold(w http.ResponseWriter, r *http.Request, _ string) {
	respondTo(s, w, r, http.StatusCreated, func(ctx context.Context, by ledger.Caller, in wire.NewLegalHold) (vault.Hold, error) {
		return s.Vault.PlaceHold(ctx, by, given(in.Node), in.Reason)
	})
}

func (s *server) LiftLegalHold(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Vault.LiftHold)
}

func (s *server) RotateMasterKey(w http.ResponseWriter, r *http.Request) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, in wire.MasterKeyRotation) (wire.MasterKeyRotated, error) {
		return wire.MasterKeyRotated{RotatedAt: by.Now}, s.Ledger.RotateMasterKey(ctx, by, in.Current, in.New)
	})
}
