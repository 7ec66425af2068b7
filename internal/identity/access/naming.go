package access

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// withPeople runs a change to who is who, or to whose keys are whose. These take turns, so that no key is made for
// a person who is just being disabled or merged, and no two sign-ins take one name.
func (s *Store) withPeople(ctx context.Context, change func(pgx.Tx) error) error {
	return s.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK TABLE people IN SHARE ROW EXCLUSIVE MODE`); err != nil {
			return err
		}
		return change(tx)
	})
}

// assign gives a new key its person: the one with its PersonID, or else the one whom its Person means.
func assign(ctx context.Context, tx pgx.Tx, key *identity.Key) (err error) {
	named := key.PersonID == 0
	if named {
		if key.PersonID, err = meant(ctx, tx, key.Person); err != nil {
			return err
		}
	}
	person, err := findPerson(ctx, tx, key.PersonID)
	if err != nil {
		return err
	}
	key.PersonID = person.ID
	if !named {
		key.Person = person.Name
	}
	return person.checkEnabled()
}

// meant is the person who has a name or a verified address. A name that nobody has makes a person.
func meant(ctx context.Context, tx pgx.Tx, name string) (identity.PersonID, error) {
	ids, err := ledger.Column[identity.PersonID](ctx, tx, `SELECT DISTINCT coalesce(same_as, id) FROM people
		WHERE spellings @> ARRAY[$1::text] ORDER BY 1`, identity.Named(name).Subject)
	switch {
	case err != nil:
		return 0, err
	case len(ids) == 0:
		return ensureNamed(ctx, tx, name)
	case len(ids) == 1:
		return ids[0], nil
	}
	shown := make([]string, len(ids))
	for i, id := range ids {
		shown[i] = id.String()
	}
	return 0, fault.Conflict("ambiguous_person", "%q may be %s; give the person's id", name, strings.Join(shown, " or "))
}

// ensureNamed gives the id of the person whom an admin first named so, which is drawn when the ledger meets the name.
func ensureNamed(ctx context.Context, tx pgx.Tx, name string) (id identity.PersonID, err error) {
	err = tx.QueryRow(ctx, `INSERT INTO people AS p (issuer, subject, spellings, name) VALUES ('', $1, ARRAY[$1::text], $2)
		ON CONFLICT (issuer, subject) DO UPDATE SET issuer = p.issuer RETURNING coalesce(same_as, id)`,
		identity.Named(name).Subject, name).Scan(&id)
	return id, err
}
