package console

import (
	"net/http"
	"strings"

	"memoryguard/internal/client"
	"memoryguard/internal/console/report"
	"memoryguard/internal/fault"
)

// route is a path under /console. Unless it is public it needs a session, and a POST the session's token.
type route struct {
	pattern string
	// page is the template that shows what serve has loaded.
	page   string
	serve  func(*visit)
	public bool
}

var routes = []route{
	{pattern: "GET /assets/{name}", serve: serveAsset, public: true},
	{pattern: "GET /sign-in", page: "sign-in", serve: showSignIn, public: true},
	{pattern: "POST /sign-in", page: "sign-in", serve: signIn, public: true},
	{pattern: "GET /sign-in/start", page: "sign-in", serve: leaveForProvider, public: true},
	{pattern: "GET /sign-in/callback", page: "sign-in", serve: returnFromProvider, public: true},
	{pattern: "POST /sign-out", serve: signOut},
	{pattern: "GET /", page: "overview", serve: showOverview},

	{pattern: "GET /incidents", page: "incidents", serve: showIncidents},
	{pattern: "POST /incidents", serve: updateIncidents},
	{pattern: "GET /incidents/{id}", page: "incident", serve: showIncident},
	{pattern: "GET /memories", page: "memories", serve: listing("q", "bank", "status", "verdict", "source_class", "source")},
	{pattern: "GET /banks/{bank}/memories/{id}", page: "memory", serve: showMemory},
	{pattern: "GET /banks/{bank}/memories/{id}/sentences", page: "sentences", serve: showing("sentences")},
	{pattern: "POST /banks/{bank}/memories/{id}/sentences", serve: putBack},
	{pattern: "GET /answers", page: "answers", serve: listing("q", "bank")},
	{pattern: "GET /banks/{bank}/answers/{id}", page: "answer", serve: showAnswer},
	{pattern: "GET /banks/{bank}/lineage/{id}/blast-radius", page: "radius", serve: showRadius},

	{pattern: "GET /heals", page: "heals", serve: listing("bank", "state", "needs_analyst")},
	{pattern: "GET /banks/{bank}/lineage/{id}/heal", page: "preview", serve: previewHeal},
	{pattern: "POST /banks/{bank}/lineage/{id}/heal", page: "preview", serve: previewHeal},
	{pattern: "POST /banks/{bank}/heals", serve: startHeal},
	{pattern: "GET /banks/{bank}/heals/{id}", page: "heal", serve: showHeal},
	{pattern: "POST /banks/{bank}/heals/{id}/undo", serve: relay("undone")},
	{pattern: "POST /banks/{bank}/heals/{id}/retry", serve: relay("resumed")},
	{pattern: "POST /banks/{bank}/heals/{id}/approve-rebuild", serve: relay("resumed")},
	{pattern: "GET /banks/{bank}/heals/{id}/report", page: "report", serve: showReport},
	{pattern: "POST /banks/{bank}/heals/{id}/spared", serve: judgeSpared},
	{pattern: "GET /reviews", page: "reviews", serve: showReviews},
	{pattern: "GET /watches", page: "watches", serve: listing()},
	{pattern: "POST /watches", serve: placeWatch},
	{pattern: "POST /watches/{id}/end", serve: endWatch},
	{pattern: "POST /reviews", page: "release", serve: reviewMemories},

	{pattern: "GET /approvals", page: "approvals", serve: showApprovals},
	{pattern: "GET /actions", page: "actions", serve: showDecisions},
	{pattern: "GET /banks/{bank}/actions/{id}", page: "action", serve: showAction},
	{pattern: "POST /banks/{bank}/actions/{id}/approve", serve: careful("approved", "note")},
	{pattern: "POST /banks/{bank}/actions/{id}/reject", serve: relay("rejected", "note")},
	{pattern: "POST /banks/{bank}/actions/{id}/cancel", serve: careful("cancelled", "reason")},
	{pattern: "GET /calls", page: "calls", serve: listing("bank", "verdict", "flagged", "session_node_id")},
	{pattern: "GET /banks/{bank}/calls/{id}", page: "call", serve: showCall},
	{pattern: "GET /banks/{bank}/held-calls/{id}", page: "held-call", serve: showing("call")},
	{pattern: "POST /banks/{bank}/held-calls/{id}/approve", serve: relay("approved")},
	{pattern: "POST /banks/{bank}/held-calls/{id}/reject", serve: relay("rejected")},
	{pattern: "POST /banks/{bank}/tools/{id}/approve", serve: relay("approved", "digest")},
	{pattern: "POST /banks/{bank}/tools/{id}/reject", serve: relay("rejected", "digest")},
	{pattern: "GET /seen-tools", page: "tools", serve: showTools},
	{pattern: "POST /banks/{bank}/tool-settings", serve: configureTool},

	{pattern: "GET /records", serve: func(v *visit) { v.next = link("records", "vendors") }},
	{pattern: "GET /records/{set}", page: "records", serve: showRecords},
	{pattern: "GET /records/{set}/{id}", page: "record", serve: showRecord},
	{pattern: "POST /record-sets/{set}/seal", serve: relay("sealed")},
	{pattern: "POST /record-sets/{set}/imports", page: "import", serve: importRecords},
	{pattern: "GET /record-changes/{id}", page: "change", serve: showing("change")},
	{pattern: "POST /record-changes/{id}/approve", serve: careful("cooling-off", "note", "called")},
	{pattern: "POST /record-changes/{id}/reject", serve: relay("rejected", "note")},
	{pattern: "GET /record-imports/{id}", page: "pending-import", serve: showPendingImport},
	{pattern: "POST /record-imports/{id}/approve", serve: relay("approved", "note")},
	{pattern: "POST /record-imports/{id}/reject", serve: relay("rejected", "note")},

	{pattern: "GET /vault", page: "vault", serve: listing("q", "bank", "source_class")},
	{pattern: "GET /purges", page: "purges", serve: listing("bank", "state")},
	{pattern: "POST /purges", serve: requestPurge},
	{pattern: "GET /banks/{bank}/purges/{id}", page: "purge", serve: showPurge},
	{pattern: "POST /banks/{bank}/purges/{id}/approve", serve: relay("purged", "note")},
	{pattern: "POST /banks/{bank}/purges/{id}/reject", serve: relay("rejected", "note")},
	{pattern: "GET /holds", page: "holds", serve: listing("bank", "lifted")},
	{pattern: "POST /banks/{bank}/holds", serve: relay("held", "node", "reason")},
	{pattern: "POST /banks/{bank}/holds/{id}/lift", serve: liftHold},
	{pattern: "GET /audit", page: "audit", serve: listing("bank", "type", "actor", "subject")},
	{pattern: "POST /audit/verify", page: "verified", serve: verifyAudit},

	{pattern: "GET /people", page: "people", serve: listing("q")},
	{pattern: "GET /people/{id}", page: "person", serve: showPerson},
	{pattern: "POST /people/{id}/disable", serve: disablePerson},
	{pattern: "POST /people/{id}/enable", serve: enablePerson},
	{pattern: "POST /people/{id}/merge", serve: mergePerson},
	{pattern: "GET /keys", page: "keys", serve: showKeys},
	{pattern: "POST /keys", serve: createKey},
	{pattern: "POST /keys/{id}/rotate", serve: rotateKey},
	{pattern: "POST /keys/{id}/revoke", serve: revokeKey},
	{pattern: "GET /webhooks", page: "webhooks", serve: showWebhooks},
	{pattern: "POST /webhooks", serve: createWebhook},
	{pattern: "POST /webhooks/{id}/test", serve: testWebhook},
	{pattern: "POST /webhooks/{id}/resume", serve: resumeWebhook},
	{pattern: "POST /webhooks/{id}/delete", serve: deleteWebhook},

	{pattern: "GET /playground", page: "playground", serve: showPlayground},
	{pattern: "POST /playground/runs", page: "run", serve: play},
}

// notices say what a form has done.
var notices = map[string]string{
	"updated":      "Saved.",
	"undone":       "The heal is undone.",
	"resumed":      "The heal is going on.",
	"release":      "Released. Agents can recall it again.",
	"lie-released": "Released. Agents can recall it again, and its heal is no longer verified.",
	"warning":      "Noted as a warning. It stays live.",
	"lie":          "It is in the vault, and the heal is running again.",
	"put-back":     "The sentences are back, as this memory.",
	"watched":      "The sender is on watch. Its later writes wait under Review.",
	"unwatched":    "The watch has ended. What waits for review goes on waiting.",
	"vault":        "Kept in the vault.",
	"approved":     "Approved.",
	"rejected":     "Rejected.",
	"cancelled":    "Cancelled. It can no longer be redeemed.",
	"cooling-off":  "Approved. The change takes effect when it has cooled off.",
	"sealed":       "Sealed. New records now wait for a second person.",
	"requested":    "The purge is requested. Nothing is erased until another person approves it.",
	"purged":       "The text is erased.",
	"held":         "The legal hold is in place.",
	"lifted":       "The legal hold is lifted.",
}

// showing loads what the API has at the page's own path.
func showing(name string) func(*visit) {
	return func(v *visit) { v.load(name, v.mirror()) }
}

// listing is showing for a list with filters.
func listing(filters ...string) func(*visit) {
	return func(v *visit) { v.list("list", v.mirror(), filters...) }
}

// relay posts a form's fields to the same path in the API, and returns to the form's page.
func relay(notice string, fields ...string) func(*visit) {
	return func(v *visit) {
		v.call(http.MethodPost, v.mirror(), v.fields(fields...))
		v.done(notice, v.from)
	}
}

func serveAsset(v *visit) {
	name := v.r.PathValue("name")
	content, err := files.ReadFile("assets/" + name)
	if name == "report.css" {
		content, err = []byte(report.Style), nil
	}
	if err != nil {
		v.err = fault.NotFound("there is no such file")
		return
	}
	// Pages name their assets with a digest, so an upgrade is never half applied.
	v.w.Header().Set("Cache-Control", "max-age=86400")
	v.w.Header().Set("Content-Type", assetTypes[name[strings.LastIndex(name, ".")+1:]])
	_, _ = v.w.Write(content)
}

var assetTypes = map[string]string{"css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml"}

func verifyAudit(v *visit) {
	check := v.load("check", with(client.Guard("audit", "verify"), "anchor", v.field("anchor")))
	// The log's page starts at the entry before its cursor.
	v.data["before"] = check.Get("problem.seq").Int() + 1
}
