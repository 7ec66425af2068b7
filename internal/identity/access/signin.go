package access

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// SignIn gives the key through which a person whom the issuer has vouched for acts. A key's rights never change, so
// new rights get a new key, and the sessions that had the old rights end.
func (s *Store) SignIn(ctx context.Context, profile identity.Profile, rules []identity.GroupRule) (identity.Key, error) {
	rights, groups := identity.RightsOf(rules, profile.Groups)
	if len(groups) == 0 {
		return identity.Key{}, s.turnAway(ctx, profile)
	}
	profile.Groups = groups
	key := identity.Key{
		Name: "sign-in", Person: profile.Name, Role: rights.Role, Banks: rights.Banks, Grants: rights.Grants,
	}.WithDefaults()
	err := s.withPeople(ctx, func(tx pgx.Tx) error {
		person, err := meet(ctx, tx, profile)
		if err != nil {
			return err
		}
		if err := person.checkEnabled(); err != nil {
			return err
		}
		key.PersonID = person.ID
		// It expires rather than is revoked, so that the purges which it requested can still be approved.
		if _, err := tx.Exec(ctx, `UPDATE api_keys k SET expires_at = now()
			WHERE sign_in AND person_id = $1 AND `+keyUsable+`
			AND (person, role, banks, grants) <> ($2, $3, $4::text[], $5::text[])`,
			key.PersonID, key.Person, key.Role, key.Banks, key.Grants); err != nil {
			return err
		}
		err = tx.QueryRow(ctx, `SELECT `+keyColumns+` FROM api_keys k
			WHERE `+signInKey+` AND person_id = $1 LIMIT 1`, key.PersonID).
			Scan(columns(&key)...)
		if errors.Is(err, pgx.ErrNoRows) {
			return storeKey(ctx, tx, ledger.Caller{Key: identity.Guard()}, &key, "")
		}
		return err
	})
	return key, err
}

// signInKey selects the keys k that carry a person's present rights.
const signInKey = `k.sign_in AND k.revoked_at IS NULL AND k.expires_at IS NULL`

// meet records what the issuer says of a person. At a first sign-in, someone who has only had keys under that address
// or name is taken to be the same person. That gives no rights; it keeps them from seconding themselves.
func meet(ctx context.Context, tx pgx.Tx, profile identity.Profile) (Person, error) {
	var id identity.PersonID
	err := tx.QueryRow(ctx, `INSERT INTO people (issuer, subject, name, email, groups, spellings, signed_in_at, same_as)
		VALUES ($1, $2, $3, $4, $5, $6, now(), (
			SELECT coalesce(n.same_as, n.id) FROM people n WHERE n.issuer = '' AND n.subject = ANY($6)
				AND (n.subject = $7
					OR EXISTS (SELECT FROM api_keys WHERE person_id = coalesce(n.same_as, n.id) AND role <> 'agent'))
				AND NOT EXISTS (SELECT FROM people o
					WHERE o.issuer <> '' AND coalesce(o.same_as, o.id) = coalesce(n.same_as, n.id))
			ORDER BY array_position($6, n.subject) LIMIT 1))
		ON CONFLICT (issuer, subject) DO UPDATE SET name = $3, email = $4, groups = $5, spellings = $6, signed_in_at = now()
		RETURNING id`,
		profile.Issuer, profile.Subject, profile.Name, profile.Email, profile.Groups, profile.Spellings(),
		identity.Named(profile.Email).Subject).Scan(&id)
	if err != nil {
		return Person{}, err
	}
	return findPerson(ctx, tx, id)
}

// turnAway refuses a person whose groups give no rights, and ends the sessions that they have from earlier groups.
func (s *Store) turnAway(ctx context.Context, profile identity.Profile) error {
	batch := &pgx.Batch{}
	batch.Queue(`WITH known AS (
			UPDATE people SET groups = '{}' WHERE issuer = $1 AND subject = $2 RETURNING coalesce(same_as, id) AS id)
		UPDATE api_keys SET revoked_at = now()
		WHERE sign_in AND revoked_at IS NULL AND person_id IN (SELECT id FROM known)`,
		profile.Issuer, profile.Subject)
	ledger.QueueEvent(batch, ledger.Caller{Key: identity.Guard()}, "console.refused", "", map[string]any{
		"issuer": profile.Issuer, "subject": profile.Subject, "groups": len(profile.Groups),
	})
	if err := ledger.Send(ctx, s.Ledger.DB, batch); err != nil {
		return err
	}
	if len(profile.Groups) == 0 {
		return fault.Forbidden("no_rights", "you are known as %s, but your provider named none of your groups; "+
			"ask an admin to check oidc.scopes and oidc.groups_claim", profile.Name)
	}
	return fault.Forbidden("no_rights", "you are known as %s, but none of your groups has rights here; "+
		"ask an admin to add one to oidc.groups", profile.Name)
}
