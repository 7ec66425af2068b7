package openid

import (
	"encoding/json"
	"fmt"
	"testing"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
)

func TestClaimsInTheShapesThatProvidersSend(t *testing.T) {
	for _, test := range []struct{ claim, said, want string }{
		{"groups", `{"name": "Ana Example", "groups": ["soc", 7, "ap"]}`, `Ana Example||["soc" "ap"]|`},
		{"groups", `{"preferred_username": "ana", "groups": "soc"}`, `ana||["soc"]|`},
		{"realm_access.roles", `{"sub": "u1", "realm_access": {"roles": ["soc"]}}`, `u1||["soc"]|`},
		{"https://corp.example/groups", `{"sub": "u1", "https://corp.example/groups": ["soc"]}`, `u1||["soc"]|`},
		{"groups", `{"email": "ana@corp.example", "email_verified": true}`, `ana@corp.example|ana@corp.example|[]|`},
		{"groups", `{"email": "ana@corp.example", "email_verified": "true"}`, `ana@corp.example|ana@corp.example|[]|`},
		{"groups", `{"email": "ana@corp.example", "email_verified": false}`, `ana@corp.example||[]|`},
		{"groups", `{"email": "ana@corp.example", "email_verified": {}}`, `ana@corp.example||[]|`},
		{"groups", `{"name": " Ana\n\u202eEx\u0000ample "}`, `Ana Example||[]|`},
		{"groups", `{"name": "Ana", "_claim_names": {"groups": "src1"}}`, `Ana||[]|too_many_groups`},
	} {
		var said claims
		if err := json.Unmarshal([]byte(test.said), &said); err != nil {
			t.Fatal(err)
		}
		profile, err := said.profile(identity.Person{}, test.claim)
		if got := fmt.Sprintf("%s|%s|%q|%s", profile.Name, profile.Email, profile.Groups, fault.Code(err)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.said, got, test.want)
		}
	}
}
