package testenv

import (
	"encoding/json"
	"errors"
	"net"
	"net/url"
	"os"
	"path/filepath"

	"memoryguard/internal/stack"
)

// Services is the state file through which tests find the running services.
type Services struct {
	stack.URLs
	Scripted    string // the Hindsight that uses LLM
	ScriptedKey string
	LLM         string
	Python      string
}

// Dir returns the folder of the shared services' data and state file.
func Dir() (string, error) {
	cache, err := stack.CacheDir()
	return filepath.Join(cache, "test-services"), err
}

// Publish lets tests find the services.
func (s Services) Publish(dir string) error {
	state, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return stack.WritePrivate(filepath.Join(dir, "state.json"), state)
}

// Attach finds the running services.
func Attach() (Services, error) {
	notRunning := errors.New("the test services are not running")
	var s Services
	dir, err := Dir()
	if err != nil {
		return s, err
	}
	state, err := os.ReadFile(filepath.Join(dir, "state.json"))
	if err != nil || json.Unmarshal(state, &s) != nil {
		return s, notRunning
	}
	// A killed run leaves its state file behind.
	hindsight, err := url.Parse(s.Hindsight)
	if err != nil {
		return s, err
	}
	conn, err := net.Dial("tcp", hindsight.Host) //nolint:noctx // loopback answers at once
	if err != nil {
		return s, notRunning
	}
	return s, conn.Close()
}
