package gateway_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"memoryguard/internal/stack"
	"memoryguard/internal/testkit/testenv"
)

const (
	requirements = "testdata/requirements.txt"
	llamaPin     = "llama.cpp ==9222 cpu*"
)

var installing sync.Mutex

// installed returns a folder in the cache that the commands have filled, once for each pin.
func installed(t *testing.T, name, pin string, commands func(folder string) [][]string) string {
	t.Helper()
	installing.Lock()
	defer installing.Unlock()
	cache, err := stack.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(cache, fmt.Sprintf("%s-%.4x", name, sha256.Sum256([]byte(pin))))
	if _, err := os.Stat(folder + ".done"); err == nil {
		return folder
	}
	for _, args := range commands(folder) {
		run(t, args...)
	}
	if err := os.WriteFile(folder+".done", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func run(t *testing.T, args ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", args, err, output)
	}
}

// agentsPython has the providers' SDKs and Hindsight's integrations.
func agentsPython(t *testing.T) string {
	t.Helper()
	pins, err := os.ReadFile(requirements)
	if err != nil {
		t.Fatal(err)
	}
	base := testenv.Python(t)
	return filepath.Join(installed(t, "agents", base+string(pins), func(folder string) [][]string {
		pip := filepath.Join(folder, "bin", "pip")
		return [][]string{{base, "-m", "venv", folder}, {pip, "install", "--quiet", "--no-deps", "--no-compile", "-r", requirements}}
	}), "bin", "python")
}

func llamaServer(t *testing.T) string {
	t.Helper()
	python, downloads := agentsPython(t), t.TempDir()
	return filepath.Join(installed(t, "llama", llamaPin, func(folder string) [][]string {
		return [][]string{{python, "../stack/conda.py", folder, downloads, llamaPin}}
	}), "bin", "llama-server")
}
