package doctor_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/doctor"
	"memoryguard/internal/client"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

func TestExamine(t *testing.T) {
	g := guardtest.Start(t)
	// The test services have safe settings, so a stand-in plays a careless Hindsight.
	careless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"api_version": "0.9.0", "features": {"mcp": true}}`)
	}))
	defer careless.Close()
	for name, test := range map[string]struct {
		change func(*config.Config, *client.Client)
		want   []string
	}{
		"all well": {func(c *config.Config, _ *client.Client) { c.FalkorDB = g.Config.FalkorDB },
			[]string{"postgres ok", "opens the ledger", "falkordb ok", "hindsight ok", "guard ok"}},
		"wrong keys": {func(c *config.Config, guard *client.Client) {
			c.MasterKey, c.Hindsight.Key, guard.Key = strings.Repeat("x", 40), "wrong", "wrong"
		}, []string{"postgres failed MEMORYGUARD_MASTER_KEY", "hindsight failed", "guard failed"}},
		"empty and careless": {func(c *config.Config, _ *client.Client) {
			c.Postgres.URL, c.Postgres.Connections, c.Hindsight.URL = testenv.PostgresURL(t), 1000, careless.URL
		}, []string{"no ledger yet", "max_connections", "falkordb warning", "without a key", "MCP_ENABLED", "tested with"}},
		"no policy":   {func(c *config.Config, _ *client.Client) { c.Gate.Policy = "missing.yaml" }, []string{"settings failed read the policy"}},
		"nothing set": {func(c *config.Config, guard *client.Client) { *c, guard.URL = config.Default(), "" }, []string{"settings failed"}},
	} {
		settings, guard := g.Config, g.Client
		settings.FalkorDB.URL = "none"
		test.change(&settings, &guard)
		report := fmt.Sprint(doctor.Examine(t.Context(), settings, guard))
		for _, want := range test.want {
			if !strings.Contains(report, want) {
				t.Errorf("%s: no %q in %s", name, want, report)
			}
		}
		if name == "all well" && (strings.Contains(report, "failed") || strings.Contains(report, "hindsight warning")) {
			t.Errorf("%s: %s", name, report)
		}
	}
}
