package sor

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/shopspring/decimal"

	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// SetInfo describes a record set.
type SetInfo struct {
	Name     string                  `json:"name"`
	Fields   map[string]record.Field `json:"fields"`
	Sealed   bool                    `json:"sealed"`
	SealedBy string                  `json:"sealed_by,omitempty"`
	SealedAt *time.Time              `json:"sealed_at,omitempty"`
	Records  int                     `json:"records"`
	Pending  int                     `json:"pending"`
	Stale    int                     `json:"stale"`
	// MaxAgeSeconds is 0 if records never go stale.
	MaxAgeSeconds float64    `json:"max_age_seconds"`
	ConfirmedAt   *time.Time `json:"confirmed_at,omitempty"`
}

// Sets describes every set of the policy.
func (s *Store) Sets(ctx context.Context) ([]SetInfo, error) { return s.sets(ctx, s.policy.SetNames()) }

func (s *Store) sets(ctx context.Context, names []string) ([]SetInfo, error) {
	infos, batch := make([]SetInfo, len(names)), &pgx.Batch{}
	for i, name := range names {
		set, info := s.policy.Set(name), &infos[i]
		*info = SetInfo{Name: name, Fields: set.Fields, MaxAgeSeconds: set.MaxAge.Seconds()}
		batch.Queue(`SELECT s.name IS NOT NULL, coalesce(s.sealed_by, ''), s.sealed_at, r.* FROM (
			SELECT count(*) FILTER (WHERE state -> 'data' <> 'null'), count(*) FILTER (WHERE state ? 'pending'),
				count(*) FILTER (WHERE state -> 'data' <> 'null' AND $2 > interval '0' AND confirmed_at < now() - $2), max(confirmed_at)
			FROM records WHERE set_name = $1) r LEFT JOIN sealed_sets s ON s.name = $1`, name, set.MaxAge).
			QueryRow(func(row pgx.Row) error {
				return row.Scan(&info.Sealed, &info.SealedBy, &info.SealedAt, &info.Records, &info.Pending, &info.Stale, &info.ConfirmedAt)
			})
	}
	return infos, ledger.Send(ctx, s.ledger.DB, batch)
}

// View is a record as people see it.
type View struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	State string `json:"state"`
	// Standing is State, but says "inactive" or "paid" of a record that is in force and allows nothing.
	Standing string `json:"standing"`
	// Owner names the record that this one links to, such as an invoice's vendor. A past version has none.
	Owner   string `json:"owner,omitempty"`
	Version int    `json:"version"`
	// Data is what is in force, and Proposed what an open change would make of it.
	Data     map[string]any `json:"data,omitempty"`
	Proposed map[string]any `json:"proposed,omitempty"`
	ChangeID string         `json:"change_id,omitempty"`
	// ConfirmedAt and Stale are left out of a past version.
	ConfirmedAt time.Time `json:"confirmed_at,omitzero"`
	Stale       bool      `json:"stale,omitempty"`
	position    int64
}

func view(r record.Record) View {
	v := View{
		ID: r.ID, Label: r.Label(), State: stateOf(r), Standing: stateOf(r), Version: r.Version,
		Data: r.Data, Proposed: r.Proposed(), ChangeID: changeID(r),
	}
	if v.State == "active" {
		v.Standing = standingOf(r.Data)
	}
	return v
}

func standingOf(data record.Data) string {
	switch balance, err := decimal.NewFromString(data.Text("balance")); {
	case err == nil && balance.IsZero():
		return "paid"
	case !data.Active():
		return "inactive"
	}
	return "active"
}

// ownerSQL is the id that record r links to, by field $2.
const ownerSQL = `coalesce(r.state -> 'data' ->> $2, r.state -> 'pending' -> 'data' ->> $2)`

// views selects from set $1. Its link is field $2, to set $3, whose record is o; the arguments follow.
func (s *Store) views(ctx context.Context, by ledger.Caller, setName, where string, args ...any) ([]View, error) {
	set, err := s.set(setName)
	if err != nil {
		return nil, err
	}
	rows, err := s.ledger.DB.Query(ctx, `SELECT r.state, r.confirmed_at, r.position, o.state
		FROM records r LEFT JOIN records o ON o.set_name = $3 AND o.id = `+ownerSQL+` WHERE r.set_name = $1 AND `+where,
		append([]any{setName, set.Owner(), set.Fields[set.Owner()].To}, args...)...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (View, error) {
		var (
			r        record.Record
			owner    *record.Record
			position int64
		)
		err := row.Scan(&r, &r.ConfirmedAt, &position, &owner)
		v := view(r.At(by.Now))
		v.position, v.ConfirmedAt, v.Stale = position, r.ConfirmedAt, set.MaxAge > 0 && by.Now.Sub(r.ConfirmedAt) > set.MaxAge
		if owner != nil {
			v.Owner = owner.At(by.Now).Label()
		}
		return v, err
	})
}

// textSQL is a record's id and values, with each account once more behind its routing code.
func textSQL(table string) string {
	data := fmt.Sprintf(`jsonb_build_array(%[1]s.state -> 'data', %[1]s.state -> 'pending' -> 'data')`, table)
	return fmt.Sprintf(`concat(%s.id, jsonb_path_query_array(%s, 'strict $.** ? (@.type() == "string")'),
		(SELECT string_agg((a ->> 'routing') || (a ->> 'number'), ',')
			FROM jsonb_path_query(%[2]s, 'strict $.** ? (exists (@.routing))') a))`, table, data)
}

// Records lists a set's records that are not deleted and have the text in their id or a value, or in those of
// the record that they link to. A number is found however it is grouped.
func (s *Store) Records(ctx context.Context, by ledger.Caller, set, text string, page ledger.PageRequest) (ledger.Page[View], error) {
	const fewestDigits = 4
	code, err := record.Account.Canonical(text, "")
	if err != nil || len(record.Digits(code)) < fewestDigits {
		code = ""
	}
	views, err := s.views(ctx, by, set, `r.position > $4 AND (r.state -> 'data' <> 'null' OR r.state ? 'pending')
		AND ($6 = '' OR EXISTS (SELECT FROM lower(`+textSQL("r")+` || ',' || `+textSQL("o")+`) AS said
			WHERE strpos(said, lower($6)) > 0 OR $7 <> '' AND strpos(translate(said, ' -./‐‑‒–—', ''), lower($7)) > 0))
		ORDER BY r.position LIMIT $5`, page.After, page.Limit+1, text, code)
	return ledger.NewPage(views, page, func(v View) int64 { return v.position }), err
}

// Get returns one record, even a deleted one.
func (s *Store) Get(ctx context.Context, by ledger.Caller, set, id string) (View, error) {
	views, err := s.views(ctx, by, set, `r.id = $4`, id)
	if err != nil {
		return View{}, err
	}
	if len(views) == 0 {
		return View{}, fault.NotFound("%s has no record %q", set, id)
	}
	return views[0], nil
}

// Past is one version in a record's history.
type Past struct {
	View
	At     time.Time `json:"at"`
	Person string    `json:"person"`
	Effect string    `json:"effect"`
}

// History lists a record's versions, newest first.
func (s *Store) History(ctx context.Context, by ledger.Caller, set, id string, page ledger.PageRequest) (ledger.Page[Past], error) {
	if _, err := s.Get(ctx, by, set, id); err != nil {
		return ledger.Page[Past]{}, err
	}
	rows, err := s.ledger.DB.Query(ctx, `SELECT state, at, person, effect FROM record_versions
		WHERE set_name = $1 AND id = $2 AND ($3::bigint = 0 OR version < $3) ORDER BY version DESC LIMIT $4`, set, id, page.After, page.Limit+1)
	if err != nil {
		return ledger.Page[Past]{}, err
	}
	history, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (past Past, err error) {
		var r record.Record
		err = row.Scan(&r, &past.At, &past.Person, &past.Effect)
		past.View = view(r)
		return past, err
	})
	return ledger.NewPage(history, page, func(p Past) int64 { return int64(p.Version) }), err
}
