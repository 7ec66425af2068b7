package record

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"memoryguard/internal/text/lookalike"
)

// Keys are looser than the comparison: a key finds a value's near misses too,
// so that the gate can name them, and the gate then compares exactly.

// TailDigits is how many of an account's or phone's last digits make its key.
const TailDigits = 6

const separator = "\x1f"

var (
	legalForms = strings.Fields("ag bv co company corp corporation gmbh inc incorporated limited llc llp ltd plc private pte pty pvt sa the")
	digitGroup = regexp.MustCompile(`[0-9]+`)
)

// Words splits a text into its runs of letters and digits, in lower case and without accents.
func Words(text string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Skeleton is what a text looks like to a hurried reader.
func Skeleton(text string) string { return lookalike.Skeleton(Words(text)...) }

// NameKey finds the records that answer to a name or to something like it.
func (s *Set) NameKey(name string) string {
	words := slices.DeleteFunc(Words(name), func(word string) bool { return slices.Contains(legalForms, word) })
	return s.key("name", clip(lookalike.Skeleton(words...)))
}

// ValueKey finds the records that hold a canonical account, email address or phone number.
func (s *Set) ValueKey(canonical string) string {
	if strings.Contains(canonical, "@") {
		return s.key("email", canonical)
	}
	digits := Digits(canonical)
	return s.key("digits", digits[max(0, len(digits)-TailDigits):])
}

// DomainKey finds the records with an address at a domain. With "" it is the prefix of all such keys.
func (s *Set) DomainKey(domain string) string { return s.key("domain", domain) }

// OwnerKey finds a party's records in this set. With "" it is the prefix of all such keys.
func (s *Set) OwnerKey(ownerID string) string { return s.key("owner", ownerID) }

// NumberSuffix narrows an OwnerKey to the records with that number or one
// near it: INV-0042, inv 42 and INV-0042A share a suffix.
func NumberSuffix(number string) string {
	groups := digitGroup.FindAllString(norm.NFKD.String(number), -1)
	if groups == nil {
		return separator + clip(Skeleton(number))
	}
	for i, group := range groups {
		groups[i] = strings.TrimLeft(group, "0")
	}
	return separator + clip(strings.Join(groups, ""))
}

// AmountSuffix narrows an OwnerKey to the payments of one amount that name no record. No NumberSuffix equals it.
func AmountSuffix(currency, amount string) string { return separator + currency + " " + amount }

// clip keeps a key within what Postgres can index; decomposing a text can make it many times longer.
func clip(text string) string { return fmt.Sprintf("%.100s", text) }

// Number is what a party calls the record: its number field, or else its id.
func Number(id string, data Data) string {
	if number := data.Text("number"); number != "" {
		return number
	}
	return id
}

func (s *Set) key(kind, value string) string { return s.Name + separator + kind + separator + value }

// Keys is every key under which the record is found, now or once its change takes effect.
func (s *Set) Keys(r Record) []string {
	var keys []string
	for _, data := range []Data{r.Data, r.Proposed()} {
		for _, name := range s.Names(r.ID, data) {
			keys = append(keys, s.NameKey(name))
		}
		for _, value := range s.OfType(data, Account, Email, Phone, Contact) {
			keys = append(keys, s.ValueKey(value))
			if domain := DomainOf(value); domain != "" {
				keys = append(keys, s.DomainKey(domain))
			}
		}
		for _, domain := range s.OfType(data, Domain) {
			keys = append(keys, s.DomainKey(domain))
		}
		if owner := data.Text(s.Owner()); owner != "" {
			keys = append(keys, s.OwnerKey(owner), s.OwnerKey(owner)+NumberSuffix(Number(r.ID, data)))
		}
	}
	return Union(keys)
}

// Query says which records a decision needs.
type Query struct {
	Keys  []string
	Owned []Owned
}

// Owned asks, for each party found under PartyKey, whether any record is under
// Prefix + its id, and for the records under Prefix + its id + Suffix.
type Owned struct{ PartyKey, Prefix, Suffix string }

// Index is the answer to a Query: records by key. A key that is present with
// no records says only that some exist.
type Index map[string][]Record

// Add files a record under all its keys.
func (x Index) Add(set *Set, r Record) {
	for _, key := range set.Keys(r) {
		x[key] = append(x[key], r)
	}
}

// OwnedColumns gives the distinct Owned as three lists, as SQL takes them.
func (q Query) OwnedColumns() (parties, prefixes, suffixes []string) {
	seen := map[Owned]bool{}
	for _, o := range q.Owned {
		if !seen[o] {
			seen[o] = true
			parties, prefixes, suffixes = append(parties, o.PartyKey), append(prefixes, o.Prefix), append(suffixes, o.Suffix)
		}
	}
	return parties, prefixes, suffixes
}
