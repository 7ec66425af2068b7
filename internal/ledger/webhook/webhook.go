// Package webhook sends the audit chain, in order, to URLs that an admin set, as
// Standard Webhooks or as chat messages. Each has a position in the chain, so a
// receiver that is down for days costs no storage and loses nothing.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/url"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
)

// Sender keeps webhooks and delivers to them.
type Sender struct {
	Ledger *ledger.Ledger
	Chain  *audit.Chain
	// PublicURL is where people reach the guard, for the links in alerts.
	PublicURL string
	Urgency   func(ctx context.Context, origin ledger.Node) (Urgency, error)
}

// Urgency is how an incident stands.
type Urgency struct {
	Severity string
	// Known is true if an older incident of the same claim, as in another bank, is still open.
	Known bool
}

// Webhook is a receiver and how delivery to it stands.
type Webhook struct {
	ID     string   `json:"id"`
	URL    string   `json:"url"`
	Types  []string `json:"types"`
	Format string   `json:"format"`
	// MinSeverity, if set, lets through only alerts of that severity or a higher one.
	MinSeverity string `json:"min_severity,omitempty"`
	// Secret is shown only when the webhook is made.
	Secret    string     `json:"secret,omitempty"`
	State     string     `json:"state"`
	Position  int64      `json:"position"`
	Failures  int        `json:"failures"`
	LastError string     `json:"last_error,omitempty"`
	RetryAt   *time.Time `json:"retry_at,omitempty"`
	CreatedBy string     `json:"created_by"`
	CreatedAt time.Time  `json:"created_at"`

	number int64
	target target
}

// target is stored encrypted, as a URL often holds a token.
type target struct{ URL, Secret, Format, MinSeverity string }

func (t target) isChat() bool { return t.Format == slackFormat || t.Format == teamsFormat }

const columns = `id, target, types, position, failures, last_error, retry_at, created_by, created_at`

func (s *Sender) query(ctx context.Context, db ledger.Querier, sql string, args ...any) ([]Webhook, error) {
	rows, err := db.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (w Webhook, err error) {
		var sealed []byte
		if err := row.Scan(&w.number, &sealed, &w.Types, &w.Position, &w.Failures, &w.LastError, &w.RetryAt, &w.CreatedBy, &w.CreatedAt); err != nil {
			return w, err
		}
		switch {
		case w.RetryAt == nil:
			w.State = "stopped"
		case w.Failures > 0:
			w.State = "failing"
		default:
			w.State, w.RetryAt = "active", nil
		}
		err = s.Ledger.Unseal(sealed, &w.target)
		w.ID, w.URL = fmt.Sprint("hook_", w.number), w.target.URL
		w.Format, w.MinSeverity = cmp.Or(w.target.Format, standardFormat), w.target.MinSeverity
		return w, err
	})
}

// change runs a statement on one webhook, and audits it.
func (s *Sender) change(ctx context.Context, by ledger.Caller, event, sql string, args ...any) (changed Webhook, err error) {
	err = s.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		found, err := s.query(ctx, tx, sql+` RETURNING `+columns, args...)
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return fault.NotFound("there is no such webhook")
		}
		changed = found[0]
		batch := &pgx.Batch{}
		ledger.QueueEvent(batch, by, event, changed.ID, map[string]any{"types": changed.Types, "position": changed.Position})
		return ledger.Send(ctx, tx, batch)
	})
	return changed, err
}

// Create adds a webhook for the events from now on, of the given types. With none, a channel gets
// the alerts and a program gets all.
func (s *Sender) Create(ctx context.Context, by ledger.Caller, request Webhook) (Webhook, error) {
	if to, err := url.Parse(request.URL); err != nil || to.Scheme != "http" && to.Scheme != "https" || to.Hostname() == "" {
		return Webhook{}, fault.Invalid("url: give an http:// or https:// URL")
	}
	for _, filter := range request.Types {
		if err := audit.CheckType(filter); err != nil {
			return Webhook{}, err
		}
	}
	if err := s.Chain.Seal(ctx); err != nil {
		return Webhook{}, err
	}
	random := make([]byte, 32)
	_, _ = rand.Read(random)
	secret := "whsec_" + base64.StdEncoding.EncodeToString(random)
	to := target{request.URL, secret, request.Format, request.MinSeverity}
	if len(request.Types) == 0 && (to.isChat() || to.MinSeverity != "") {
		request.Types = alertTypes()
	}
	created, err := s.change(ctx, by, "webhook.created",
		`INSERT INTO webhooks (target, types, created_by, position) SELECT $1, coalesce($2::text[], '{}'), $3, seq FROM audit_head`,
		s.Ledger.Seal(to), request.Types, by.Key.Person)
	if !to.isChat() {
		created.Secret = secret
	}
	return created, err
}

// List gives the webhooks, without their secrets.
func (s *Sender) List(ctx context.Context, page ledger.PageRequest) (ledger.Page[Webhook], error) {
	found, err := s.query(ctx, s.Ledger.DB, `SELECT `+columns+` FROM webhooks WHERE id > $1 ORDER BY id LIMIT $2`, page.After, page.Limit+1)
	return ledger.NewPage(found, page, func(w Webhook) int64 { return w.number }), err
}

// Delete removes a webhook.
func (s *Sender) Delete(ctx context.Context, by ledger.Caller, id string) (Webhook, error) {
	number, err := ledger.ParseID("hook", id)
	if err != nil {
		return Webhook{}, err
	}
	return s.change(ctx, by, "webhook.deleted", `DELETE FROM webhooks WHERE id = $1`, number)
}

// Resume delivers again at once, from after the given position if there is one.
func (s *Sender) Resume(ctx context.Context, by ledger.Caller, id string, position *int64) (Webhook, error) {
	number, err := ledger.ParseID("hook", id)
	if err != nil {
		return Webhook{}, err
	}
	return s.change(ctx, by, "webhook.resumed", `UPDATE webhooks SET failures = 0, last_error = '', retry_at = now(),
		position = least(coalesce($2, position), (SELECT seq FROM audit_head)) WHERE id = $1`, number, position)
}
