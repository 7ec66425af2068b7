// Package config is the service's settings: defaults, then one YAML file, then
// environment variables named after the file's keys.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"memoryguard/envelope"
	"memoryguard/internal/ledger"
)

// Config is passed down whole. The key gate.cooling_off is MEMORYGUARD_GATE_COOLING_OFF.
type Config struct {
	// Key becomes the first admin key.
	Key       string    `yaml:"key"`
	MasterKey string    `yaml:"master_key"`
	Postgres  Postgres  `yaml:"postgres"`
	FalkorDB  FalkorDB  `yaml:"falkordb"`
	Hindsight Hindsight `yaml:"hindsight"`

	Trust  envelope.Trust `yaml:"trust"`
	Limits Limits         `yaml:"limits"`
	TLS    TLS            `yaml:"tls"`
	// LogLevel is debug, info, warn or error. At info each request is logged.
	LogLevel string `yaml:"log_level"`
	// PublicURL is where people reach the guard, for the links in alerts.
	PublicURL string  `yaml:"public_url"`
	Tracing   Tracing `yaml:"tracing"`

	Scan    `yaml:",inline"`
	Gate    Gate `yaml:"gate"`
	Heal    Heal `yaml:"heal"`
	Analyst `yaml:",inline"`

	Gateway Gateway `yaml:"gateway"`
}

// Postgres is where the ledger lives.
type Postgres struct {
	URL         string `yaml:"url"`
	Connections int    `yaml:"connections"`
}

// FalkorDB is where lineage is projected. The URL "none" runs on the ledger's walk alone.
type FalkorDB struct {
	URL string `yaml:"url"`
}

// Hindsight is the memory server behind the guard.
type Hindsight struct {
	URL     string        `yaml:"url"`
	Key     string        `yaml:"key"`
	Timeout time.Duration `yaml:"timeout"`
	// ReconcileEvery is how often each bank is searched for changes made behind the guard's back.
	ReconcileEvery time.Duration `yaml:"reconcile_every"`
}

// TLS names the PEM files with which the service speaks HTTPS.
type TLS struct {
	Certificate string `yaml:"certificate"`
	Key         string `yaml:"key"`
}

// Limits bound what clients may send.
type Limits struct {
	BodyBytes   int64 `yaml:"body_bytes"`
	UploadBytes int64 `yaml:"upload_bytes"`
	BatchItems  int   `yaml:"batch_items"`
	// InFlightBytes is the memory that the requests under way on one replica may take together.
	InFlightBytes int64 `yaml:"in_flight_bytes"`
	// RequestsPerSecond is for each key on each replica. A burst may be twice as many.
	RequestsPerSecond int `yaml:"requests_per_second"`
}

// Default is the configuration before the file and the environment.
func Default() Config {
	return Config{
		Postgres:  Postgres{Connections: 20},
		Hindsight: Hindsight{Timeout: 5 * time.Minute, ReconcileEvery: 10 * time.Minute},
		Trust:     envelope.DefaultTrust(),
		Limits: Limits{
			BodyBytes: 16 << 20, UploadBytes: 100 << 20, BatchItems: 1000, InFlightBytes: 320 << 20, RequestsPerSecond: 5000,
		},
		LogLevel: "info",
		Tracing:  Tracing{Sample: 1},
		Scan:     defaultScan(),
		Gate:     defaultGate(),
		Heal:     defaultHeal(),
		Analyst:  defaultAnalyst(),
		Gateway:  Gateway{MaxBytes: 32 << 20},
	}
}

// Load reads the file at path, or else the one that MEMORYGUARD_CONFIG names, if
// any, and then the environment. It does not require the services' addresses.
func Load(path string) (Config, error) {
	config := Default()
	if path == "" {
		path = os.Getenv("MEMORYGUARD_CONFIG")
	}
	if path != "" {
		data, err := os.ReadFile(path) //nolint:gosec // The operator names the file.
		if err != nil {
			return config, fmt.Errorf("read the configuration: %w", err)
		}
		if err := decode(data, &config); err != nil {
			return config, fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := config.eachSetting(override); err != nil {
		return config, err
	}
	return config, config.validate()
}

var (
	goType = regexp.MustCompile(` in type \S+`)
	// remedies put what to write in place of the Go type that a value does not fit.
	remedies = strings.NewReplacer(
		"into time.Duration", "into a duration: write it in h, m or s, such as 72h",
		"into int64", "into a whole number: write it without a unit")
)

func decode(data []byte, target any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(target); err != nil && !errors.Is(err, io.EOF) {
		return errors.New(remedies.Replace(goType.ReplaceAllString(err.Error(), "")))
	}
	return nil
}

func (c Config) validate() error {
	problems := []error{
		c.Trust.Validate(), c.Scan.validate(), c.Gate.validate(), c.Heal.validate(), c.Analyst.validate(),
		c.Tracing.validate(), validatePublicURL(c.PublicURL), c.Gateway.validate(),
	}
	if c.Postgres.Connections < 4 || c.Postgres.Connections > 1000 {
		problems = append(problems, errors.New("postgres.connections must be from 4 to 1000"))
	}
	if c.Hindsight.Timeout <= 0 || c.Hindsight.ReconcileEvery <= 0 {
		problems = append(problems, errors.New("hindsight.timeout and hindsight.reconcile_every must be positive"))
	}
	if min(c.Limits.BodyBytes, c.Limits.UploadBytes, c.Limits.InFlightBytes) <= 0 || c.Limits.BatchItems <= 0 || c.Limits.RequestsPerSecond <= 0 {
		problems = append(problems, errors.New("every limit must be positive"))
	}
	if (c.TLS.Certificate == "") != (c.TLS.Key == "") {
		problems = append(problems, errors.New("tls.certificate and tls.key go together"))
	}
	if new(slog.Level).UnmarshalText([]byte(c.LogLevel)) != nil {
		problems = append(problems, errors.New("log_level must be debug, info, warn or error"))
	}
	return errors.Join(problems...)
}

// Logger writes JSON lines at the configured level.
func (c Config) Logger(w io.Writer) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(c.LogLevel)) // Load has checked it.
	return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level}))
}

// RequireServices names what the service needs and has not been given.
func (c Config) RequireServices() error {
	var missing []string
	for _, setting := range [][2]string{
		{"POSTGRES_URL", c.Postgres.URL}, {"FALKORDB_URL", c.FalkorDB.URL},
		{"HINDSIGHT_URL", c.Hindsight.URL}, {"MASTER_KEY", c.MasterKey},
	} {
		if setting[1] == "" {
			missing = append(missing, "MEMORYGUARD_"+setting[0])
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("set %s, or use `memoryguard up`, which runs the services for you", strings.Join(missing, ", "))
	}
	if len(c.MasterKey) < ledger.MinMasterKeyLength {
		return fmt.Errorf("MEMORYGUARD_MASTER_KEY needs %d characters or more; `openssl rand -hex 32` makes one", ledger.MinMasterKeyLength)
	}
	return nil
}
