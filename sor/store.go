// Package sor is the system of record: the vendors, invoices, employees and
// other sets that the gate checks against, kept under change control.
package sor

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// Store keeps the record sets that a policy declares.
type Store struct {
	ledger     *ledger.Ledger
	policy     *gate.Policy
	coolingOff time.Duration
	domains    domainIndex
}

// New returns a Store in which an approved change waits for coolingOff.
func New(books *ledger.Ledger, policy *gate.Policy, coolingOff time.Duration) *Store {
	return &Store{ledger: books, policy: policy, coolingOff: coolingOff}
}

func (s *Store) set(name string) (*record.Set, error) {
	if set := s.policy.Set(name); set != nil {
		return set, nil
	}
	return nil, fault.NotFound("the policy has no record set %q; it has %s", name, strings.Join(s.policy.SetNames(), ", "))
}

func rowToRecord(row pgx.CollectableRow) (r record.Record, err error) {
	err = row.Scan(&r, &r.ConfirmedAt)
	return r, err
}

func selectRecords(ctx context.Context, db ledger.Querier, where string, args ...any) ([]record.Record, error) {
	rows, err := db.Query(ctx, `SELECT state, confirmed_at FROM records WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, rowToRecord)
}

// findSQL answers a record.Query, given a source of (state, confirmed_at) for a
// key row k and a condition on such rows. The subselects hide the arrays' sizes,
// so that Postgres keeps one plan; OFFSET 0 keeps that plan on the indexes.
const findSQL = `
	WITH owners AS (
		SELECT o.prefix || p.id AS key, o.suffix
		FROM unnest((SELECT $2::text[]), (SELECT $3::text[]), (SELECT $4::text[])) AS o (party, prefix, suffix),
		LATERAL (SELECT id FROM record_keys WHERE key = o.party COLLATE "C" OFFSET 0) p)
	SELECT w.key, r.state, r.confirmed_at
	FROM (SELECT unnest((SELECT $1::text[])) UNION SELECT key || suffix FROM owners) AS w (key),
	LATERAL (SELECT * FROM record_keys WHERE key = w.key COLLATE "C" ORDER BY id OFFSET 0) k,
	LATERAL (%s) r
	UNION ALL
	SELECT o.key, NULL, NULL FROM owners o, LATERAL (SELECT FROM record_keys WHERE key = o.key COLLATE "C" AND %s ORDER BY id LIMIT 1) k`

var (
	findNow  = fmt.Sprintf(findSQL, `SELECT state, confirmed_at FROM records WHERE set_name = k.set_name AND id = k.id OFFSET 0`, `true`)
	findThen = fmt.Sprintf(findSQL, `
		SELECT v.state, least(c.confirmed_at, $5) AS confirmed_at FROM record_versions v JOIN records c USING (set_name, id)
		WHERE v.set_name = k.set_name AND v.id = k.id
		AND coalesce(v.version = ($6::jsonb ->> (k.set_name || '/' || k.id))::int, v.at <= $5) ORDER BY v.version DESC LIMIT 1`, `since <= $5`)
)

// QueueFind adds to index the records that a query asks for.
func QueueFind(batch *pgx.Batch, query record.Query, index record.Index) {
	queueFind(batch, findNow, query, index, nil)
}

// Version names a record as a decision saw it.
type Version struct {
	Set         string    `json:"set"`
	ID          string    `json:"id"`
	Version     int       `json:"version"`
	ConfirmedAt time.Time `json:"confirmed_at"`
}

// QueueFindThen is QueueFind for a past decision: it gives the versions that
// the decision saw, and other records as they were at its time.
func QueueFindThen(batch *pgx.Batch, query record.Query, at time.Time, seen []Version, index record.Index) {
	versions, confirmed := map[string]int{}, map[string]time.Time{}
	for _, v := range seen {
		versions[v.Set+"/"+v.ID], confirmed[v.Set+"/"+v.ID] = v.Version, v.ConfirmedAt
	}
	queueFind(batch, findThen, query, index, confirmed, at, versions)
}

func queueFind(batch *pgx.Batch, sql string, query record.Query, index record.Index, confirmed map[string]time.Time, more ...any) {
	parties, prefixes, suffixes := query.OwnedColumns()
	batch.Queue(sql, append([]any{query.Keys, parties, prefixes, suffixes}, more...)...).Query(func(rows pgx.Rows) error {
		var (
			key   string
			state []byte
			at    *time.Time
		)
		_, err := pgx.ForEachRow(rows, []any{&key, &state, &at}, func() error {
			if state == nil {
				index[key] = nil
				return nil
			}
			r := record.Record{ConfirmedAt: *at}
			err := json.Unmarshal(state, &r)
			if then, ok := confirmed[r.Set+"/"+r.ID]; ok {
				r.ConfirmedAt = then
			}
			index[key] = append(index[key], r)
			return err
		})
		return err
	})
}

// Active is a set's records that are in force. A cache of them stands while
// the ledger's revision does, unless the set links to another, as invoices do.
func (s *Store) Active(ctx context.Context, set string) ([]record.Record, error) {
	return selectRecords(ctx, s.ledger.DB, `set_name = $1 AND state -> 'data' <> 'null' AND NOT state -> 'data' @> '{"active": false}' ORDER BY position`, set)
}
