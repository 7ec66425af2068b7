package triage

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
)

// Member is an incident as one bank has it.
type Member struct {
	ID    string `json:"id"`
	Bank  string `json:"bank"`
	State string `json:"state"`

	origin ledger.Node
	claim  int64
}

// members lists the incidents of these origins, and those of the same claims in the key's other banks.
func (d *Desk) members(ctx context.Context, by ledger.Caller, origins ...ledger.Node) ([]Member, error) {
	rows, err := d.Ledger.DB.Query(ctx, `SELECT i.origin, `+ledger.IncidentKey+`, b.name, `+ledger.IncidentState+`
		FROM incidents i JOIN banks b ON b.id = i.bank_id WHERE b.name LIKE ANY($2) AND i.origin IN (
			SELECT unnest($1::bigint[])
			UNION SELECT same.origin FROM incidents named JOIN incidents same USING (claim) WHERE named.origin = ANY($1))
		ORDER BY b.name, i.origin`, origins, by.Key.BankPatterns())
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (m Member, err error) {
		err = row.Scan(&m.origin, &m.claim, &m.Bank, &m.State)
		m.ID = ledger.IncidentID(m.origin)
		return m, err
	})
}

// standingWith keeps the members that are in the same state as a named one of their claim.
// So closing what is still open in some banks leaves it healed in the others.
func standingWith(members []Member, named []ledger.Node) (kept []Member) {
	type standing struct {
		claim int64
		state string
	}
	isNamed, wanted := map[ledger.Node]bool{}, map[standing]bool{}
	for _, origin := range named {
		isNamed[origin] = true
	}
	for _, m := range members {
		if isNamed[m.origin] {
			wanted[standing{m.claim, m.State}] = true
		}
	}
	for _, m := range members {
		if wanted[standing{m.claim, m.State}] {
			kept = append(kept, m)
		}
	}
	return kept
}
