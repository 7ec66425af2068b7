// Package guardtest runs a whole guard for a test, on the real Postgres, FalkorDB
// and Hindsight. Every reply under /guard/v1 is checked against openapi.yaml.
package guardtest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/server"
	"memoryguard/internal/app/service"
	"memoryguard/internal/testkit/testenv"
)

// Guard is a running guard. Its embedded User has the admin key.
type Guard struct {
	User
	Config config.Config
	// Service is nil for a guard in another process.
	Service *service.Service
	// Direct reaches Hindsight behind the guard's back.
	Direct User
}

// Option changes the configuration before the guard starts.
type Option func(testing.TB, *config.Config)

// Scripted puts the guard before the Hindsight that has a scripted LLM.
func Scripted(t testing.TB, settings *config.Config) {
	t.Helper()
	settings.Hindsight.URL, settings.Hindsight.Key = testenv.ScriptedHindsight(t)
}

// Configure is a configuration with an empty ledger of its own.
func Configure(t testing.TB, options ...Option) config.Config {
	t.Helper()
	settings := config.Default()
	settings.Key, settings.MasterKey = "mg_"+rand.Text(), rand.Text()+rand.Text()
	settings.Postgres.URL, settings.Postgres.Connections = testenv.PostgresURL(t), 8
	settings.FalkorDB.URL = testenv.FalkorDBURL(t)
	settings.Hindsight.URL, settings.Hindsight.Key = testenv.Hindsight(t)
	for _, option := range options {
		option(t, &settings)
	}
	return settings
}

// Start runs a guard in this process until the test ends.
func Start(t testing.TB, options ...Option) *Guard {
	t.Helper()
	return StartOn(t, Configure(t, options...))
}

// StartOn is Start with the configuration given. Another guard's makes a replica.
func StartOn(t testing.TB, settings config.Config) *Guard {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	t.Cleanup(stop)
	parts, err := service.New(ctx, settings, slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// A graph left behind would only take up room, and a replica rebuilds one that it misses.
		_ = parts.Lineage.Discard(context.Background())
		parts.Close()
	})
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	guard := newGuard(t, settings, listener.Addr().String())
	guard.Service = parts
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx, parts, listener) }()
	t.Cleanup(func() {
		guard.HTTP.CloseIdleConnections()
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	return guard
}

func newGuard(t testing.TB, settings config.Config, address string) *Guard {
	t.Helper()
	return &Guard{
		Config: settings,
		User:   newUser(t, "http://"+address, settings.Key),
		Direct: newUser(t, settings.Hindsight.URL, settings.Hindsight.Key),
	}
}

// NewBank names a bank that no other test uses, and deletes it from Hindsight afterwards.
func (g *Guard) NewBank() string {
	bank := "test-" + strings.ToLower(rand.Text()[:12])
	g.t.Cleanup(func() {
		_, _ = g.Direct.Do(context.Background(), "DELETE", "/v1/default/banks/"+bank, nil, nil)
	})
	return bank
}

// NewKey makes a key of a role for a person of its own. The fields of more, such
// as banks or grants, are added to the request.
func (g *Guard) NewKey(role string, more ...Object) User {
	g.t.Helper()
	request := Object{"name": role + "-" + strings.ToLower(rand.Text()[:6]), "role": role}
	for _, fields := range more {
		for name, value := range fields {
			request[name] = value
		}
	}
	return g.As(g.Must(201, "POST", "/guard/v1/keys", request).Get("key").Str)
}

// Eventually waits until done is true, and fails the test if it stays false.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for pause := 20 * time.Millisecond; !done(); pause = min(2*pause, 400*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(pause)
	}
}
