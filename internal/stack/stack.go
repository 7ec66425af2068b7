// Package stack installs the real Postgres, FalkorDB and Hindsight and runs them as child processes on loopback.
package stack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// URLs says where the three services are.
type URLs struct {
	Postgres     string
	FalkorDB     string // empty where the module cannot run
	Hindsight    string
	HindsightKey string
}

// LLM is an OpenAI-compatible model for Hindsight. The zero value means none.
type LLM struct{ URL, Model, Key string }

// Config says what to run.
type Config struct {
	Data         string    // keeps the services' data, passwords and logs
	External     URLs      // a service whose URL is set here is not started
	LLM          LLM       // for Hindsight
	HindsightEnv []string  // more NAME=value settings for Hindsight
	Progress     io.Writer // takes messages for a person; may be nil
	// Claimed, if set, is called once the data folder is this run's alone, before anything slow.
	Claimed func() error
}

// Stack is a set of running services. Its methods are not for concurrent use.
type Stack struct {
	URLs
	config    Config
	installed installation
	cluster   string // URL of the embedded Postgres, without a database
	owner     *os.File
	children  *os.File // a lock that every child inherits, and so is free only when all are gone
	processes []*process
	failed    chan error
}

// Start installs what is missing, starts the services and returns when they answer. The context bounds only the start.
func Start(ctx context.Context, config Config) (*Stack, error) {
	if config.Progress == nil {
		config.Progress = io.Discard
	}
	s := &Stack{URLs: config.External, config: config, failed: make(chan error, 1)}
	if err := s.start(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Stack) start(ctx context.Context) error {
	if err := s.claimData(ctx); err != nil {
		return err
	}
	if s.config.Claimed != nil {
		if err := s.config.Claimed(); err != nil {
			return err
		}
	}
	ledger := s.Postgres == "" || s.own("postgres", s.Postgres)
	hindsight := s.Hindsight == "" || s.own("hindsight", s.HindsightKey)
	falkorDB := s.FalkorDB == "" || s.own("falkordb", s.FalkorDB)
	postgres := ledger || hindsight // Hindsight's data stays out of a database that was given for the ledger
	if platform := runtime.GOOS + "/" + runtime.GOARCH; falkorDB && falkorDBWheels[platform] == "" {
		s.withoutFalkorDB("it has no package for " + platform)
		falkorDB = false
	}
	if !postgres && !falkorDB {
		return nil
	}
	cache, err := CacheDir()
	if err != nil {
		return err
	}
	if postgres {
		if err := checkEnterable(cache); err != nil {
			return err
		}
	}
	if s.installed, err = install(ctx, cache, hindsight, falkorDB, s.config.Progress); err != nil {
		return err
	}
	fmt.Fprintln(s.config.Progress, "Starting the embedded services")
	if postgres {
		if err := s.startPostgres(ctx); err != nil {
			return err
		}
	}
	if ledger {
		if s.Postgres, err = s.database(ctx, "memoryguard"); err != nil {
			return err
		}
	}
	if falkorDB {
		if err := s.startFalkorDB(ctx); err != nil {
			return err
		}
	}
	if hindsight {
		s.Hindsight, s.HindsightKey, err = s.StartHindsight(ctx, "hindsight", s.config.LLM)
	}
	return err
}

// claimData refuses a folder that is in use, and waits for the children of a run that was killed.
func (s *Stack) claimData(ctx context.Context) (err error) {
	if s.config.Data, err = filepath.Abs(s.config.Data); err != nil {
		return err
	}
	if err := os.MkdirAll(s.path("logs"), 0o700); err != nil {
		return fmt.Errorf("cannot use the data folder: %w", err)
	}
	if s.owner, err = tryLock(s.path("owner.lock")); errors.Is(err, errLocked) {
		return fmt.Errorf("the data folder %s is in use by another memoryguard", s.config.Data)
	} else if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	s.children, err = awaitLock(ctx, s.path("children.lock"), func() {
		fmt.Fprintln(s.config.Progress, "Waiting for the services of the last run to stop")
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("services of an earlier run still hold %s: stop them", s.path("children.lock"))
	}
	return err
}

func (s *Stack) path(parts ...string) string {
	return filepath.Join(append([]string{s.config.Data}, parts...)...)
}

// serve starts a service and waits until it is ready.
func (s *Stack) serve(ctx context.Context, c command, ready func(context.Context) error) error {
	c.files = append([]*os.File{s.children}, c.files...)
	p, err := c.start()
	if err != nil {
		return err
	}
	if err := p.await(ctx, ready); err != nil {
		p.stop()
		return err
	}
	s.processes = append(s.processes, p)
	go func() {
		<-p.exited
		select {
		case s.failed <- p.failure("stopped"):
		default:
		}
	}()
	return nil
}

// Failed delivers an error when a service stops.
func (s *Stack) Failed() <-chan error { return s.failed }

// Python returns the embedded Hindsight's interpreter, which also has the official client.
func (s *Stack) Python() string { return s.installed.python() }

// Programs returns the folder of Postgres' programs, such as pg_dump.
func (s *Stack) Programs() string { return s.installed.program("") }

// Kill is Close by kill -9, as a crash would end the services.
func (s *Stack) Kill() {
	for _, p := range s.processes {
		select {
		case <-p.exited:
		default:
			_ = syscall.Kill(-p.pid, syscall.SIGKILL)
		}
	}
	s.Close()
}

// Close stops the services, last started first, and frees the data folder.
func (s *Stack) Close() {
	for _, p := range slices.Backward(s.processes) {
		p.stop()
	}
	_, _ = s.children.Close(), s.owner.Close()
}
