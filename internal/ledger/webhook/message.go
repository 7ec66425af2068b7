package webhook

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"memoryguard/internal/fault"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
)

// A message is one POST.
type message struct {
	id string
	// first is the seq of the first entry that it tells of.
	first int64
	body  jsondoc.Object
}

func (s *Sender) console() string { return strings.TrimRight(s.PublicURL, "/") + "/console" }

// messages gives a program one for each entry, and a channel one for all.
func (s *Sender) messages(ctx context.Context, to target, entries []audit.Entry) (messages []message, err error) {
	var alerts []alert
	for _, entry := range entries {
		a := alertOf(entry, s.console())
		if origin := incidentOf(entry); origin != 0 {
			urgency, err := s.Urgency(ctx, origin)
			if err != nil {
				return nil, err
			}
			// One mail in fifty banks calls a person once, unless it is worse in one of them.
			if to.isChat() && urgency.Known && urgency.Severity != "high" {
				continue
			}
			a.Severity = urgency.Severity
		}
		if rank(a.Severity) < rank(to.MinSeverity) {
			continue
		}
		body := jsondoc.Object{"type": entry.Type, "timestamp": entry.At, "data": entry}
		if a.Severity != "" {
			body["alert"] = a
		}
		// The MAC keeps ids apart across installations, and across a restore.
		messages = append(messages, message{fmt.Sprintf("msg_%d_%.16s", entry.Seq, entry.MAC), entry.Seq, body})
		alerts = append(alerts, a)
	}
	if to.isChat() && len(messages) > 0 {
		messages[0].body = chatMessage(to.Format, alerts, s.console())
		return messages[:1], nil
	}
	return messages, nil
}

// Trial is how a test message fared.
type Trial struct {
	Delivered bool   `json:"delivered"`
	Error     string `json:"error,omitempty"`
}

// Test sends a message that tells of no entry. It changes nothing of how delivery stands.
func (s *Sender) Test(ctx context.Context, _ ledger.Caller, id string) (Trial, error) {
	number, err := ledger.ParseID("hook", id)
	if err != nil {
		return Trial{}, err
	}
	found, err := s.query(ctx, s.Ledger.DB, `SELECT `+columns+` FROM webhooks WHERE id = $1`, number)
	if err != nil {
		return Trial{}, err
	}
	if len(found) == 0 {
		return Trial{}, fault.NotFound("there is no such webhook")
	}
	to := found[0].target
	a := alert{Severity: "low", Summary: "This is a test of MemoryGuard's webhook " + found[0].ID + ".", Link: s.console()}
	test := message{id: "msg_test_" + rand.Text(), body: jsondoc.Object{
		"type": "webhook.test", "timestamp": time.Now().UTC(), "data": jsondoc.Object{}, "alert": a,
	}}
	if to.isChat() {
		test.body = chatMessage(to.Format, []alert{a}, s.console())
	}
	var trial Trial
	if _, refusal := post(ctx, to, test); refusal != nil {
		trial.Error = refusal.Error()
	}
	trial.Delivered = trial.Error == ""
	return trial, nil
}
