// Command services runs the services that tests share. Given a command, it runs that with them and then stops them;
// without one it keeps them until interrupted. Services that are already running are used and left running.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"memoryguard/internal/stack"
	"memoryguard/internal/testkit/testenv"
	"memoryguard/internal/testkit/testenv/scripted"
)

var hindsightForTests = []string{
	"HINDSIGHT_API_WORKER_POLL_INTERVAL_MS=100",
	"HINDSIGHT_API_WORKER_TASK_RETRY_BACKOFF_SECONDS=1",
	"HINDSIGHT_API_WORKER_MAX_SLOTS=40", // a held LLM call keeps its slot
	"HINDSIGHT_API_DB_POOL_MAX_SIZE=60",
	"HINDSIGHT_API_LOG_LEVEL=warning",
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "test services:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, command []string) error {
	if _, err := testenv.Attach(); err == nil {
		fmt.Fprintln(os.Stderr, "The test services are already running")
		return execute(ctx, command)
	}
	dir, err := testenv.Dir()
	if err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if mine, err := lock.TryLock(); err != nil || !mine {
		return errors.Join(err, errors.New("another run is starting or stopping them: try again in a moment"))
	}
	defer lock.Close()
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	running, err := stack.Start(ctx, stack.Config{
		Data:         filepath.Join(dir, "data"),
		External:     stack.URLs{FalkorDB: os.Getenv("MEMORYGUARD_TEST_FALKORDB_URL")},
		HindsightEnv: hindsightForTests,
		Progress:     os.Stderr,
	})
	if err != nil {
		return err
	}
	llm := httptest.NewServer(new(scripted.LLM))
	defer llm.Close()
	defer running.Close()
	state := testenv.Services{URLs: running.URLs, LLM: llm.URL, Python: running.Python()}
	if state.Scripted, state.ScriptedKey, err = running.StartHindsight(ctx, "scripted", stack.LLM{URL: llm.URL + "/v1", Model: "scripted"}); err != nil {
		return err
	}
	if err := state.Publish(dir); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "The test services are ready; their logs are in", filepath.Join(dir, "data", "logs"))

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() { cancel(<-running.Failed()) }()
	if len(command) == 0 {
		<-ctx.Done()
	}
	err = execute(ctx, command)
	if cause := context.Cause(ctx); cause != nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return err
}

func execute(ctx context.Context, command []string) error {
	if len(command) == 0 {
		return nil
	}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...) //nolint:gosec // the developer's own command line
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
