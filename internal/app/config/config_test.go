package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memoryguard/envelope"
)

func load(t *testing.T, file string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "memoryguard.yaml")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestTheEnvironmentOverridesTheFileAndTheFileTheDefaults(t *testing.T) {
	t.Setenv("MEMORYGUARD_HINDSIGHT_TIMEOUT", "7s")
	t.Setenv("MEMORYGUARD_TRUST_AGENT", "0.35")
	t.Setenv("MEMORYGUARD_LLM_KEY", "#not: yaml")
	got, err := load(t, "\ufeffhindsight: {url: 'http://memory.example', timeout: 1m}\r\ntrust: {email: 0.1}\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if got.Hindsight.Timeout != 7*time.Second || got.LLM.Key != "#not: yaml" || got.Trust[envelope.Agent] != 0.35 ||
		got.Trust[envelope.Email] != 0.1 || got.Trust[envelope.Web] != 0.2 || got.Limits != Default().Limits {
		t.Errorf("got %+v", got)
	}
}

func TestAMisspeltVariableIsListed(t *testing.T) {
	for _, name := range []string{"GATE_COOLING_OF", "GATE_COOLING_OFF", "TRUST_WEB", "URL"} {
		t.Setenv("MEMORYGUARD_"+name, "1")
	}
	if got := UnknownVariables(); len(got) != 1 || got[0] != "MEMORYGUARD_GATE_COOLING_OF" {
		t.Errorf("got %q", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		"limits: {body_byte: 5}":      "line 1: field body_byte not found",
		"trust: {mail: 0.3}":          `"mail" is not a source class`,
		"trust: {email: 3}":           "from 0 to 1",
		"hindsight: {timeout: 3d}":    "`3d` into a duration: write it in h, m or s",
		"limits: {body_bytes: 16MiB}": "without a unit",
		"tls: {certificate: a.pem}":   "go together",
		"log_level: loud":             "log_level",
		"postgres: {connections: -1}": "postgres.connections",
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want it to say %q", file, err, want)
		}
	}
	t.Setenv("MEMORYGUARD_LIMITS_BATCH_ITEMS", "many")
	if _, err := load(t, ""); err == nil || !strings.Contains(err.Error(), "MEMORYGUARD_LIMITS_BATCH_ITEMS") {
		t.Errorf("a bad variable: got %v", err)
	}
	if err := Default().RequireServices(); err == nil || !strings.Contains(err.Error(), "MEMORYGUARD_POSTGRES_URL, MEMORYGUARD_FALKORDB_URL") {
		t.Errorf("no services: got %v", err)
	}
}
