package testenv

import (
	"testing"

	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/stack"
)

// Embeddings runs the embedded stack's sentence model until the test ends. It starts in about a second.
func Embeddings(t testing.TB) embeddings.Config {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the embedding model")
	}
	const unused = "unused"
	running, err := stack.Start(t.Context(), stack.Config{
		Data: t.TempDir(), External: stack.URLs{Postgres: unused, FalkorDB: unused, Hindsight: unused},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(running.Close)
	config := embeddings.DefaultConfig()
	if config.URL, config.Key, err = running.StartEmbedder(t.Context()); err != nil {
		t.Fatal(err)
	}
	return config
}
