package guardtest

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"memoryguard/internal/app/config"
)

// The binary has a fixed place in the checkout, so that go build can skip the link when nothing changed.
var build = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), "dist", "test")
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	if output, err := exec.Command("go", "build", "-o", folder, "memoryguard/cmd/...").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return filepath.Join(folder, "memoryguard"), nil
})

// Binary builds the memoryguard command and returns its path. Under -short it skips the test.
func Binary(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("builds the binary")
	}
	binary, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

var internalErrors = regexp.MustCompile(`"status":500,.*"error".*`)

// Process is a guard run by `memoryguard serve`.
type Process struct {
	*Guard
	command *exec.Cmd
	ended   chan struct{}
	mutex   sync.Mutex
	log     bytes.Buffer
}

// StartProcess runs `memoryguard serve` until the test ends. Another guard's configuration makes a replica.
func StartProcess(t testing.TB, settings config.Config) *Process {
	t.Helper()
	file := filepath.Join(t.TempDir(), "memoryguard.yaml")
	text, err := yaml.Marshal(settings)
	if err == nil {
		err = os.WriteFile(file, text, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	process := &Process{ended: make(chan struct{}), command: command(t, "serve", "--listen", "127.0.0.1:0", "--config", file)}
	stderr, err := process.command.StderrPipe()
	if err == nil {
		err = process.command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if process.Stop(os.Kill); t.Failed() {
			log := process.Log()
			tail := max(0, len(log)-16<<10)
			t.Logf("memoryguard serve failed with:\n%s\nand its log ends:\n%s", strings.Join(internalErrors.FindAllString(log[:tail], 20), "\n"), log[tail:])
		}
	})
	listening := make(chan string, 1)
	go func() {
		defer close(process.ended)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			process.mutex.Lock()
			process.log.WriteString(lines.Text() + "\n")
			process.mutex.Unlock()
			if gjson.Get(lines.Text(), "msg").Str == "listening" {
				listening <- gjson.Get(lines.Text(), "address").Str
			}
		}
		_ = process.command.Wait()
	}()
	select {
	case address := <-listening:
		process.Guard = newGuard(t, settings, address)
	case <-process.ended:
		t.Fatal("memoryguard serve ended before it listened")
	}
	return process
}

// Stop sends a signal, such as os.Kill, waits for the process to end and returns its exit code.
func (p *Process) Stop(signal os.Signal) int {
	_ = p.command.Process.Signal(signal)
	<-p.ended
	return p.command.ProcessState.ExitCode()
}

// Log is all that the process has logged.
func (p *Process) Log() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.log.String()
}

// Run runs a memoryguard command with this user's URL and key. The error has its standard error.
func (u User) Run(stdin string, args ...string) (stdout string, err error) {
	u.t.Helper()
	command := command(u.t, args...)
	command.Env = append(command.Env, "MEMORYGUARD_URL="+u.URL, "MEMORYGUARD_KEY="+u.Key)
	var stderr bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(stdin), &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, &stderr)
	}
	return string(output), err
}

// command runs the binary without the settings of the developer's own guard.
func command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(context.Background(), Binary(t), args...) //nolint:gosec // The test chooses the arguments.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "MEMORYGUARD_") })
	return command
}
