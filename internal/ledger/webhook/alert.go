package webhook

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
	"memoryguard/internal/text/phrase"
)

// severities rise. An entry that is no alert has none.
var severities = []string{"", "low", "medium", "high"}

func rank(severity string) int { return slices.Index(severities, severity) }

// An alert is an audit entry in words. It is made of the entry alone, which holds no text of a memory.
type alert struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Link     string `json:"link"`

	bank string
}

// A wording gives an alert whose link is relative to the console.
type wording func(e audit.Entry, detail gjson.Result) alert

// wordings are those of the entries that ask a person to act. An incident's severity is the queue's, not theirs.
var wordings = map[string]wording{
	"incident.opened": func(e audit.Entry, detail gjson.Result) alert {
		opened := "opened"
		if detail.Get("again").Bool() {
			opened = "opened again"
		}
		return incidentAlert(e, opened, detail.Get("cause").Str)
	},
	"incident.escalated": func(e audit.Entry, detail gjson.Result) alert {
		return incidentAlert(e, "became more serious", detail.Get("cause").Str)
	},
	"action.held": func(e audit.Entry, detail gjson.Result) alert {
		what := strings.TrimSpace(phrase.Words(detail.Get("kind").Str) + " action")
		return heldAlert(e, phrase.Capital(what), detail.Get("codes"), inBank(e, "actions"))
	},
	"call.held": func(e audit.Entry, detail gjson.Result) alert {
		return heldAlert(e, "Tool call", detail.Get("codes"), "/approvals?show=calls&bank="+url.QueryEscape(e.Bank))
	},
	"review.waiting": func(e audit.Entry, detail gjson.Result) alert {
		summary := fmt.Sprintf("Review is needed for %s, which agents cannot recall meanwhile.",
			phrase.Count(int(detail.Get("memories").Int()), "memory"))
		return alert{Severity: "low", Summary: summary, Link: "/reviews?bank=" + url.QueryEscape(e.Bank)}
	},
	"purge.requested": func(e audit.Entry, detail gjson.Result) alert {
		summary := fmt.Sprintf("Purge %s of %s waits for a second person.", e.Subject,
			phrase.Count(int(detail.Get("memories.#").Int()), "memory"))
		return alert{Severity: "low", Summary: summary, Link: inBank(e, "purges")}
	},
	"heal.failed": func(e audit.Entry, _ gjson.Result) alert {
		summary := fmt.Sprintf("Heal %s has failed. Its memories stay withheld until an analyst tries it again.", e.Subject)
		return alert{Severity: "high", Summary: summary, Link: inBank(e, "heals")}
	},
}

func alertTypes() []string { return slices.Sorted(maps.Keys(wordings)) }

var scannerCauses = map[string]string{
	"suspicious": "a memory was flagged as suspicious",
	"quarantine": "a memory was scored as an attack",
	"tombstone":  "a write repeats a lie that was healed before",
}

func incidentAlert(e audit.Entry, happened, cause string) alert {
	why := cmp.Or(scannerCauses[cause], "an agent's action or tool call was flagged ("+phrase.Words(cause)+")")
	return alert{Summary: fmt.Sprintf("Incident %s %s: %s.", e.Subject, happened, why), Link: "/incidents/" + e.Subject}
}

func heldAlert(e audit.Entry, what string, codes gjson.Result, link string) alert {
	var reasons []string
	for _, code := range codes.Array() {
		if reason := phrase.Words(code.Str); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	summary := fmt.Sprintf("%s %s is held until a person approves it (%.300s).",
		what, e.Subject, strings.Join(reasons, ", "))
	return alert{Severity: "medium", Summary: summary, Link: link}
}

func inBank(e audit.Entry, pages string) string {
	return "/banks/" + url.PathEscape(e.Bank) + "/" + pages + "/" + e.Subject
}

// alertOf words any entry, since a channel may ask for types that are no alerts.
func alertOf(e audit.Entry, console string) alert {
	a := alert{Summary: phrase.Capital(phrase.Words(e.Type)) + ".", Link: "/audit?type=" + url.QueryEscape(e.Type)}
	if word, isAlert := wordings[e.Type]; isAlert {
		a = word(e, gjson.ParseBytes(e.Detail))
	}
	a.Link, a.bank = console+a.Link, e.Bank
	return a
}

// incidentOf is the origin of the incident that an alert is about, or 0.
func incidentOf(e audit.Entry) ledger.Node {
	if wordings[e.Type] == nil {
		return 0
	}
	origin, _ := ledger.ParseIncidentID(e.Subject) // Any other subject gives 0.
	return origin
}
