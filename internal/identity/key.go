// Package identity says who acts and what they may do: people, their keys, roles and grants. It does no I/O;
// package access stores them.
package identity

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
)

// Role says which routes a key may call. Each role includes those before it.
type Role string

// The roles.
const (
	Agent   Role = "agent"
	Analyst Role = "analyst"
	Admin   Role = "admin"
)

var roleRanks = map[Role]int{Agent: 1, Analyst: 2, Admin: 3}

// Grant is a permission that no role but admin has by itself.
type Grant string

// The grants.
const (
	Steer   Grant = "steer"
	Approve Grant = "approve"
	Redeem  Grant = "redeem"
)

// KeyID identifies a key without giving it away. Zero is the guard itself.
type KeyID int64

// String is the id that the API shows, such as key_3.
func (id KeyID) String() string { return "key_" + strconv.FormatInt(int64(id), 10) }

// MarshalText gives the id that the API shows.
func (id KeyID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// Int64Value keeps pgx from sending the id as its String.
func (id KeyID) Int64Value() (pgtype.Int8, error) {
	return pgtype.Int8{Int64: int64(id), Valid: true}, nil
}

// UnmarshalText reverses MarshalText.
func (id *KeyID) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "key_%d", (*int64)(id))
	return err
}

// Key is what an API key may do.
type Key struct {
	ID   KeyID  `json:"id"`
	Name string `json:"name"`
	// Person is a name to show. Rules compare PersonID.
	Person        string           `json:"person"`
	PersonID      PersonID         `json:"person_id"`
	Role          Role             `json:"role"`
	Banks         []string         `json:"banks"`
	SourceClasses []envelope.Class `json:"source_classes"`
	Grants        []Grant          `json:"grants"`
	CreatedAt     time.Time        `json:"created_at"`
	ExpiresAt     *time.Time       `json:"expires_at,omitempty"`
	RevokedAt     *time.Time       `json:"revoked_at,omitempty"`
	// OverlapEndsAt is when the secret that the last rotation replaced stops working, or stopped.
	OverlapEndsAt *time.Time `json:"overlap_ends_at,omitempty"`
}

// Is reports whether the key has the role or a higher one.
func (k Key) Is(role Role) bool { return roleRanks[role] > 0 && roleRanks[k.Role] >= roleRanks[role] }

// Has reports whether the key has the grant.
func (k Key) Has(grant Grant) bool { return k.Role == Admin || slices.Contains(k.Grants, grant) }

// Reaches reports whether one of the key's patterns matches the bank.
func (k Key) Reaches(bank string) bool {
	return slices.ContainsFunc(k.Banks, func(pattern string) bool { return matches(pattern, bank) })
}

// ReachesAllBanks reports whether the key is free of any limit on banks.
func (k Key) ReachesAllBanks() bool { return slices.Contains(k.Banks, "*") }

// BankPatterns gives the key's patterns for `banks.name LIKE ANY($1)`.
func (k Key) BankPatterns() []string {
	toLike := strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`, `*`, `%`)
	patterns := make([]string, len(k.Banks))
	for i, pattern := range k.Banks {
		patterns[i] = toLike.Replace(pattern)
	}
	return patterns
}

// matches knows only *, since bank ids may hold ?, [ and backslashes.
func matches(pattern, name string) bool {
	pieces := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(name, pieces[0])
	if len(pieces) == 1 {
		return ok && rest == ""
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, piece)
		}
	}
	return ok && strings.HasSuffix(rest, pieces[len(pieces)-1])
}

// ClassFor is the class of a write that claims the given one, or none.
func (k Key) ClassFor(claim string) (envelope.Class, error) {
	if claim == "" {
		if len(k.SourceClasses) == 1 {
			return k.SourceClasses[0], nil
		}
		return envelope.Unknown, nil
	}
	class, err := envelope.ParseClass(claim)
	if err != nil {
		return "", fault.Invalid("source_class: %v", err)
	}
	if !slices.Contains(k.SourceClasses, class) {
		return "", fault.Forbidden("class_not_permitted", "key %q may not claim source class %s; it may claim %v",
			k.Name, class, k.SourceClasses)
	}
	return class, nil
}

// WithDefaults fills in what a request for a key may leave out.
func (k Key) WithDefaults() Key {
	if k.Person == "" {
		k.Person = k.Name
	}
	if k.Banks == nil {
		k.Banks = []string{"*"}
	}
	if k.SourceClasses == nil {
		k.SourceClasses = slices.DeleteFunc(envelope.Classes(), func(class envelope.Class) bool {
			return class == envelope.SystemOfRecord && k.Role != Admin
		})
	}
	if k.Grants == nil {
		k.Grants = []Grant{}
	}
	return k
}

// Guard is the key under which the guard records its own acts.
func Guard() Key { return Key{Name: "memoryguard", Role: Admin}.WithDefaults() }

// State is "active", "expired" or "revoked".
func (k Key) State(now time.Time) string {
	switch {
	case k.RevokedAt != nil:
		return "revoked"
	case k.ExpiresAt != nil && !k.ExpiresAt.After(now):
		return "expired"
	}
	return "active"
}
