package access

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// Person is someone who has a key or has signed in.
type Person struct {
	ID         identity.PersonID `json:"id"`
	Name       string            `json:"name"`
	DisabledAt *time.Time        `json:"disabled_at,omitempty"`
	// Keys counts those that work.
	Keys int `json:"keys"`
	// Namesakes are other people with the same name or address, who may be this one.
	Namesakes []string `json:"namesakes"`

	// The rest is of the last sign-in through the issuer, if there was one.
	Issuer     string           `json:"issuer,omitempty"`
	Subject    string           `json:"subject,omitempty"`
	Email      string           `json:"email,omitempty"`
	Groups     []string         `json:"groups,omitempty"`
	Rights     *identity.Rights `json:"rights,omitempty"`
	SignedInAt *time.Time       `json:"signed_in_at,omitempty"`
}

func (p Person) checkEnabled() error {
	if p.DisabledAt != nil {
		return fault.Conflict("person_disabled", "%s (%s) is disabled; an admin can enable them again", p.Name, p.ID)
	}
	return nil
}

func people(ctx context.Context, db ledger.Querier, where string, args ...any) ([]Person, error) {
	rows, err := db.Query(ctx, `SELECT p.id, coalesce(s.name, p.name), p.disabled_at,
		(SELECT count(*) FROM api_keys k WHERE person_id = p.id AND NOT sign_in AND `+keyUsable+`),
		array(SELECT DISTINCT 'person_' || coalesce(o.same_as, o.id)
			FROM people own JOIN people o ON o.spellings && own.spellings
			WHERE p.id IN (own.id, own.same_as) AND coalesce(o.same_as, o.id) <> p.id),
		coalesce(s.issuer, ''), coalesce(s.subject, ''), coalesce(s.email, ''), s.groups,
		(SELECT jsonb_build_object('role', role, 'banks', banks, 'grants', grants) FROM api_keys k
			WHERE person_id = p.id AND `+signInKey+` ORDER BY id DESC LIMIT 1),
		s.signed_in_at
		FROM people p LEFT JOIN LATERAL (SELECT * FROM people WHERE p.id IN (id, same_as) AND issuer <> ''
			ORDER BY signed_in_at DESC LIMIT 1) s ON true
		WHERE p.same_as IS NULL AND `+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Person])
}

// findPerson also knows a person by an id that was merged into theirs.
func findPerson(ctx context.Context, db ledger.Querier, id identity.PersonID) (Person, error) {
	found, err := people(ctx, db, `p.id = (SELECT coalesce(same_as, id) FROM people WHERE id = $1)`, id)
	if err != nil || len(found) == 0 {
		return Person{}, cmp.Or(err, fault.NotFound("there is no person %s", id))
	}
	return found[0], nil
}

// Person returns one person.
func (s *Store) Person(ctx context.Context, id identity.PersonID) (Person, error) {
	return findPerson(ctx, s.Ledger.DB, id)
}

// People lists those with the text in a name or an address, in the order in which the ledger met them.
func (s *Store) People(ctx context.Context, text string, page ledger.PageRequest) (ledger.Page[Person], error) {
	found, err := people(ctx, s.Ledger.DB, `p.id > $1 AND p.id IN (
			SELECT coalesce(same_as, id) FROM people, unnest(spellings) spelling WHERE strpos(spelling, $3) > 0)
		ORDER BY p.id LIMIT $2`, page.After, page.Limit+1, identity.Named(text).Subject)
	return ledger.NewPage(found, page, func(p Person) int64 { return int64(p.ID) }), err
}

// changePerson returns the person as the change leaves them.
func (s *Store) changePerson(ctx context.Context, id identity.PersonID, change func(pgx.Tx, Person) error) (Person, error) {
	if err := s.withPeople(ctx, func(tx pgx.Tx) error {
		person, err := findPerson(ctx, tx, id)
		if err != nil {
			return err
		}
		return change(tx, person)
	}); err != nil {
		return Person{}, err
	}
	return s.Person(ctx, id)
}

// Disable revokes all of a person's keys, which ends their sessions, and keeps them from signing in.
func (s *Store) Disable(ctx context.Context, by ledger.Caller, id identity.PersonID) (Person, error) {
	return s.changePerson(ctx, id, func(tx pgx.Tx, person Person) error {
		if person.ID == by.Key.PersonID {
			return fault.Conflict("own_person", "you cannot disable yourself; ask another admin")
		}
		revoked, err := ledger.Column[identity.KeyID](ctx, tx, `UPDATE api_keys SET revoked_at = now()
			WHERE person_id = $1 AND revoked_at IS NULL RETURNING id`, person.ID)
		if err != nil {
			return err
		}
		batch := &pgx.Batch{}
		batch.Queue(`UPDATE people SET disabled_at = coalesce(disabled_at, now()) WHERE id = $1`, person.ID)
		for _, key := range revoked {
			ledger.QueueEvent(batch, by, "key.revoked", key.String(), nil)
		}
		ledger.QueueEvent(batch, by, "person.disabled", person.ID.String(), nil)
		return ledger.Send(ctx, tx, batch)
	})
}

// Enable lets a person sign in and have keys again. The keys that were revoked stay so.
func (s *Store) Enable(ctx context.Context, by ledger.Caller, id identity.PersonID) (Person, error) {
	return s.changePerson(ctx, id, func(tx pgx.Tx, person Person) error {
		if _, err := tx.Exec(ctx, `UPDATE people SET disabled_at = NULL WHERE id = $1`, person.ID); err != nil {
			return err
		}
		return record(ctx, tx, by, "person.enabled", person.ID.String(), nil)
	})
}

// Merge makes one person of two, for good. All that the first has requested is then the second's.
func (s *Store) Merge(ctx context.Context, by ledger.Caller, id, into identity.PersonID) (Person, error) {
	return s.changePerson(ctx, id, func(tx pgx.Tx, person Person) error {
		kept, err := findPerson(ctx, tx, into)
		if err != nil {
			return err
		}
		if kept.ID == person.ID {
			return fault.Conflict("same_person", "%s and %s are one person already", id, into)
		}
		if err := cmp.Or(person.checkEnabled(), kept.checkEnabled(), checkNoOpenChange(ctx, tx, person.ID)); err != nil {
			return err
		}
		batch := &pgx.Batch{}
		batch.Queue(`UPDATE people SET same_as = $2 WHERE $1 IN (id, same_as)`, person.ID, kept.ID)
		batch.Queue(`UPDATE api_keys SET person_id = $2 WHERE person_id = $1`, person.ID, kept.ID)
		ledger.QueueEvent(batch, by, "person.merged", person.ID.String(), map[string]any{"into": kept.ID})
		return ledger.Send(ctx, tx, batch)
	})
}

// checkNoOpenChange guards the one kind of request that names its people itself, where the others name a key.
// Under a new id its requester could approve it.
func checkNoOpenChange(ctx context.Context, tx pgx.Tx, id identity.PersonID) error {
	var change string
	err := tx.QueryRow(ctx, `SELECT id FROM record_changes WHERE state IN ('pending', 'cooling_off')
		AND request -> 'requester_ids' ? $1 LIMIT 1`, id.String()).Scan(&change)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	return cmp.Or(err, fault.Conflict("open_change",
		"%s requested %s, which is still open; settle it first, or merge the other person into this one", id, change))
}
