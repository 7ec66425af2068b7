package sor

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action/record"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/sensitive"
)

// session is one transaction on one set, under the lock that all writers of records take.
type session struct {
	writer
	*Store
	tx     pgx.Tx
	by     ledger.Caller
	set    *record.Set
	sealed bool
	// batch is sent when the work returns.
	batch *pgx.Batch
}

func (s *Store) write(ctx context.Context, by ledger.Caller, setName string, work func(*session) error) error {
	set, err := s.set(setName)
	if err != nil {
		return err
	}
	return s.ledger.Transact(ctx, func(tx pgx.Tx) error {
		w := &session{Store: s, tx: tx, by: by, set: set, batch: &pgx.Batch{}}
		w.person, w.personID = by.Key.Person, by.Key.PersonID
		w.newID = func() string { return randomID("chg_") }
		start := &pgx.Batch{}
		start.Queue(`SELECT pg_advisory_xact_lock(0, hashtext('records'))`)
		start.Queue(`SELECT clock_timestamp(), EXISTS (SELECT FROM sealed_sets WHERE name = $1)`, set.Name).
			QueryRow(func(row pgx.Row) error { return row.Scan(&w.now, &w.sealed) })
		if err := ledger.Send(ctx, tx, start); err != nil {
			return err
		}
		w.now = w.now.UTC()
		if err := work(w); err != nil {
			return err
		}
		return ledger.Send(ctx, tx, w.batch)
	})
}

func randomID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:16]) }

// load is the set's records with those ids, deleted ones too.
func (w *session) load(ctx context.Context, ids ...string) (map[string]record.Record, error) {
	records, err := selectRecords(ctx, w.tx, `set_name = $1 AND id = ANY($2)`, w.set.Name, ids)
	byID := make(map[string]record.Record, len(records))
	for _, r := range records {
		byID[r.ID] = r
	}
	return byID, err
}

func (w *session) find(ctx context.Context, keys []string) (record.Index, error) {
	index, batch := record.Index{}, &pgx.Batch{}
	QueueFind(batch, record.Query{Keys: keys}, index)
	err := ledger.Send(ctx, w.tx, batch)
	for _, records := range index {
		for i := range records {
			records[i] = records[i].At(w.now)
		}
	}
	return index, err
}

// save queues the new versions of records, with their keys and marks.
func (w *session) save(steps []step) error {
	var (
		ids, states, effects, holders, keys, keyIDs, markHolders []string
		due                                                      []*time.Time
		digests                                                  []int64
	)
	for _, s := range steps {
		if s.effect == unchanged {
			continue
		}
		r, holder := s.after, w.set.Name+"/"+s.after.ID
		state, err := json.Marshal(r)
		if err != nil {
			return err
		}
		ids, states, effects = append(ids, r.ID), append(states, string(state)), append(effects, string(s.effect))
		holders, due = append(holders, holder), append(due, nil)
		if r.Pending != nil && !r.Pending.EffectiveAt.IsZero() {
			due[len(due)-1] = &r.Pending.EffectiveAt
		}
		for _, key := range w.set.Keys(r) {
			keys, keyIDs = append(keys, key), append(keyIDs, r.ID)
		}
		for _, mark := range marks(w.set, r.Data) {
			digests, markHolders = append(digests, w.ledger.Digest(mark)), append(markHolders, holder)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	w.batch.Queue(`
		WITH given AS (SELECT id, state::jsonb, effect, due FROM unnest($2::text[], $3::text[], $4::text[], $5::timestamptz[]) AS g (id, state, effect, due)),
		history AS (INSERT INTO record_versions SELECT $1, id, (state ->> 'version')::int, $6, $7, effect, state FROM given)
		INSERT INTO records (set_name, id, state, confirmed_at, due_at) SELECT $1, id, state, $6, due FROM given
		ON CONFLICT (set_name, id) DO UPDATE SET state = excluded.state, due_at = excluded.due_at`,
		w.set.Name, ids, states, effects, due, w.now, w.person)
	w.batch.Queue(`INSERT INTO record_keys SELECT key, id, $3, $4 FROM unnest($1::text[], $2::text[]) AS g (key, id) ON CONFLICT DO NOTHING`,
		keys, keyIDs, w.set.Name, w.now)
	w.batch.Queue(`DELETE FROM record_marks WHERE holder = ANY($1)`, holders)
	w.batch.Queue(`INSERT INTO record_marks SELECT * FROM unnest($1::bigint[], $2::text[]) ON CONFLICT DO NOTHING`, digests, markHolders)
	if w.set.Owner() == "" {
		ledger.QueueRevision(w.batch)
	}
	return nil
}

// marks is the keys by which the ledger knows the values that a record vouches for.
func marks(set *record.Set, data record.Data) []string {
	if !data.Active() {
		return nil
	}
	var keys []string
	for name, field := range set.Fields {
		if field.Unprotected {
			continue
		}
		for _, value := range data.Values(name) {
			keys = append(keys, field.Type.Mark(value.Text), record.Routing.Mark(value.Routing))
		}
	}
	for _, account := range data.Accounts("accounts") {
		if account["bank"] != nil {
			keys = append(keys, sensitive.PhraseKey(record.Data(account).Text("bank")))
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}

// Settle brings changes that have cooled off into the history, and into the
// scanner's view. The gate does not wait for it.
func (s *Store) Settle(ctx context.Context) error {
	sets, err := ledger.Column[string](ctx, s.ledger.DB, `SELECT DISTINCT set_name FROM records WHERE due_at <= now() AND set_name = ANY($1)`, s.policy.SetNames())
	for _, set := range sets {
		if err != nil {
			break
		}
		err = s.write(ctx, ledger.Caller{Key: identity.Guard()}, set, func(w *session) error {
			due, err := selectRecords(ctx, w.tx, `set_name = $1 AND due_at <= $2`, set, w.now)
			if err != nil {
				return err
			}
			steps := make([]step, len(due))
			for i, r := range due {
				steps[i] = step{before: r, after: settle(w.set, r, w.now), effect: tookEffect}
				steps[i].after.Version++
				ledger.QueueEvent(w.batch, w.by, "record_change.took_effect", r.Pending.ChangeID, map[string]any{"set": set})
			}
			return w.save(steps)
		})
	}
	return err
}
