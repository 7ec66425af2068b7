package record

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"
	"github.com/shopspring/decimal"
	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/unicode/norm"
)

// Type says how a value is read and compared.
type Type string

// The types of record fields and action fields.
const (
	Text      Type = "text"
	Name      Type = "name"
	Reference Type = "reference"
	Email     Type = "email"
	Phone     Type = "phone"
	Contact   Type = "contact"
	Domain    Type = "domain"
	Account   Type = "account"
	Routing   Type = "routing"
	Amount    Type = "amount"
	Currency  Type = "currency"
	Flag      Type = "flag"
	Link      Type = "link"
)

// Types lists every type.
func Types() []Type {
	return []Type{Text, Name, Reference, Email, Phone, Contact, Domain, Account, Routing, Amount, Currency, Flag, Link}
}

const (
	maxNameBytes = 320
	notACode     = "may hold only 2 to 40 of A-Z and 0-9, with spaces, dots, slashes or hyphens between them"
)

var (
	emailPattern    = regexp.MustCompile(`^[\pL\pN.!#$%&'*+/=?^_{|}~-]+@[\pL\pN-]+(\.[\pL\pN-]+)+$`)
	displayPattern  = regexp.MustCompile(`^(?:"[^"@<>\r\n]*"|[^"@<>,;:\r\n]*) *<([^<>]+)>$`)
	domainPattern   = regexp.MustCompile(`^[\pL\pN-]+(\.[\pL\pN-]+)+$`)
	phonePattern    = regexp.MustCompile(`^(\+?[0-9]{5,17})(?:(?:x|ext|;ext=|#)([0-9]{1,8}))?$`)
	codePattern     = regexp.MustCompile(`^[0-9A-Z]{2,40}$`)
	amountPattern   = regexp.MustCompile(`^[0-9]{1,15}(\.[0-9]{1,6})?$`)
	currencyPattern = regexp.MustCompile(`^[a-z]{3}$`)
)

// Canonical gives every ordinary spelling of a value one form. It is strict
// where the scanner is generous: a look-alike letter or digit makes another
// value, because the bank or mail server would take it as one.
// The region, if any, is that of phone numbers with no country code.
func (t Type) Canonical(raw, region string) (string, error) {
	if t == Text {
		return raw, nil
	}
	if len(raw) > maxNameBytes {
		return "", fmt.Errorf("is longer than %d bytes", maxNameBytes)
	}
	text := strings.TrimSpace(raw)
	if text == "" {
		return "", errors.New("is empty")
	}
	switch t {
	case Email:
		return canonicalEmail(text)
	case Phone:
		return canonicalPhone(text, region)
	case Contact:
		if strings.Contains(text, "@") {
			return canonicalEmail(text)
		}
		if phone, err := canonicalPhone(text, region); err == nil {
			return phone, nil
		}
		return "", errors.New("is neither an email address nor a phone number")
	case Domain:
		return matching(domainPattern, strings.TrimPrefix(Fold(text), "@"), "is not a domain name")
	case Account:
		return matching(codePattern, compact(text), notACode)
	case Routing:
		return matching(codePattern, compactRouting(text), notACode)
	case Amount:
		if !amountPattern.MatchString(text) {
			return "", errors.New("is not a plain decimal such as 1200.50 (no sign, grouping or exponent, at most 15 whole digits)")
		}
		return decimal.RequireFromString(text).String(), nil
	case Currency:
		code, err := matching(currencyPattern, Fold(text), "is not a three-letter currency code")
		return strings.ToUpper(code), err
	case Flag, Link:
		return text, nil
	default:
		if text = Fold(text); !printable(text) {
			return "", errors.New("has a control or invisible character")
		}
		return text, nil
	}
}

func matching(pattern *regexp.Regexp, text, problem string) (string, error) {
	if !pattern.MatchString(text) {
		return "", errors.New(problem)
	}
	return text, nil
}

// Fold ignores letter case, spacing and how accents are encoded, and nothing
// else. Unicode's own folding would turn the Kelvin sign into k.
func Fold(text string) string {
	if strings.ContainsFunc(text, unicode.IsMark) {
		text = norm.NFC.String(text)
	}
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); unicode.ToUpper(lower) == r {
			return lower
		}
		return r
	}, strings.Join(strings.Fields(text), " "))
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || r == '-' || r == '.' || r == '/' || r >= '‐' && r <= '—'
}

func compact(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case isSeparator(r):
			return -1
		case r >= 'a' && r <= 'z':
			return unicode.ToUpper(r)
		}
		return r
	}, text)
}

func canonicalEmail(text string) (string, error) {
	if inner := displayPattern.FindStringSubmatch(text); inner != nil {
		text = inner[1]
	}
	return matching(emailPattern, strings.TrimPrefix(Fold(text), "mailto:"), "is not one email address")
}

func canonicalPhone(text, region string) (string, error) {
	bare := strings.Map(func(r rune) rune {
		if isSeparator(r) || r == '(' || r == ')' {
			return -1
		}
		return r
	}, strings.TrimPrefix(Fold(text), "tel:"))
	parts := phonePattern.FindStringSubmatch(bare)
	if parts == nil {
		return "", errors.New("is not a phone number")
	}
	number := parts[1]
	if parsed, err := phonenumbers.Parse(number, region); err == nil {
		number = phonenumbers.Format(parsed, phonenumbers.E164)
	}
	if parts[2] != "" {
		number += "x" + parts[2]
	}
	return number, nil
}

// DomainOf is the part of a canonical email address after the @; it is empty for a phone number.
func DomainOf(address string) string {
	_, domain, _ := strings.Cut(address, "@")
	return domain
}

// Brand is the label that a domain's owner chose: acme in mail.acme.co.uk.
func Brand(domain string) string {
	if registered, err := publicsuffix.EffectiveTLDPlusOne(domain); err == nil {
		domain = registered
	}
	label, _, _ := strings.Cut(domain, ".")
	return label
}

// Digits keeps a text's ASCII digits.
func Digits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
