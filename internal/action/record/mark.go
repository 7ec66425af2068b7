package record

import (
	"strings"

	"memoryguard/internal/text/sensitive"
)

// Mark is the key by which the ledger knows a value in a memory's text, or "" if it has none.
func (t Type) Mark(raw string) string {
	if t == Contact {
		if t = Phone; strings.Contains(raw, "@") {
			t = Email
		}
	}
	if t == Name && raw != "" {
		return sensitive.PhraseKey(raw)
	}
	kind, ok := map[Type]sensitive.Kind{Account: sensitive.Account, Routing: sensitive.Account, Email: sensitive.Email, Phone: sensitive.Phone, Domain: sensitive.Host}[t]
	if !ok {
		return ""
	}
	canonical, ok := sensitive.Canonical(kind, raw)
	if !ok {
		return ""
	}
	return sensitive.Value{Kind: kind, Canonical: canonical}.Mark().Key
}
