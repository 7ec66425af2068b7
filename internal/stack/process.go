package stack

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// tether runs a program beside a watcher that blocks on a pipe from this process. The kernel closes the pipe however
// this process ends, kill -9 included; the watcher then signals the program, gives it ten seconds, and kills its group.
const tether = `
signal=$1; shift
umask 022
exec 9<&0 </dev/null
(
	read -r _ <&9
	kill -s "$signal" $$
	n=0
	while [ $n -lt 200 ] && kill -0 $$; do sleep 0.05; n=$((n + 1)); done
	kill -s KILL 0
) >/dev/null 2>&1 &
exec "$@" 9<&-
`

// command describes a child process.
type command struct {
	name   string // what messages call it
	args   []string
	env    []string // added to the inherited environment
	dir    string
	log    string              // takes its output
	signal string              // asks it to stop; TERM if empty
	user   *syscall.Credential // nil keeps ours
	files  []*os.File          // inherited as descriptors 3 and up
}

// process is a running command.
type process struct {
	command
	pid      int // also its group's id
	lifeline io.Closer
	exited   chan struct{}
	err      error // set before exited closes
}

func (c command) start() (*process, error) {
	log, err := os.OpenFile(c.log, os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if c.signal == "" {
		c.signal = "TERM"
	}
	cmd := exec.Command("/bin/sh", append([]string{"-c", tether, "memoryguard", c.signal}, c.args...)...) //nolint:noctx,gosec // the lifeline stops it; the arguments are never parsed as shell
	cmd.Env = append(inherited(os.Environ()), c.env...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = c.dir, log, log, c.files
	// A group of its own keeps Ctrl-C from reaching the services before the guard has shut down.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: c.user}
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start %s: %w", c.name, err)
	}
	p := &process{command: c, pid: cmd.Process.Pid, lifeline: lifeline, exited: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// run runs the command to its end.
func (c command) run(ctx context.Context) error {
	p, err := c.start()
	if err != nil {
		return err
	}
	defer p.stop()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-p.exited:
		if p.err != nil {
			return p.failure("failed")
		}
		return nil
	}
}

func (p *process) stop() {
	_ = p.lifeline.Close() // already closed if it has exited
	<-p.exited
}

// startTimeout is long because a first start compiles Hindsight, and a start after a crash replays a log.
const startTimeout = 10 * time.Minute

// await returns once ready succeeds, or with the reason why it never will.
func (p *process) await(ctx context.Context, ready func(context.Context) error) error {
	deadline := time.After(startTimeout)
	for {
		attempt, cancel := context.WithTimeout(ctx, 5*time.Second)
		err := ready(attempt)
		cancel()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.exited:
			return p.failure("did not start")
		case <-deadline:
			return fmt.Errorf("%s was not ready after %s: %w (log: %s)", p.name, startTimeout, err, p.log)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// failure explains in one line why the process has exited.
func (p *process) failure(what string) error {
	log, _ := os.ReadFile(p.log) // without a log, the exit status is the reason
	reason := lastComplaint(string(log))
	if reason == "" || (p.err != nil && strings.HasPrefix(p.err.Error(), "signal:")) {
		reason = fmt.Sprint(p.err)
	}
	return fmt.Errorf("%s %s: %s (log: %s)", p.name, what, reason, p.log)
}

// lastComplaint picks the last line of a log that reports an error, or else its last line.
func lastComplaint(log string) string {
	log, _, _ = strings.Cut(log, "\nException ignored in") // Python's noise on the way out
	lines := strings.Split(strings.TrimSpace(log), "\n")
	chosen := lines[len(lines)-1]
	for _, line := range slices.Backward(lines) {
		if lower := strings.ToLower(line); strings.Contains(lower, "error") || strings.Contains(lower, "fatal") || strings.Contains(lower, "failed") {
			chosen = line
			break
		}
	}
	return fmt.Sprintf("%.300s", strings.TrimSpace(chosen))
}

// inherited keeps the user's proxy, certificate, index and model-hub settings. It drops the guard's own secrets, and
// settings meant for another Postgres, Python or Hindsight.
func inherited(environ []string) []string {
	dropped := []string{"MEMORYGUARD_", "HINDSIGHT_", "PG", "PYTHON", "OTEL_", "VIRTUAL_ENV=", "PIP_USER=", "PIP_REQUIRE_VIRTUALENV="}
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		return slices.ContainsFunc(dropped, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}
