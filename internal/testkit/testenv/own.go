package testenv

import (
	"testing"

	"memoryguard/internal/stack"
)

// StartOwn starts services that the test shares with no other, and must stop itself. A short run skips the test.
func StartOwn(t testing.TB, config stack.Config) *stack.Stack {
	t.Helper()
	if testing.Short() {
		t.Skip("starts services of its own")
	}
	running, err := stack.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return running
}
