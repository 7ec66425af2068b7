package hindsight

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	// usualPause follows a busy reply that names none, and longestPause keeps a wrong header from stopping heals.
	usualPause, longestPause = time.Second, 5 * time.Minute
	// patientTries bounds the repeats of one call, so that its work can report the trouble.
	patientTries = 5
)

type patientKey struct{}

// Patiently marks work that no client waits for. Its calls wait for as long as Retry-After asked of any of them,
// and are repeated after a 429. Other calls go at once, and their clients are handed the header.
func Patiently(ctx context.Context) context.Context {
	return context.WithValue(ctx, patientKey{}, true)
}

// pause is the time before which patient calls stay away.
type pause struct{ until atomic.Int64 }

func (p *pause) wait(ctx context.Context) error {
	for {
		left := time.Until(time.Unix(0, p.until.Load()))
		if left <= 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(left):
		}
	}
}

func (p *pause) extend(header http.Header) {
	now := time.Now()
	until := now.Add(retryAfter(header.Get("Retry-After"), now)).UnixNano()
	for {
		standing := p.until.Load()
		if standing >= until || p.until.CompareAndSwap(standing, until) {
			return
		}
	}
}

func retryAfter(value string, now time.Time) time.Duration {
	asked := usualPause
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		asked = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(value); err == nil {
		asked = date.Sub(now)
	}
	return min(max(asked, usualPause), longestPause)
}
