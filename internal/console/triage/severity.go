package triage

import (
	"context"

	"memoryguard/internal/ledger"
)

// Severity is what the queue shows for an origin's incident now, or low if there is none.
func (d *Desk) Severity(ctx context.Context, origin ledger.Node) (level string, err error) {
	err = d.Ledger.DB.QueryRow(ctx, `SELECT coalesce((SELECT `+severity+incidentRows+` WHERE i.origin = $1), 'low')`, origin).Scan(&level)
	return level, err
}
