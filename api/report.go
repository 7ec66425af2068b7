package api

import (
	"mime"
	"net/http"

	"memoryguard/internal/client/proven"
	"memoryguard/internal/console/report"
	"memoryguard/internal/wire"
)

func (s *server) GetHealReport(w http.ResponseWriter, r *http.Request, bank wire.Bank, id wire.ID, params wire.GetHealReportParams) {
	format := report.JSON
	if params.Format != nil {
		format = report.Formats[string(*params.Format)]
	}
	// A report holds only what its reader could ask for piece by piece, and each piece is audited as usual.
	made, err := report.Gather(r.Context(), proven.Client(s.routes, callerOf(r).Key.ID), bank, id)
	var body []byte
	if err == nil {
		made.MadeAt, made.MadeBy = callerOf(r).Now, callerOf(r).Key.Person
		body, err = format.Render(made)
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": made.Heal.ID + "-report" + format.Extension}))
	writeBytes(w, http.StatusOK, format.ContentType, body)
}
