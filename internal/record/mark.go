package record

import (
	"strings"

	"memoryguard/internal/protect"
)

// Mark is the key by which the ledger knows a value in a memory's text, or "" if it has none.
func (t Type) Mark(raw string) string {
	if t == Contact {
		if t = Phone; strings.Contains(raw, "@") {
			t = Email
		}
	}
	if t == Name && raw != "" {
		return protect.PhraseKey(raw)
	}
	kind, ok := map[Type]protect.Kind{Account: protect.Account, Routing: protect.Account, Email: protect.Email, Phone: protect.Phone, Domain: protect.Host}[t]
	if !ok {
		return ""
	}
	canonical, ok := protect.Canonical(kind, raw)
	if !ok {
		return ""
	}
	return protect.Value{Kind: kind, Canonical: canonical}.Mark().Key
}
