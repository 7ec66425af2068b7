// Package poll waits for what sends no signal when it is done.
package poll

import (
	"context"
	"time"
)

// Until calls done, less and less often, until it is true or fails.
func Until(ctx context.Context, done func() (bool, error)) error {
	for pause := 50 * time.Millisecond; ; pause = min(pause*5/4, 2*time.Second) {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}
