package identity

import (
	"context"

	"memoryguard/internal/fault"
)

// ErrUnauthenticated is for a key that is missing or unknown.
var ErrUnauthenticated = fault.New(401, "unauthenticated", "send a valid key as Authorization: Bearer KEY")

type provenKey struct{}

// WithProvenKey lets a call made inside the process, as the console's are, act as a key.
func WithProvenKey(ctx context.Context, key KeyID) context.Context {
	return context.WithValue(ctx, provenKey{}, key)
}

// ProvenKey returns the key that WithProvenKey set.
func ProvenKey(ctx context.Context) (KeyID, bool) {
	key, ok := ctx.Value(provenKey{}).(KeyID)
	return key, ok
}
