// Package embedded runs the guard on the embedded stack, for `up` and `demo`.
package embedded

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
	"mvdan.cc/sh/v3/syntax"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/server"
	"memoryguard/internal/app/service"
	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/stack"
)

// Options say where and how the guard runs.
type Options struct {
	Data, Listen string
	// Settings may leave out the services and keys; those that it gives are used.
	Settings config.Config
	Progress io.Writer
	Log      *slog.Logger
	scratch  bool
}

// Guard is a running guard.
type Guard struct {
	URL      string
	Settings config.Config // with every service and key
	// Env is the file of settings for clients and for `serve`.
	Env string
}

// EnvForShell is the path of Env as a word for any shell, in any folder.
func (g *Guard) EnvForShell() string {
	path, _ := filepath.Abs(g.Env) // the stack has already resolved it once
	word, _ := syntax.Quote(path, syntax.LangBash)
	return word
}

// Run starts the services and the guard, calls use, and stops them all when it returns.
// The context of use ends if a service stops.
func Run(ctx context.Context, options Options, use func(context.Context, Guard) error) error {
	// Listening first reports a taken port before minutes of installing.
	listener, err := server.Listen(ctx, options.Listen, options.Settings.TLS)
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%w: choose another address with --listen", err)
	} else if err != nil {
		return err
	}
	defer listener.Close()
	guard := Guard{URL: localURL(listener, options.Settings.TLS), Settings: options.Settings, Env: filepath.Join(options.Data, "env")}
	services, err := guard.startServices(ctx, options)
	if err != nil {
		return err
	}
	defer services.Close()
	if options.scratch && services.Postgres == options.Settings.Postgres.URL {
		var drop func()
		if guard.Settings.Postgres.URL, drop, err = ScratchSchema(ctx, services.Postgres); err != nil {
			return err
		}
		defer drop()
	}
	parts, err := service.New(ctx, guard.Settings, options.Log)
	if err != nil {
		return err
	}
	defer parts.Close()
	if options.scratch {
		defer func() { _ = parts.Lineage.Discard(context.WithoutCancel(ctx)) }() // it holds only ids
	}

	// The guard outlasts use, which may need it to clean up after an interrupt.
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return server.Serve(serving, parts, listener) })
	group.Go(func() error {
		select {
		case err := <-services.Failed():
			return err
		case <-serving.Done():
			return nil
		}
	})
	group.Go(func() error {
		defer stop()
		if err := guard.writeEnv(); err != nil {
			return err
		}
		return use(ctx, guard)
	})
	return group.Wait()
}

// startServices starts what the settings do not name, and completes them.
func (g *Guard) startServices(ctx context.Context, options Options) (*stack.Stack, error) {
	s := &g.Settings
	// Before the services, which may take minutes to install.
	if _, err := s.Gate.ReadPolicy(); err != nil {
		return nil, err
	}
	services, err := stack.Start(ctx, stack.Config{
		Data:     options.Data,
		External: stack.URLs{Postgres: s.Postgres.URL, FalkorDB: s.FalkorDB.URL, Hindsight: s.Hindsight.URL, HindsightKey: s.Hindsight.Key},
		LLM:      stack.LLM{URL: s.LLM.URL, Model: s.LLM.Model, Key: s.LLM.Key},
		Progress: options.Progress,
		Claimed: func() error {
			// Scripts wait for this file, so the last run's must go.
			if err := os.Remove(g.Env); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return errors.Join(
				keepSecret(filepath.Join(options.Data, "admin.key"), &s.Key, "mg_"+rand.Text()),
				keepSecret(filepath.Join(options.Data, "master.key"), &s.MasterKey, rand.Text()+rand.Text()))
		},
	})
	if err != nil {
		return nil, err
	}
	s.Postgres.URL, s.FalkorDB.URL = services.Postgres, cmp.Or(services.FalkorDB, "none")
	s.Hindsight.URL, s.Hindsight.Key = services.Hindsight, services.HindsightKey
	if err := startEmbedder(ctx, services, &s.Embeddings, options.Progress); err != nil {
		services.Close()
		return nil, err
	}
	return services, nil
}

// startEmbedder runs the model unless the settings name another. The guard can do without, and says so.
func startEmbedder(ctx context.Context, services *stack.Stack, model *embeddings.Config, progress io.Writer) error {
	if model.URL == embeddings.None || model.URL != "" && !services.OwnsEmbedder(model.Key) {
		return nil
	}
	url, key, err := services.StartEmbedder(ctx)
	if err != nil {
		url, key = embeddings.None, ""
		if progress != nil && ctx.Err() == nil {
			fmt.Fprintf(progress, "Heals will sort by words alone, without a model: %v\n", err)
		}
	}
	model.URL, model.Key = url, key
	return ctx.Err()
}

// keepSecret fills an unset secret from its file, which it writes the first time.
func keepSecret(path string, secret *string, fresh string) error {
	if *secret != "" {
		return nil
	}
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		*secret = fresh
		return stack.WritePrivate(path, []byte(fresh))
	}
	*secret = strings.TrimSpace(string(saved))
	return err
}

func (g *Guard) writeEnv() error {
	s := g.Settings
	var text []byte
	for _, setting := range [][2]string{
		{"URL", g.URL}, {"KEY", s.Key}, {"HINDSIGHT_URL", s.Hindsight.URL}, {"HINDSIGHT_KEY", s.Hindsight.Key},
		{"POSTGRES_URL", s.Postgres.URL}, {"FALKORDB_URL", s.FalkorDB.URL}, {"MASTER_KEY", s.MasterKey},
		{"EMBEDDINGS_URL", s.Embeddings.URL}, {"EMBEDDINGS_KEY", s.Embeddings.Key},
	} {
		text = fmt.Appendf(text, "MEMORYGUARD_%s=%s\n", setting[0], setting[1])
	}
	return stack.WritePrivate(g.Env, text)
}

// localURL reaches a listener from this machine.
func localURL(listener net.Listener, tls config.TLS) string {
	scheme := "http://"
	if tls.Certificate != "" {
		scheme = "https://"
	}
	address, _ := netip.ParseAddrPort(listener.Addr().String()) // a TCP listener's address always parses
	if address.Addr().IsUnspecified() {
		return fmt.Sprintf("%s127.0.0.1:%d", scheme, address.Port())
	}
	return scheme + address.String()
}
