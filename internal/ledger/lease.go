package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
)

// LeaseTime is how long the work of a process that died stays claimed.
const LeaseTime = 10 * time.Second

var errLeaseLost = errors.New("another process took over the work")

// WithLease runs work unless another goroutine or replica is running the work of
// that name, and reports whether it ran. It holds no connection meanwhile.
func (l *Ledger) WithLease(ctx context.Context, name string, work func(context.Context) error) (bool, error) {
	holder := uuid.New()
	taken, err := l.DB.Exec(ctx, `INSERT INTO leases (name, holder, expires_at) VALUES ($1, $2, now() + $3)
		ON CONFLICT (name) DO UPDATE SET holder = $2, expires_at = now() + $3 WHERE leases.expires_at < now()`,
		name, holder, LeaseTime)
	if err != nil || taken.RowsAffected() == 0 {
		return false, err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), LeaseTime)
		defer cancel()
		// If this fails the lease runs out by itself.
		_, _ = l.DB.Exec(ctx, `DELETE FROM leases WHERE name = $1 AND holder = $2`, name, holder)
	}()
	leased, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer KeepAlive(func() {
		renewed, err := l.DB.Exec(ctx, `UPDATE leases SET expires_at = now() + $3 WHERE name = $1 AND holder = $2`,
			name, holder, LeaseTime)
		if err != nil || renewed.RowsAffected() == 0 {
			cancel(errors.Join(errLeaseLost, err))
		}
	})()
	return true, work(leased)
}

// KeepAlive calls renew often enough to keep a claim of LeaseTime, until stop is called.
func KeepAlive(renew func()) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for ticks := time.Tick(LeaseTime / 4); ; {
			select {
			case <-stopped:
				return
			case <-ticks:
				renew()
			}
		}
	}()
	return func() { close(stopped) }
}
