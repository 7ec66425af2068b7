package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestMistakesInSignInAreNamed(t *testing.T) {
	const client = "oidc: {issuer: 'https://id.example', client_id: guard, groups: "
	for file, want := range map[string]string{
		"oidc: {issuer: 'http://id.example'}":                      "https://",
		"oidc: {client_id: guard}":                                 "oidc.issuer",
		"oidc: {issuer: 'https://id.example'}":                     "oidc.client_id",
		client + "[]}":                                             "nobody could sign in",
		client + "[{group: soc, role: agent}]}":                    "analyst or admin",
		client + "[{group: soc, role: analyst, banks: []}]}":       "leave banks out",
		client + "[{group: soc, role: analyst, grants: [admin]}]}": "steer, approve and redeem",
		client + "[{group: soc, role: analyst, bank: pay}]}":       "field bank not found",
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want it to say %q", file, err, want)
		}
	}
	t.Setenv("MEMORYGUARD_OIDC_GROUPS", "[{group: ap, role: analyst, banks: ['pay-*'], grants: [approve]}]")
	got, err := load(t, "oidc: {issuer: 'http://127.0.0.1:5556/dex', client_id: guard}")
	if rules := fmt.Sprint(got.OIDC.Groups); err != nil || rules != "[{ap {analyst [pay-*] [approve]}}]" {
		t.Errorf("got %s, %v", rules, err)
	}
}
