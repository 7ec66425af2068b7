package identity

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestGroupsGiveRights(t *testing.T) {
	rules := []GroupRule{
		{"soc", Rights{Role: Analyst}},
		{"eu", Rights{Role: Analyst, Banks: []string{"pay-eu"}}},
		{"us", Rights{Role: Analyst, Banks: []string{"pay-us"}}},
		{"approvers", Rights{Role: Analyst, Banks: []string{"pay-*"}, Grants: []Grant{Approve}}},
		{"steerers", Rights{Role: Analyst, Grants: []Grant{Steer}}},
		{"lab", Rights{Role: Admin, Banks: []string{"lab"}}},
		{"platform", Rights{Role: Admin}},
	}
	for groups, want := range map[string]string{
		"":                   "{ [] []} []",
		"SOC sales":          "{ [] []} []",
		"soc sales":          "{analyst [*] []} [soc]",
		"us eu":              "{analyst [pay-eu pay-us] []} [eu us]",
		"eu approvers":       "{analyst [pay-*] [approve]} [approvers eu]",
		"soc approvers":      "{analyst [pay-*] [approve]} [approvers soc]",
		"approvers steerers": "{analyst [pay-*] [approve steer]} [approvers steerers]",
		"soc lab":            "{admin [lab] []} [lab soc]",
		"lab platform":       "{admin [* lab] []} [lab platform]",
	} {
		if got := fmt.Sprint(RightsOf(rules, strings.Fields(groups))); got != want {
			t.Errorf("%q: got %s, want %s", groups, got, want)
		}
	}
}

func TestNoBankGetsARightThatNoRuleGivesThere(t *testing.T) {
	grants := []Grant{Steer, Approve, Redeem}
	rule := rapid.Custom(func(t *rapid.T) GroupRule {
		return GroupRule{"staff", Rights{
			Role:   rapid.SampledFrom([]Role{Analyst, Admin}).Draw(t, "role"),
			Banks:  rapid.SliceOfN(rapid.StringMatching(`[ab*]{1,3}`), 1, 2).Draw(t, "banks"),
			Grants: rapid.SliceOfN(rapid.SampledFrom(grants), 0, 2).Draw(t, "grants"),
		}}
	})
	rapid.Check(t, func(t *rapid.T) {
		rules := rapid.SliceOfN(rule, 1, 4).Draw(t, "rules")
		rights, _ := RightsOf(rules, []string{"staff"})
		for _, bank := range strings.Fields("a b aa ab ba bb aab aba bab abb") {
			gives := func(r Rights, grant Grant) bool {
				key := Key{Role: r.Role, Banks: r.Banks, Grants: r.Grants}
				return key.Reaches(bank) && (grant == "" && key.Is(rights.Role) || grant != "" && key.Has(grant))
			}
			for _, grant := range append(grants, "") {
				if gives(rights, grant) && !slices.ContainsFunc(rules, func(r GroupRule) bool { return gives(r.Rights, grant) }) {
					t.Fatalf("%v gives %q in %s", rights, grant, bank)
				}
			}
		}
	})
}
