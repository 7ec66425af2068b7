// Package openid signs people in at an OpenID Connect provider, by the code flow with PKCE.
package openid

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"memoryguard/internal/app/config"
	"memoryguard/internal/identity"
)

// Provider is safe for concurrent use. It is first contacted when someone signs in, so the guard starts without it.
type Provider struct {
	Settings config.OIDC

	discovered atomic.Pointer[oidc.Provider]
}

// New returns nil if the settings name no issuer.
func New(settings config.OIDC) *Provider {
	if settings.Issuer == "" {
		return nil
	}
	return &Provider{Settings: settings}
}

// An Attempt is what the browser keeps while it is at the provider, and binds the reply to that browser.
type Attempt struct{ State, Nonce, Verifier string }

// NewAttempt draws an attempt's secrets.
func NewAttempt() Attempt { return Attempt{rand.Text(), rand.Text(), oauth2.GenerateVerifier()} }

var patient = &http.Client{Timeout: 15 * time.Second}

func (p *Provider) client(ctx context.Context, callback string) (*oidc.Provider, *oauth2.Config, error) {
	provider := p.discovered.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(ctx, p.Settings.Issuer); err != nil {
			return nil, nil, fmt.Errorf("discover %s: %w", p.Settings.Issuer, err)
		}
		p.discovered.Store(provider)
	}
	scopes := slices.Clone(p.Settings.Scopes)
	if !slices.Contains(scopes, oidc.ScopeOpenID) {
		scopes = slices.Insert(scopes, 0, oidc.ScopeOpenID)
	}
	return provider, &oauth2.Config{
		ClientID: p.Settings.ClientID, ClientSecret: p.Settings.ClientSecret,
		Endpoint: provider.Endpoint(), RedirectURL: callback, Scopes: scopes,
	}, nil
}

// Begin gives the provider's page at which the person signs in, and from which the browser goes on to callback.
func (p *Provider) Begin(ctx context.Context, callback string, attempt Attempt) (string, error) {
	_, client, err := p.client(oidc.ClientContext(ctx, patient), callback)
	if err != nil {
		return "", err
	}
	return client.AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), nil
}

// Finish redeems the code that the browser brought back, and says who has signed in.
func (p *Provider) Finish(ctx context.Context, callback string, attempt Attempt, code string) (identity.Profile, error) {
	ctx = oidc.ClientContext(ctx, patient)
	provider, client, err := p.client(ctx, callback)
	if err != nil {
		return identity.Profile{}, err
	}
	tokens, err := client.Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return identity.Profile{}, fmt.Errorf("redeem the code: %w", err)
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: p.Settings.ClientID}).Verify(ctx, signed)
	if err != nil {
		return identity.Profile{}, fmt.Errorf("verify the ID token: %w", err)
	}
	if token.Nonce != attempt.Nonce || token.Subject == "" {
		return identity.Profile{}, errors.New("the ID token is not for this attempt, or names nobody")
	}
	var said claims
	if err := token.Claims(&said); err != nil {
		return identity.Profile{}, err
	}
	if !said.complete(p.Settings.GroupsClaim) && provider.UserInfoEndpoint() != "" {
		if err := said.addUserInfo(ctx, provider, tokens); err != nil {
			return identity.Profile{}, fmt.Errorf("read the user info: %w", err)
		}
	}
	return said.profile(identity.Person{Issuer: token.Issuer, Subject: token.Subject}, p.Settings.GroupsClaim)
}

// addUserInfo fills in the claims that the ID token left out.
func (c claims) addUserInfo(ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token) error {
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return err
	}
	if info.Subject != c["sub"] {
		return errors.New("it is of another subject than the ID token")
	}
	var more claims
	if err := info.Claims(&more); err != nil {
		return err
	}
	for name, value := range more {
		if c[name] == nil {
			c[name] = value
		}
	}
	return nil
}

// Examine reads the provider's discovery document, and says what in it may keep people from signing in.
func (p *Provider) Examine(ctx context.Context) (warnings []string, err error) {
	provider, client, err := p.client(oidc.ClientContext(ctx, patient), "")
	if err != nil {
		return nil, err
	}
	var offered struct {
		Scopes     []string `json:"scopes_supported"`
		Challenges []string `json:"code_challenge_methods_supported"`
	}
	if err := provider.Claims(&offered); err != nil {
		return nil, err
	}
	if len(offered.Challenges) > 0 && !slices.Contains(offered.Challenges, "S256") {
		warnings = append(warnings, "it does not offer PKCE with S256, which the guard uses")
	}
	if claim := p.Settings.GroupsClaim; slices.Contains(offered.Scopes, claim) && !slices.Contains(client.Scopes, claim) {
		warnings = append(warnings,
			fmt.Sprintf("it offers the scope %q, without which it may send no groups: add it to oidc.scopes", claim))
	}
	return warnings, nil
}
