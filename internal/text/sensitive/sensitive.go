// Package sensitive finds the values that an attacker wants to change or steal
// (accounts, addresses, secrets), and the marks by which copied text is known.
package sensitive

import (
	"strings"

	"memoryguard/internal/text/plaintext"
)

// Kind is a sort of protected value.
type Kind string

// The kinds. IBANs and card numbers are accounts.
const (
	Account Kind = "account"
	Email   Kind = "email"
	Phone   Kind = "phone"
	URL     Kind = "url"
	Host    Kind = "host"
	Wallet  Kind = "wallet"
	Secret  Kind = "secret"
)

// Value is a protected value and its byte span in the text given.
type Value struct {
	Kind       Kind
	Canonical  string
	Start, End int
}

// Span is a range of bytes.
type Span = plaintext.Span

// Find returns the protected values of a text, which may be JSON or HTML. Any
// ordinary or disguised spelling of a value gives the same Canonical. A URL
// that holds a secret gives both, the URL first.
func Find(text string) []Value {
	read := plaintext.Read(text)
	values := FindPlain(read.S)
	for i, v := range values {
		source := read.Source(v.Start, v.End)
		values[i].Start, values[i].End = source.Start, source.End
	}
	return values
}

// FindPlain is Find for text that plaintext.Read gave; values come in order.
func FindPlain(s string) []Value {
	var values []Value
	for i, done := 0, 0; i < len(s); {
		if !isAlnum(s[i]) && s[i] != '+' && s[i] != '(' && s[i] != '-' && s[i] < 0x80 {
			i++
			continue
		}
		v, next := valueAt(s, i, done)
		if v.Kind != "" {
			values, next, done = append(values, v), v.End, v.End
			if v.Kind == URL {
				values = appendURLSecrets(values, s, v)
			}
		}
		i = next
	}
	return withoutBoundaries(s, values)
}

// valueAt reads the value that starts at s[i], or says where to look next.
// Text before done belongs to an earlier value.
func valueAt(s string, i, done int) (v Value, next int) {
	switch s[i] {
	case '-':
		return privateKeyAt(s, i), i + 1
	case '+', '(':
		return phoneAt(s, i), i + 1
	}
	end := i
	for end < len(s) && isAlnum(s[end]) {
		end++
	}
	if end == i {
		if end = letterEnd(s, i); end == i {
			return Value{}, i + runeSize(s, i)
		}
	}
	if v = secretAt(s, i, end); v.Kind != "" {
		return v, 0
	}
	if at(s, end) > ' ' && at(s, end+1) > ' ' || spelledAt(s, end) > 0 {
		if v = addressAt(s, i, end, done); v.Kind != "" {
			return v, 0
		}
	}
	if v = walletAt(s, i, end); v.Kind != "" {
		return v, 0
	}
	if isDigit(s[i]) {
		v, next = numberAt(s, i)
		return v, max(next, end)
	}
	return ibanAt(s, i), end
}

// Canonical normalises a value whose kind is known, such as a record's or an
// action's field. It is false if raw is not exactly one such value.
func Canonical(kind Kind, raw string) (string, bool) {
	s := strings.TrimSpace(plaintext.Clean(raw))
	switch kind {
	case Account:
		return canonicalAccount(s)
	case Phone:
		return canonicalPhone(strings.TrimPrefix(s, "tel:"))
	case Secret:
		return s, s != ""
	case Host:
		return canonicalHost(s)
	case URL:
		return canonicalURL(s)
	case Email:
		if name, address, ok := strings.Cut(s, "<"); ok && !strings.Contains(name, "@") {
			s = strings.TrimSuffix(address, ">")
		}
		s = strings.TrimPrefix(s, "mailto:")
	case Wallet:
	}
	if found := FindPlain(s); len(found) == 1 && found[0].Kind == kind && found[0].End-found[0].Start == len(s) {
		return found[0].Canonical, true
	}
	return "", false
}

// SecretMask stands in the place of a masked secret.
const SecretMask = "[secret]"

// MaskSecrets replaces keys, tokens and passwords with SecretMask.
func MaskSecrets(text string) string {
	return Replace(text, func(v Value) (string, bool) { return SecretMask, v.Kind == Secret })
}

// Replace puts what with returns in the place of each value for which it is true.
func Replace(text string, with func(Value) (string, bool)) string {
	values := Find(text)
	sortByStart(values)
	var out strings.Builder
	done := 0
	for _, v := range values {
		if v.End <= done {
			continue
		}
		if replacement, ok := with(v); ok {
			out.WriteString(text[done:max(done, v.Start)])
			out.WriteString(replacement)
			done = v.End
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}
