// Package doctor checks the guard's services and their settings. It changes
// nothing, apart from a scratch graph and a temporary table, which it deletes.
package doctor

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"memoryguard/internal/app/config"
	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
	"memoryguard/internal/stack"
	"memoryguard/lineage"
)

// The statuses of a finding.
const (
	OK      = "ok"
	Warning = "warning"
	Failed  = "failed"
)

// Finding is one thing that a check found.
type Finding struct {
	Part    string `json:"part"`
	Status  string `json:"status"`
	Message string `json:"message"`
}

// check says what is well, and lists what is risky.
type check func(context.Context, config.Config) (well string, warnings []string, err error)

// Examine checks each part that is configured. The guard is checked if its URL is set.
func Examine(ctx context.Context, settings config.Config, guard client.Client) (findings []Finding) {
	if err := settings.RequireServices(); err != nil {
		status := Failed
		// A client's machine has the guard's URL and nothing else.
		if guard.URL != "" && settings.Postgres.URL+settings.FalkorDB.URL+settings.Hindsight.URL == "" {
			status = Warning
		}
		findings = append(findings, Finding{"settings", status, "not every service can be checked: " + err.Error()})
	}
	if _, err := settings.Gate.ReadPolicy(); err != nil {
		findings = append(findings, Finding{"settings", Failed, err.Error()})
	}
	for _, variable := range config.UnknownVariables() {
		findings = append(findings, Finding{"settings", Warning, variable + " is set, but is no setting"})
	}
	for _, part := range []struct {
		name, url string
		check     check
	}{
		{"postgres", settings.Postgres.URL, postgres},
		{"falkordb", settings.FalkorDB.URL, falkorDB},
		{"hindsight", settings.Hindsight.URL, memoryServer},
		{"model", settings.LLM.URL, model},
		{"embeddings", settings.Embeddings.URL, embedder},
		{"sign-in", settings.OIDC.Issuer, signIn},
		{"guard", guard.URL, running(guard)},
	} {
		if part.url == "" {
			continue
		}
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		well, warnings, err := part.check(ctx, settings)
		if cancel(); err != nil {
			findings = append(findings, Finding{part.name, Failed, strings.Join(strings.Fields(err.Error()), " ")})
		} else if well != "" {
			findings = append(findings, Finding{part.name, OK, well})
		}
		for _, warning := range warnings {
			findings = append(findings, Finding{part.name, Warning, warning})
		}
	}
	return findings
}

func postgres(ctx context.Context, settings config.Config) (string, []string, error) {
	conn, err := ledger.Connect(ctx, settings.Postgres.URL, 1)
	if err != nil {
		return "", nil, err
	}
	defer conn.Close()
	if err := conn.HasRoom(ctx); err != nil {
		return "", nil, fmt.Errorf("it cannot store a megabyte: %w", err)
	}
	var version string
	if err := conn.QueryRow(ctx, `SHOW server_version`).Scan(&version); err != nil {
		return "", nil, err
	}
	if conn.Pooled {
		version += ", behind a pooler"
	}
	warnings, err := ledger.Column[string](ctx, conn, `SELECT warning FROM (VALUES
		(current_setting('fsync') = 'off', 'fsync is off: a power cut can corrupt the ledger'),
		(current_setting('synchronous_commit') = 'off', 'synchronous_commit is off: a crash can lose acknowledged writes'),
		(current_setting('autovacuum') = 'off', 'autovacuum is off: queries will slow as tables grow'),
		(current_setting('jit') = 'on', 'jit is on, which slows the guard, and a pooler keeps it from turning that off: run ALTER ROLE ' || quote_ident(current_user) || ' SET jit = off'),
		(current_setting('max_connections')::int < 2 * $1, 'max_connections leaves no room for a second replica: raise it, or lower postgres.connections'),
		(pg_size_bytes(current_setting('shared_buffers')) * 4 < pg_database_size(current_database()),
			'shared_buffers is under a quarter of the database: recalls will be slower')
		) AS w (risky, warning) WHERE risky`, settings.Postgres.Connections)
	if err != nil {
		return "", nil, err
	}
	stored, known, err := ledger.Inspect(ctx, conn, settings.MasterKey)
	state := fmt.Sprintf("the master key opens the ledger, at schema %d", stored)
	if stored == 0 {
		state = "there is no ledger yet, and the guard will make it"
	} else if stored < known {
		state += fmt.Sprintf(", which the guard will migrate to %d", known)
	}
	return "version " + version + "; " + state, warnings, err
}

func falkorDB(ctx context.Context, settings config.Config) (string, []string, error) {
	graph, err := lineage.New(&ledger.Ledger{}, settings.FalkorDB.URL, slog.New(slog.DiscardHandler))
	if err != nil {
		return "", nil, err
	}
	defer graph.Close()
	if !graph.HasGraph() {
		return "", []string{"there is none, so lineage is walked on the ledger"}, nil
	}
	warnings, err := graph.SelfCheck(ctx)
	return "every Cypher query of the guard gave its known answer", warnings, err
}

func memoryServer(ctx context.Context, settings config.Config) (_ string, warnings []string, _ error) {
	const banks = "/v1/default/banks"
	server := hindsight.New(settings.Hindsight.URL, settings.Hindsight.Key, time.Minute)
	about, err := server.About(ctx)
	if err != nil {
		return "", nil, err
	}
	if err := server.Get(ctx, banks, nil, nil); err != nil {
		return "", nil, fmt.Errorf("%w to a list of banks; check MEMORYGUARD_HINDSIGHT_KEY", err)
	}
	if settings.Hindsight.Key == "" || hindsight.New(settings.Hindsight.URL, "", time.Minute).Get(ctx, banks, nil, nil) == nil {
		warnings = append(warnings, "it takes requests without a key, so an agent that can reach it can go round the guard")
	}
	if release := stack.HindsightRelease(); about.Version != release {
		warnings = append(warnings, "the guard is tested with "+release+", and refuses routes that that release lacks")
	}
	for _, feature := range [][2]string{
		{"mcp", "its MCP server is a way round the guard: set HINDSIGHT_API_MCP_ENABLED=false"},
		{"audit_log", "its audit log keeps text that a heal cannot remove: set HINDSIGHT_API_AUDIT_LOG_ENABLED=false"},
		{"llm_trace", "its traces keep text that a heal cannot remove: set HINDSIGHT_API_LLM_TRACE_ENABLED=false"},
	} {
		if about.Features[feature[0]] == true {
			warnings = append(warnings, feature[1])
		}
	}
	if about.Features["store_document_text"] == false {
		warnings = append(warnings, "it does not store documents' text, which the guard reads back to adopt, reconcile and verify")
	}
	return "version " + about.Version + "; it takes the guard's key", warnings, nil
}

func running(guard client.Client) check {
	return func(ctx context.Context, _ config.Config) (_ string, warnings []string, _ error) {
		var health struct{ Status string }
		if err := guard.Call(ctx, http.MethodGet, client.Guard("ready"), nil, &health); err != nil {
			return "", nil, err
		}
		if health.Status == "degraded" {
			warnings = append(warnings, "it cannot use FalkorDB, and walks the ledger")
		}
		var key identity.Key
		if err := guard.Call(ctx, http.MethodGet, client.Guard("me"), nil, &key); err != nil {
			return "", warnings, fmt.Errorf("it does not take MEMORYGUARD_KEY: %w", err)
		}
		return fmt.Sprintf("it is ready, and takes the %s key %q", key.Role, key.Name), warnings, nil
	}
}
