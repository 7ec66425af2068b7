package api

import (
	"cmp"
	"context"
	"net/http"

	"memoryguard/internal/console/triage"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

func (s *server) GetOverview(w http.ResponseWriter, r *http.Request, p wire.GetOverviewParams) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (triage.Overview, error) {
		overview, err := s.Triage.Overview(ctx, by, given(p.Bank), cmp.Or(given(p.Days), 14))
		if err != nil {
			return overview, err
		}
		overview.Services["falkordb"] = "off"
		for name, failure := range s.Health(ctx) {
			if overview.Services[name] = "up"; failure != nil {
				overview.Services[name] = "down"
			}
		}
		return overview, nil
	})
}

func (s *server) ListIncidents(w http.ResponseWriter, r *http.Request, p wire.ListIncidentsParams) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (triage.Queue, error) {
		return s.Triage.Incidents(ctx, by, triage.IncidentFilter{
			Bank: given(p.Bank), State: string(given(p.State)), Cause: given(p.Cause), Class: string(given(p.SourceClass)),
			Assignee: given(p.Assignee), Query: given(p.Q), Since: given(p.Since),
			Severity: string(given(p.Severity)), Unassigned: given(p.Unassigned),
		}, given(p.Cursor), cmp.Or(given(p.Limit), 100))
	})
}

func (s *server) ListAssignees(w http.ResponseWriter, r *http.Request) {
	respond(s, w, r, http.StatusOK, s.Triage.Assignees)
}

func (s *server) UpdateIncidents(w http.ResponseWriter, r *http.Request) {
	respondTo(s, w, r, http.StatusOK, s.Triage.Update)
}

func (s *server) GetIncident(w http.ResponseWriter, r *http.Request, id string) {
	respondByID(s, w, r, id, s.Triage.Story)
}

func (s *server) ListMemories(w http.ResponseWriter, r *http.Request, p wire.ListMemoriesParams) {
	s.listMemories(w, r, p.Cursor, p.Limit, triage.MemoryFilter{
		Bank: given(p.Bank), Status: string(given(p.Status)), Verdict: string(given(p.Verdict)),
		Class: string(given(p.SourceClass)), Source: given(p.Source), Query: given(p.Q),
	})
}

func (s *server) listMemories(w http.ResponseWriter, r *http.Request, cursor *string, limit *int, filter triage.MemoryFilter) {
	respondPage(s, w, r, cursor, limit, func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[triage.Memory], error) {
		return s.Triage.Memories(ctx, by, filter, page)
	})
}

func (s *server) GetMemory(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Triage.Inspect)
}

func (s *server) GetMemoryText(w http.ResponseWriter, r *http.Request, _, id string) {
	respondByID(s, w, r, id, s.Triage.Text)
}

func (s *server) ListMemoryRepeats(w http.ResponseWriter, r *http.Request, _, id string, p wire.ListMemoryRepeatsParams) {
	respondPage(s, w, r, p.Cursor, p.Limit, func(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[triage.Memory], error) {
		return s.Triage.Repeats(ctx, by, id, page)
	})
}

// respondByID is respond for work on the one thing that the path names.
func respondByID[Out any](s *server, w http.ResponseWriter, r *http.Request, id string,
	work func(context.Context, ledger.Caller, string) (Out, error),
) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (Out, error) { return work(ctx, by, id) })
}
