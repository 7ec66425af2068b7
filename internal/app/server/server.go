// Package server runs the service behind its HTTP listener.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"memoryguard/api"
	"memoryguard/internal/app/service"
	"memoryguard/internal/console"
	"memoryguard/internal/demo/playground"
	"memoryguard/internal/identity/openid"
)

const shutdownGrace = 20 * time.Second

// Serve answers on the listener until ctx ends, lets requests under way finish,
// and then stops the background work.
func Serve(ctx context.Context, guard *service.Service, listener net.Listener) error {
	guard.Playground = playground.Of(guard)
	guard.Webhooks.PublicURL = cmp.Or(guard.Webhooks.PublicURL, localURL(listener, guard.Config.TLS))
	handler, err := api.New(guard)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           console.Mount(handler, guard.Ledger, openid.New(guard.Config.OIDC), guard.Log),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(guard.Log.Handler(), slog.LevelWarn),
	}
	working, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWork()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		guard.Work(working)
		return nil
	})
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		defer stopWork()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
		defer cancel()
		if server.Shutdown(grace) != nil {
			return server.Close()
		}
		return nil
	})
	return group.Wait()
}
