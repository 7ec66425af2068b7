package heal

import (
	"strings"
	"testing"

	"memoryguard/internal/identity"
)

func TestTheBanksThatAPreviewSuggests(t *testing.T) {
	for _, c := range []struct{ reach, own, others, want string }{
		{"*", "payments", "", ""},
		{"*", "payments", "user-17 user-18", "user-*"},
		{"*", "user-17", "user-18", "user-*"},
		{"*", "payments", "user-18", "user-18"},
		{"*", "team:eu:ana", "team:eu:ben team:us:cleo", "team:*"},
		{"*", "payments", "payroll payables", "payroll payables"},
		{"user-1*", "user-10", "user-17 user-18", "user-17 user-18"},
	} {
		var others []bankCarriers
		for name := range strings.FieldsSeq(c.others) {
			others = append(others, bankCarriers{Bank: name})
		}
		if got := strings.Join(suggestBanks(identity.Key{Banks: []string{c.reach}}, c.own, others), " "); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
