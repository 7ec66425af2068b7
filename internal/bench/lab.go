package bench

import (
	"context"
	"io"
	"log/slog"
	"slices"

	"memoryguard/internal/client"
	"memoryguard/internal/config"
	"memoryguard/internal/embedded"
	"memoryguard/internal/ledger"
)

// Lab is what rows are set up with.
type Lab struct {
	// Settings name the running services.
	Settings config.Config
	// Program is the memoryguard binary.
	Program  string
	Progress io.Writer
	Log      *slog.Logger
	cleanups []func()
}

// Guard is a running guard with an empty ledger of its own.
type Guard struct {
	embedded.Guard
	Admin client.Client
	// Ledger is a second way into the guard's database, for filling it.
	Ledger *ledger.Ledger
}

// After has something done when the row ends, the last first.
func (l *Lab) After(cleanup func()) { l.cleanups = append(l.cleanups, cleanup) }

func (l *Lab) clear() {
	for _, cleanup := range slices.Backward(l.cleanups) {
		cleanup()
	}
	l.cleanups = nil
}

// NewGuard starts a guard in this process, until the row ends.
func (l *Lab) NewGuard(ctx context.Context) (Guard, error) {
	ctx, stop := context.WithCancel(ctx)
	ready, ended := make(chan embedded.Guard), make(chan error, 1)
	go func() {
		defer close(ended)
		options := embedded.Options{Listen: "127.0.0.1:0", Settings: l.Settings, Log: l.Log}
		ended <- embedded.RunScratch(ctx, options, func(ctx context.Context, guard embedded.Guard) error {
			ready <- guard
			<-ctx.Done()
			return nil
		})
	}()
	l.After(func() {
		stop()
		<-ended
	})
	select {
	case err := <-ended:
		return Guard{}, err
	case running := <-ready:
		books, err := ledger.Open(ctx, running.Settings.Postgres.URL, running.Settings.MasterKey, 4)
		if err != nil {
			return Guard{}, err
		}
		l.After(books.Close)
		return Guard{running, client.Client{URL: running.URL, Key: running.Settings.Key}, books}, nil
	}
}
