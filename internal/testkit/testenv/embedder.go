package testenv

import (
	"testing"

	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/stack"
)

// Embeddings runs the embedded stack's sentence model until the test ends. It starts in about a second.
func Embeddings(t testing.TB) embeddings.Config {
	t.Helper()
	const unused = "unused"
	running := StartOwn(t, stack.Config{
		Data: t.TempDir(), External: stack.URLs{Postgres: unused, FalkorDB: unused, Hindsight: unused},
	})
	t.Cleanup(running.Close)
	config := embeddings.DefaultConfig()
	var err error
	if config.URL, config.Key, err = running.StartEmbedder(t.Context()); err != nil {
		t.Fatal(err)
	}
	return config
}
