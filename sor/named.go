package sor

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// Named finds the records of any set that have, had or await an id, name or alias; "set/id" means one record.
// It fails if there is none, so that a slip of the pen does not read as a party with no history.
func (s *Store) Named(ctx context.Context, name string) ([]record.Record, error) {
	setName, id, _ := strings.Cut(name, "/")
	if found, err := selectRecords(ctx, s.ledger.DB, `set_name = $1 AND id = $2`, setName, id); err != nil || len(found) > 0 {
		return found, err
	}
	var query record.Query
	for _, setName := range s.policy.SetNames() {
		query.Keys = append(query.Keys, s.policy.Set(setName).NameKey(name))
	}
	index, batch := record.Index{}, &pgx.Batch{}
	QueueFind(batch, query, index)
	if err := ledger.Send(ctx, s.ledger.DB, batch); err != nil {
		return nil, err
	}
	var found []record.Record
	hint := ""
	for _, key := range query.Keys {
		for _, r := range index[key] {
			names := slices.Concat(r.Names, s.policy.Set(r.Set).Names(r.ID, r.Proposed()), []string{record.Fold(r.ID)})
			if slices.Contains(names, record.Fold(name)) {
				found = append(found, r)
			}
			hint = "; there is " + r.Label()
		}
	}
	if found == nil {
		return nil, fault.New(404, "unknown_party", "no record has the id, name or alias %q%s", name, hint)
	}
	return found, nil
}
