package config

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"

	"memoryguard/internal/identity"
)

// OIDC is the OpenID Connect provider at which people sign in to the console. Without an issuer they use keys.
type OIDC struct {
	Issuer   string `yaml:"issuer"`
	ClientID string `yaml:"client_id"`
	// ClientSecret is empty for a public client.
	ClientSecret string   `yaml:"client_secret"`
	Scopes       []string `yaml:"scopes"`
	// Name is what the sign-in button calls the provider.
	Name        string               `yaml:"name"`
	GroupsClaim string               `yaml:"groups_claim"`
	Groups      []identity.GroupRule `yaml:"groups"`
}

func defaultOIDC() OIDC {
	return OIDC{Scopes: []string{"openid", "profile", "email"}, Name: "your company account", GroupsClaim: "groups"}
}

func (o OIDC) validate() error {
	if o.Issuer == "" && o.ClientID == "" && len(o.Groups) == 0 {
		return nil
	}
	var problems []error
	if !isProtected(o.Issuer) {
		problems = append(problems, errors.New("oidc.issuer must be an https:// URL, or an http:// one on loopback"))
	}
	if o.ClientID == "" || o.GroupsClaim == "" {
		problems = append(problems, errors.New("oidc.client_id and oidc.groups_claim cannot be empty"))
	}
	if len(o.Groups) == 0 {
		problems = append(problems, errors.New("oidc.groups is empty, so nobody could sign in"))
	}
	for _, rule := range o.Groups {
		if err := rule.Validate(); err != nil {
			problems = append(problems, fmt.Errorf("oidc.groups: %w", err))
		}
	}
	return errors.Join(problems...)
}

// isProtected reports whether nobody on the network can answer in a URL's place.
func isProtected(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	host, _ := netip.ParseAddr(parsed.Hostname())
	return parsed.Scheme == "https" || parsed.Scheme == "http" && (host.IsLoopback() || parsed.Hostname() == "localhost")
}
