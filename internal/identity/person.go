package identity

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Person is someone as their issuer knows them. A name to show is no part of it, since two people may share one.
type Person struct {
	// Issuer is empty for a person whom an admin named on a key.
	Issuer, Subject string
}

// Named is the person whom an admin means by a name on a key, whatever its case or spacing.
func Named(name string) Person {
	return Person{Subject: cases.Fold().String(strings.Join(strings.Fields(norm.NFKC.String(name)), " "))}
}

// Profile is what an issuer says of a person who signs in.
type Profile struct {
	Person
	Name string
	// Email is empty unless the issuer has verified it.
	Email  string
	Groups []string
}

// Spellings are the subjects of the named people whom the profile may be, the surest first.
func (p Profile) Spellings() []string {
	if p.Email == "" {
		return []string{Named(p.Name).Subject}
	}
	return []string{Named(p.Email).Subject, Named(p.Name).Subject}
}

// PersonID is what every two-person rule compares. Zero is the guard itself.
type PersonID int64

// String is the id that the API shows, such as person_3.
func (id PersonID) String() string { return "person_" + strconv.FormatInt(int64(id), 10) }

// MarshalText gives the id that the API shows.
func (id PersonID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reverses MarshalText.
func (id *PersonID) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "person_%d", (*int64)(id))
	return err
}

// Int64Value keeps pgx from sending the id as its String.
func (id PersonID) Int64Value() (pgtype.Int8, error) {
	return pgtype.Int8{Int64: int64(id), Valid: true}, nil
}
