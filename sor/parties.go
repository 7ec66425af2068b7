package sor

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action/record"
	"memoryguard/scoring"
)

var partyKinds = map[string]scoring.PartyKind{"vendors": scoring.Vendor, "employees": scoring.Employee}

// Parties is the active vendors and employees and the company itself, as the scanner wants them.
func (s *Store) Parties(ctx context.Context) ([]scoring.Party, error) {
	var parties []scoring.Party
	for _, set := range []string{"vendors", "employees"} {
		records, err := s.Active(ctx, set)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			parties = append(parties, partyOf(r))
		}
	}
	domains, accounts := s.policy.Company()
	return append(parties, scoring.Party{Kind: scoring.Company, Domains: domains, Accounts: accounts}), nil
}

// PartiesSince gives the parties that changed after a position, for scoring.Record.With, and the position to ask
// from next. From position 0 it gives Parties.
func (s *Store) PartiesSince(ctx context.Context, position int64) (parties []scoring.Party, next int64, err error) {
	// The position is read first, so a change that it misses is read again.
	err = s.ledger.DB.QueryRow(ctx, `SELECT greatest(0, (SELECT max(position) FROM record_versions WHERE set_name = 'vendors'),
		(SELECT max(position) FROM record_versions WHERE set_name = 'employees'))`).Scan(&next)
	if err != nil {
		return nil, 0, err
	}
	if position == 0 {
		parties, err = s.Parties(ctx)
		return parties, next, err
	}
	// Planned for the position given, as a plan for any position reads the whole table.
	records, err := selectRecords(ctx, s.ledger.DB, `(set_name, id) IN (SELECT set_name, id FROM record_versions
		WHERE set_name IN ('vendors', 'employees') AND position > $1) ORDER BY position`, pgx.QueryExecModeExec, position)
	for _, r := range records {
		parties = append(parties, partyOf(r))
	}
	return parties, next, err
}

func partyOf(r record.Record) scoring.Party {
	party := scoring.Party{
		ID: r.ID, Kind: partyKinds[r.Set], Inactive: !r.Data.Active(), Admin: r.Data.Flag("admin"),
		Names:  append(r.Data.Texts("name"), r.Data.Texts("aliases")...),
		Emails: r.Data.Texts("emails"), Phones: r.Data.Texts("phones"), Domains: r.Data.Texts("domains"),
	}
	for _, account := range r.Data.Values("accounts") {
		party.Accounts = append(party.Accounts, account.Text)
		if account.Routing != "" {
			party.Accounts = append(party.Accounts, account.Routing)
		}
	}
	return party
}
