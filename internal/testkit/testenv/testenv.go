// Package testenv gives tests the real Postgres, FalkorDB and Hindsight. All test processes of a user share one
// running set, so a test names its banks and graphs uniquely and never changes a server's settings.
// Under -short, a test that asks for a service is skipped.
package testenv

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

var running = sync.OnceValues(Attach)

func services(t testing.TB) Services {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the test services")
	}
	s, err := running()
	if err != nil {
		t.Fatalf("%v: use `make test`, or leave `make services` running in another terminal", err)
	}
	return s
}

// PostgresURL returns a new empty database, which is dropped at clean-up.
func PostgresURL(t testing.TB) string {
	t.Helper()
	admin := services(t).Postgres
	name := "test_" + strings.ToLower(rand.Text())
	execute(t, admin, "CREATE DATABASE "+name)
	t.Cleanup(func() { execute(t, admin, "DROP DATABASE "+name+" WITH (FORCE)") })
	database, err := url.Parse(admin)
	if err != nil {
		t.Fatal(err)
	}
	database.Path = name
	return database.String()
}

func execute(t testing.TB, database, statement string) {
	t.Helper()
	ctx := context.Background() // t.Context has ended by clean-up
	conn, err := pgx.Connect(ctx, database)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}

// FalkorDBURL returns the shared FalkorDB.
func FalkorDBURL(t testing.TB) string {
	t.Helper()
	s := services(t)
	if s.FalkorDB == "" {
		t.Fatal("FalkorDB cannot be embedded here: run it elsewhere and set MEMORYGUARD_TEST_FALKORDB_URL")
	}
	return s.FalkorDB
}

// Hindsight returns the shared Hindsight that has no LLM, and so stores each chunk verbatim as one fact.
func Hindsight(t testing.TB) (url, key string) {
	t.Helper()
	s := services(t)
	return s.Hindsight, s.HindsightKey
}

// ScriptedHindsight returns the shared Hindsight whose LLM is package scripted: facts, observations, mental models,
// pages and reflect all work, and always the same way.
func ScriptedHindsight(t testing.TB) (url, key string) {
	t.Helper()
	s := services(t)
	return s.Scripted, s.ScriptedKey
}

// Python returns an interpreter that has Hindsight's official client.
func Python(t testing.TB) string {
	t.Helper()
	return services(t).Python
}
