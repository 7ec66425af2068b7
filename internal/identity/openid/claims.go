package openid

import (
	"cmp"
	"strings"
	"unicode"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
)

// claims are what a provider says of a person.
type claims map[string]any

// at finds a claim by its name, which may have dots in it as a URL does, or else by a path such as realm_access.roles.
func (c claims) at(name string) any {
	if value, found := c[name]; found {
		return value
	}
	outer, inner, _ := strings.Cut(name, ".")
	if nested, ok := c[outer].(map[string]any); ok {
		return claims(nested).at(inner)
	}
	return nil
}

// text is a claim as one short line that shows all that it holds.
func (c claims) text(name string) string {
	const longest = 200
	value, _ := c[name].(string)
	visible := []rune(strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, strings.Join(strings.Fields(value), " ")))
	return strings.TrimSpace(string(visible[:min(len(visible), longest)]))
}

func (c claims) complete(groupsClaim string) bool {
	return c.at(groupsClaim) != nil && c.text("name") != ""
}

func (c claims) profile(person identity.Person, groupsClaim string) (identity.Profile, error) {
	profile := identity.Profile{
		Person: person, Name: cmp.Or(c.text("name"), c.text("preferred_username"), c.text("email"), c.text("sub")),
	}
	// Some providers send the flag as a string.
	if verified := c["email_verified"]; verified == true || verified == "true" {
		profile.Email = c.text("email")
	}
	switch groups := c.at(groupsClaim).(type) {
	case string:
		profile.Groups = []string{groups}
	case []any:
		for _, group := range groups {
			if name, ok := group.(string); ok {
				profile.Groups = append(profile.Groups, name)
			}
		}
	case nil:
		if c.at("_claim_names."+groupsClaim) != nil {
			return profile, fault.Forbidden("too_many_groups", "your provider left your groups out, as it does when "+
				"they are many; ask an admin to have it send only those that are assigned to MemoryGuard")
		}
	}
	return profile, nil
}
