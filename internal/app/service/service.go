// Package service builds the guard's parts from its configuration and runs
// their background work.
package service

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"memoryguard/heal"
	"memoryguard/internal/action"
	"memoryguard/internal/app/config"
	"memoryguard/internal/app/tracing"
	"memoryguard/internal/console/triage"
	"memoryguard/internal/firewall/toolcall"
	"memoryguard/internal/gateway"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/mirror"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
	"memoryguard/internal/ledger/webhook"
	"memoryguard/internal/memory"
	"memoryguard/internal/memory/assess"
	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/model/llm"
	"memoryguard/lineage"
	"memoryguard/sor"
	"memoryguard/vault"
)

// Service is every part of the guard, ready for a transport to call.
type Service struct {
	Config    config.Config
	Log       *slog.Logger
	Tracer    *tracing.Tracer
	Ledger    *ledger.Ledger
	Access    *access.Store
	Hindsight *hindsight.Client
	Mirror    *mirror.Mirror
	Records   *sor.Store
	Actions   *action.Gate
	Assessor  *assess.Assessor
	// Embeddings and LLM are nil when no such model is configured.
	Embeddings *embeddings.Client
	LLM        *llm.Client
	Lineage    *lineage.Lineage
	Audit      *audit.Chain
	Webhooks   *webhook.Sender
	Vault      *vault.Vault
	Triage     *triage.Desk
	Memories   *memory.Service
	Heals      *heal.Healer
	Calls      *toolcall.Service
	Gateway    *gateway.Gateway
	// Playground is nil until a server gives the guard one.
	Playground Playground

	chores  []chore
	checks  map[string]func(context.Context) error
	closers []func()
}

// chore is work that every replica repeats. One that must run alone takes a lease.
type chore struct {
	name  string
	pause time.Duration
	work  func(context.Context) error
}

// New opens the ledger and builds the parts. Only Postgres has to be up.
func New(ctx context.Context, settings config.Config, log *slog.Logger) (*Service, error) {
	if err := settings.RequireServices(); err != nil {
		return nil, err
	}
	books, err := ledger.Open(ctx, settings.Postgres.URL, settings.MasterKey, settings.Postgres.Connections)
	if err != nil {
		return nil, err
	}
	s := &Service{
		Config: settings, Log: log, Ledger: books, Access: &access.Store{Ledger: books},
		Hindsight: hindsight.New(settings.Hindsight.URL, settings.Hindsight.Key, settings.Hindsight.Timeout),
		closers:   []func(){books.Close},
	}
	s.Tracer = tracing.New(tracing.NewExporter(settings.Tracing.URL, settings.Tracing.Headers, log), settings.Tracing.Sample)
	s.closers = append(s.closers, s.Tracer.Close)
	s.Mirror = mirror.New(books, s.Hindsight, settings.Hindsight.Timeout)
	s.checks = map[string]func(context.Context) error{
		"postgres":  books.Writable,
		"hindsight": func(ctx context.Context) error { return s.Hindsight.Get(ctx, "/health", nil, nil) },
	}
	s.every(time.Hour, "ask Hindsight's release", s.releaseWatch())
	for _, step := range []func() error{
		func() error { return s.Access.EnsureAdmin(ctx, settings.Key) },
		s.wireGate, s.wireScan, s.wireAnalyst, s.wireMemory, s.wireFirewall, s.wireGateway, s.wireHeal,
	} {
		if err := step(); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// Close disconnects from the stores.
func (s *Service) Close() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

// Health probes each store, and gives its error or nil by name.
func (s *Service) Health(ctx context.Context) map[string]error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	var (
		probes sync.WaitGroup
		mutex  sync.Mutex
		health = map[string]error{}
	)
	for name, check := range s.checks {
		probes.Go(func() {
			err := check(ctx)
			mutex.Lock()
			defer mutex.Unlock()
			health[name] = err
		})
	}
	probes.Wait()
	return health
}

// every repeats work, with a pause between runs, for as long as the service runs.
func (s *Service) every(pause time.Duration, name string, work func(context.Context) error) {
	s.chores = append(s.chores, chore{name: name, pause: pause, work: work})
}

// Work runs the chores until ctx ends. Each finds its work in the ledger, so all resume after an interruption.
func (s *Service) Work(ctx context.Context) {
	ctx = hindsight.Patiently(ctx)
	var running sync.WaitGroup
	for _, chore := range s.chores {
		running.Go(func() { s.repeat(ctx, chore) })
	}
	running.Wait()
}

func (s *Service) repeat(ctx context.Context, chore chore) {
	for failures := 0; ; {
		pause := chore.pause
		if err := chore.work(ctx); err == nil {
			failures = 0
		} else if ctx.Err() == nil {
			s.Log.Warn("background work failed", "work", chore.name, "error", err)
			failures++
			pause = max(pause, time.Duration(min(failures, 20))*250*time.Millisecond)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
