package api

import (
	"context"
	"net/http"
	"strings"

	"memoryguard/internal/action"
	"memoryguard/internal/action/importer"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
	"memoryguard/sor"
)

func (s *server) ListRecordSets(w http.ResponseWriter, r *http.Request) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, _ ledger.Caller) (ledger.Page[sor.SetInfo], error) {
		sets, err := s.Records.Sets(ctx)
		return ledger.Page[sor.SetInfo]{Items: sets}, err
	})
}

func (s *server) SealRecordSet(w http.ResponseWriter, r *http.Request, set string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (sor.SetInfo, error) {
		return s.Records.Seal(ctx, by, set)
	})
}

func (s *server) ImportRecords(w http.ResponseWriter, r *http.Request, set string, params wire.ImportRecordsParams) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (report sor.Imported, err error) {
		options := sor.ImportOptions{
			Options: importer.Options{
				Name: given(params.Name), Decimal: string(given(params.Decimal)), Sheet: given(params.Sheet),
				Ignore: given(params.Ignore), Rows: string(given(params.Rows)),
			},
			DryRun: given(params.DryRun), Replace: given(params.Replace), Force: given(params.Force),
		}
		if options.Map, err = assignments("map", given(params.Map)); err != nil {
			return report, err
		}
		if options.Defaults, err = assignments("default", given(params.Default)); err != nil {
			return report, err
		}
		content, err := readBody(w, r, importer.MaxBytes)
		if err != nil {
			return report, err
		}
		return s.Records.Import(ctx, by, set, content, options)
	})
}

func assignments(parameter string, pairs []string) (map[string]string, error) {
	assigned := map[string]string{}
	for _, pair := range pairs {
		field, value, ok := strings.Cut(pair, "=")
		if _, repeated := assigned[field]; !ok || repeated {
			return nil, fault.Invalid("%s: %q must be FIELD=TEXT, once for each field", parameter, pair)
		}
		assigned[field] = value
	}
	return assigned, nil
}

func (s *server) ListRecords(w http.ResponseWriter, r *http.Request, set string, params wire.ListRecordsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[sor.View], error) {
			return s.Records.Records(ctx, by, set, given(params.Q), page)
		})
}

func (s *server) PutRecord(w http.ResponseWriter, r *http.Request, set, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, data map[string]any) (sor.Written, error) {
		return s.Records.Put(ctx, by, set, id, data)
	})
}

func (s *server) GetRecord(w http.ResponseWriter, r *http.Request, set, id string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (sor.View, error) {
		return s.Records.Get(ctx, by, set, id)
	})
}

func (s *server) DeleteRecord(w http.ResponseWriter, r *http.Request, set, id string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (sor.Written, error) {
		return s.Records.Delete(ctx, by, set, id)
	})
}

func (s *server) ListRecordHistory(w http.ResponseWriter, r *http.Request, set, id string, params wire.ListRecordHistoryParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[sor.Past], error) {
			return s.Records.History(ctx, by, set, id, page)
		})
}

func (s *server) ListRecordChanges(w http.ResponseWriter, r *http.Request, params wire.ListRecordChangesParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, _ ledger.Caller, page ledger.PageRequest) (ledger.Page[sor.Change], error) {
			return s.Records.Changes(ctx, sor.ChangeFilter{
				State: string(given(params.State)), Set: given(params.Set), Import: given(params.Import),
				Party: given(params.Party), Group: string(given(params.Group)),
			}, page)
		})
}

func (s *server) GetRecordChange(w http.ResponseWriter, r *http.Request, id string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, _ ledger.Caller) (sor.Change, error) {
		return s.Records.Change(ctx, id)
	})
}

func (s *server) ApproveRecordChange(w http.ResponseWriter, r *http.Request, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, review sor.Review) (sor.Change, error) {
		return s.Records.Approve(ctx, by, id, review)
	})
}

func (s *server) RejectRecordChange(w http.ResponseWriter, r *http.Request, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, review sor.Review) (sor.Change, error) {
		return s.Records.Reject(ctx, by, id, review)
	})
}

func (s *server) ListRecordReservations(w http.ResponseWriter, r *http.Request, set, id string, params wire.ListRecordReservationsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[action.Reserved], error) {
			return s.Actions.Reservations(ctx, by, set, id, page)
		})
}

func (s *server) ListPendingImports(w http.ResponseWriter, r *http.Request, params wire.ListPendingImportsParams) {
	respondPage(s, w, r, params.Cursor, params.Limit,
		func(ctx context.Context, _ ledger.Caller, page ledger.PageRequest) (ledger.Page[sor.PendingImport], error) {
			return s.Records.PendingImports(ctx, page)
		})
}

func (s *server) GetPendingImport(w http.ResponseWriter, r *http.Request, id string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, _ ledger.Caller) (sor.PendingImport, error) {
		return s.Records.PendingImport(ctx, id)
	})
}

func (s *server) ApproveImport(w http.ResponseWriter, r *http.Request, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, review sor.Review) (sor.PendingImport, error) {
		return s.Records.ApproveImport(ctx, by, id, review)
	})
}

func (s *server) RejectImport(w http.ResponseWriter, r *http.Request, id string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller, review sor.Review) (sor.PendingImport, error) {
		return s.Records.RejectImport(ctx, by, id, review)
	})
}
