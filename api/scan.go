package api

import (
	"cmp"
	"context"
	"net/http"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/scoring"
)

type scanRequest struct {
	Content     string            `json:"content"`
	ContentType string            `json:"content_type"`
	SourceClass string            `json:"source_class"`
	Context     string            `json:"context"`
	Metadata    map[string]string `json:"metadata"`
}

func (s *server) ScanText(w http.ResponseWriter, r *http.Request, _ string) {
	respondTo(s, w, r, http.StatusOK, func(ctx context.Context, caller ledger.Caller, in scanRequest) (scoring.Result, error) {
		class, err := envelope.ParseClass(cmp.Or(in.SourceClass, string(envelope.Unknown)))
		if err != nil {
			return scoring.Result{}, fault.Invalid("%v", err)
		}
		return s.Assessor.Score(ctx, caller, scoring.Input{
			Content: in.Content, ContentType: in.ContentType, Context: in.Context, Metadata: in.Metadata,
			Sender: in.Metadata["source_id"], Class: class, Trust: s.Config.Trust.Effective(class, nil),
		})
	})
}
