package triage

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/webhook"
)

// Urgency is how an origin's incident stands now, for its alert.
func (d *Desk) Urgency(ctx context.Context, origin ledger.Node) (webhook.Urgency, error) {
	urgency := webhook.Urgency{Severity: "low"}
	err := d.Ledger.DB.QueryRow(ctx, `SELECT `+severity+`, EXISTS (SELECT FROM (SELECT * FROM incidents
			WHERE claim = i.claim AND origin < i.origin AND state = 'open') i WHERE `+ledger.IncidentState+` = 'open')`+
		incidentRows+` WHERE i.origin = $1`, origin).Scan(&urgency.Severity, &urgency.Known)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return urgency, err
}
