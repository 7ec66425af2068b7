// Package oidctest runs ZITADEL's OpenID provider on loopback, with that library's own login page and store.
package oidctest

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zitadel/oidc/v3/example/server/exampleop"
	"github.com/zitadel/oidc/v3/example/server/storage"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"memoryguard/internal/app/config"
	"memoryguard/internal/identity"
)

// Password is every user's.
const Password = "correct horse"

const clientID, clientSecret = "memoryguard", "a secret of the test"

// User is someone whom the provider knows. The login is also the subject.
type User struct {
	Login, Name, Email string
	Unverified         bool
	Groups             []string
	// GroupsInUserInfo keeps the groups out of the ID token.
	GroupsInUserInfo bool
}

// Provider answers 503 until a guard is registered with it.
type Provider struct {
	URL string

	mutex   sync.Mutex
	handler http.Handler
	users   map[string]User
}

// Start runs a provider until the test ends.
func Start(t testing.TB, users ...User) *Provider {
	p := &Provider{users: map[string]User{}}
	p.handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	for _, user := range users {
		p.Put(user)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mutex.Lock()
		handler := p.handler
		p.mutex.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// Trusted is the option with which a guard signs people in here.
func (p *Provider) Trusted(rules ...identity.GroupRule) func(testing.TB, *config.Config) {
	return func(_ testing.TB, settings *config.Config) {
		o := &settings.OIDC
		o.Issuer, o.ClientID, o.ClientSecret, o.Groups = p.URL, clientID, clientSecret, rules
	}
}

// Register lets the guard at a URL sign people in.
func (p *Provider) Register(guardURL string) {
	client := storage.WebClient(clientID, clientSecret, guardURL+"/console/sign-in/callback")
	store := withGroups{storage.NewStorageWithClients(directory{p}, map[string]*storage.Client{clientID: client}), p}
	handler := exampleop.SetupServer(p.URL, store, slog.New(slog.DiscardHandler), false)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.handler = handler
}

// Put adds a user, or changes the one with that login.
func (p *Provider) Put(user User) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.users[user.Login] = user
}

func (p *Provider) user(login string) (User, bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	user, found := p.users[login]
	return user, found
}

type directory struct{ *Provider }

func (directory) ExampleClientID() string                        { return storage.ServiceUserID }
func (d directory) GetUserByUsername(login string) *storage.User { return d.GetUserByID(login) }

func (d directory) GetUserByID(login string) *storage.User {
	user, found := d.user(login)
	if !found {
		return nil
	}
	first, last, _ := strings.Cut(user.Name, " ")
	return &storage.User{
		ID: login, Username: login, Password: Password, FirstName: first, LastName: last,
		Email: user.Email, EmailVerified: !user.Unverified,
	}
}

// withGroups adds the one claim that the library's store lacks.
type withGroups struct {
	*storage.Storage
	provider *Provider
}

func (s withGroups) SetUserinfoFromRequest(ctx context.Context, info *oidc.UserInfo, r op.IDTokenRequest, scopes []string) error {
	if user, _ := s.provider.user(r.GetSubject()); !user.GroupsInUserInfo {
		info.AppendClaims("groups", slices.Concat(user.Groups, []string{"everyone"}))
	}
	return s.Storage.SetUserinfoFromRequest(ctx, info, r, scopes)
}

func (s withGroups) SetUserinfoFromToken(ctx context.Context, info *oidc.UserInfo, token, subject, origin string) error {
	if user, _ := s.provider.user(subject); user.GroupsInUserInfo {
		info.AppendClaims("groups", user.Groups)
	}
	return s.Storage.SetUserinfoFromToken(ctx, info, token, subject, origin)
}
