package console_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"memoryguard"
	"memoryguard/internal/console"
	"memoryguard/internal/testkit/guardtest"
)

// Who is let in. These are written out, so that a change to the spec's x-role cannot change what is expected.
const (
	anyone = "nobody agent executor analyst approver admin outsider"
	// The outsider is an admin of another bank.
	anyKey        = "agent executor analyst approver admin outsider"
	anyAnalyst    = "analyst approver admin outsider"
	itsAgents     = "agent executor analyst approver admin"
	itsExecutors  = "executor admin"
	itsAnalysts   = "analyst approver admin"
	itsApprovers  = "approver admin"
	itsAdmins     = "admin"
	itsRequesters = "agent executor approver admin"
)

var apiPermissions = map[string][]string{
	anyone: {"GET /health", "GET /ready"},
	anyKey: {"GET /me"},
	anyAnalyst: {
		"GET /assignees", "GET /watches", "POST /watches", "DELETE /watches/{id}",
		"GET /held-calls", "GET /seen-tools", "GET /bank-patterns",
		"GET /overview", "GET /reviews", "GET /banks", "GET /incidents", "GET /memories", "GET /answers", "GET /heals", "GET /vault", "GET /purges", "GET /holds",
		"GET /audit", "GET /audit/export", "GET /calls", "GET /tools", "GET /actions", "POST /decision-replays", "GET /policy",
		"GET /record-sets", "GET /records/{set}", "GET /records/{set}/{id}", "GET /records/{set}/{id}/history",
		"GET /record-changes", "GET /record-changes/{id}", "GET /playground/scenarios", "POST /playground/runs",
		"GET /actions/export", "GET /records/{set}/{id}/reservations", "GET /record-imports", "GET /record-imports/{id}",
	},
	itsAgents: {
		"PUT /banks/{bank}/answers/{id}", "POST /banks/{bank}/actions", "GET /banks/{bank}/actions/{id}",
		"POST /banks/{bank}/calls", "POST /banks/{bank}/call-results", "POST /banks/{bank}/tools",
	},
	itsRequesters: {"POST /banks/{bank}/actions/{id}/cancel"},
	itsExecutors:  {"POST /banks/{bank}/actions/{id}/redeem"},
	itsAnalysts: {
		"GET /banks/{bank}/memories/{id}/sentences", "POST /banks/{bank}/memories/{id}/sentences",
		"GET /metrics", "GET /audit/verify", "GET /incidents/{id}", "PATCH /incidents",
		"GET /banks/{bank}/settings", "GET /banks/{bank}/firewall", "POST /banks/{bank}/adopt", "POST /banks/{bank}/scan",
		"GET /banks/{bank}/memories/{id}", "GET /banks/{bank}/answers/{id}", "GET /banks/{bank}/memories/{id}/text", "GET /banks/{bank}/memories/{id}/repeats",
		"GET /banks/{bank}/lineage/{node}/blast-radius", "GET /banks/{bank}/calls/{id}", "POST /banks/{bank}/tools/{id}/approve",
		"POST /banks/{bank}/tools/{id}/reject", "GET /banks/{bank}/held-calls/{id}",
		"POST /banks/{bank}/heals", "GET /banks/{bank}/heals/{id}", "GET /banks/{bank}/heals/{id}/nodes", "GET /banks/{bank}/heals/{id}/claims",
		"GET /banks/{bank}/heals/{id}/replay", "GET /banks/{bank}/heals/{id}/report", "POST /banks/{bank}/heals/{id}/undo",
		"POST /banks/{bank}/heals/{id}/retry", "POST /banks/{bank}/heals/{id}/approve-rebuild",
		"POST /banks/{bank}/heals/{id}/spared", "GET /banks/{bank}/actions/{id}/brief",
		"GET /banks/{bank}/reviews", "POST /banks/{bank}/reviews", "POST /banks/{bank}/holds",
		"POST /banks/{bank}/purges", "GET /banks/{bank}/purges/{id}", "POST /banks/{bank}/purges/{id}/approve", "POST /banks/{bank}/purges/{id}/reject",
	},
	itsApprovers: {
		"POST /banks/{bank}/held-calls/{id}/approve", "POST /banks/{bank}/held-calls/{id}/reject",
		"POST /banks/{bank}/actions/{id}/approve", "POST /banks/{bank}/actions/{id}/reject",
		"POST /record-changes/{id}/approve", "POST /record-changes/{id}/reject",
		"POST /record-imports/{id}/approve", "POST /record-imports/{id}/reject",
	},
	itsAdmins: {
		"POST /banks/{bank}/tool-settings", "DELETE /bank-patterns/{bank}",
		"POST /keys", "GET /keys", "DELETE /keys/{id}", "PUT /master-key",
		"POST /keys/{id}/rotate", "GET /people", "GET /people/{id}", "POST /people/{id}/disable", "POST /people/{id}/enable",
		"POST /people/{id}/merge", "POST /webhooks/{id}/test",
		"POST /webhooks", "GET /webhooks", "DELETE /webhooks/{id}", "POST /webhooks/{id}/resume",
		"PUT /banks/{bank}/settings", "PUT /banks/{bank}/firewall", "GET /banks/{bank}/replay-secret", "DELETE /banks/{bank}/holds/{id}",
		"POST /record-sets/{set}/seal", "POST /record-sets/{set}/imports", "PUT /records/{set}/{id}", "DELETE /records/{set}/{id}",
	},
}

var consolePermissions = map[string][]string{
	anyone: {"GET /assets/{name}", "GET /sign-in", "GET /sign-in/start", "GET /sign-in/callback"},
	anyAnalyst: {
		"GET /watches", "POST /watches", "POST /watches/{id}/end",
		"POST /sign-in", "POST /sign-out", "GET /", "GET /reviews", "GET /incidents", "GET /memories", "GET /answers", "GET /heals", "GET /approvals", "GET /actions", "GET /calls",
		"GET /seen-tools",
		"GET /records", "GET /records/{set}", "GET /records/{set}/{id}", "GET /record-changes/{id}", "GET /record-imports/{id}",
		"GET /vault", "GET /purges", "GET /holds", "GET /audit", "GET /playground", "POST /playground/runs",
	},
	itsAnalysts: {
		"GET /banks/{bank}/memories/{id}/sentences", "POST /banks/{bank}/memories/{id}/sentences",
		"POST /incidents", "GET /incidents/{id}", "GET /banks/{bank}/memories/{id}", "GET /banks/{bank}/answers/{id}", "POST /reviews", "POST /audit/verify",
		"GET /banks/{bank}/held-calls/{id}", "POST /banks/{bank}/tools/{id}/reject",
		"GET /banks/{bank}/lineage/{id}/blast-radius", "GET /banks/{bank}/lineage/{id}/heal",
		"POST /banks/{bank}/lineage/{id}/heal", "POST /banks/{bank}/heals/{id}/spared",
		"POST /banks/{bank}/heals", "GET /banks/{bank}/heals/{id}", "GET /banks/{bank}/heals/{id}/report",
		"POST /banks/{bank}/heals/{id}/undo", "POST /banks/{bank}/heals/{id}/retry", "POST /banks/{bank}/heals/{id}/approve-rebuild",
		"GET /banks/{bank}/actions/{id}", "GET /banks/{bank}/calls/{id}", "POST /banks/{bank}/tools/{id}/approve",
		"POST /purges", "GET /banks/{bank}/purges/{id}", "POST /banks/{bank}/purges/{id}/approve", "POST /banks/{bank}/purges/{id}/reject",
		"POST /banks/{bank}/holds",
	},
	itsApprovers: {
		"POST /banks/{bank}/held-calls/{id}/approve", "POST /banks/{bank}/held-calls/{id}/reject",
		"POST /banks/{bank}/actions/{id}/approve", "POST /banks/{bank}/actions/{id}/reject", "POST /banks/{bank}/actions/{id}/cancel",
		"POST /record-changes/{id}/approve", "POST /record-changes/{id}/reject",
		"POST /record-imports/{id}/approve", "POST /record-imports/{id}/reject",
	},
	itsAdmins: {
		"POST /banks/{bank}/tool-settings", "POST /record-sets/{set}/seal", "POST /record-sets/{set}/imports", "POST /banks/{bank}/holds/{id}/lift",
		"GET /people", "GET /people/{id}", "POST /people/{id}/disable", "POST /people/{id}/enable", "POST /people/{id}/merge",
		"GET /keys", "POST /keys", "POST /keys/{id}/rotate", "POST /keys/{id}/revoke",
		"GET /webhooks", "POST /webhooks", "POST /webhooks/{id}/test", "POST /webhooks/{id}/resume", "POST /webhooks/{id}/delete",
	},
}

// byRoute turns a table around, and fails unless it has exactly the routes that exist.
func byRoute(t *testing.T, table map[string][]string, routes []string) map[string][]string {
	t.Helper()
	permitted := map[string][]string{}
	for who, listed := range table {
		for _, route := range listed {
			if permitted[route] = strings.Fields(who); !slices.Contains(routes, route) {
				t.Errorf("the table has %s, which is no route", route)
			}
		}
	}
	for _, route := range routes {
		if permitted[route] == nil {
			t.Errorf("the table does not say who may call %s", route)
		}
	}
	return permitted
}

var idAfter = regexp.MustCompile(`([a-z-]+|\{set\})/\{(id|node|name)\}`)

// target fills a route in with things that exist.
func (f furnished) target(route string) (method, path string) {
	ids := map[string]string{
		"incidents": f.incident, "memories": f.memory, "lineage": f.source, "heals": f.heal, "purges": f.purge, "holds": f.hold,
		"actions": f.action, "calls": f.call, "tools": f.tool, "record-changes": f.change, "record-imports": f.invoices, "{set}": f.record, "assets": "console.css",
		"watches": "watch_1", "people": "person_2", "keys": "key_2", "webhooks": "hook_1", "answers": f.answer, "held-calls": f.heldCall,
	}
	method, path, _ = strings.Cut(route, " ")
	path = idAfter.ReplaceAllStringFunc(path, func(match string) string {
		collection, _, _ := strings.Cut(match, "/")
		return collection + "/" + ids[collection]
	})
	return method, strings.NewReplacer("{bank}", f.bank, "{set}", "vendors").Replace(path)
}

func TestPermissionsOfEveryRoute(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, gullible)
	f := furnish(t, g, "")
	users := map[string]guardtest.User{
		"nobody":   g.As(""),
		"agent":    g.NewKey("agent", object{"person": "payments agent", "banks": []string{f.bank}}),
		"executor": g.NewKey("agent", object{"banks": []string{f.bank}, "grants": []string{"redeem"}}),
		"analyst":  g.NewKey("analyst"),
		"approver": g.NewKey("analyst", object{"grants": []string{"approve"}}),
		"admin":    g.NewKey("admin"),
		"outsider": g.NewKey("admin", object{"banks": []string{f.bank + "-other"}}),
	}
	spec, err := openapi3.NewLoader().LoadFromData([]byte(memoryguard.OpenAPI))
	if err != nil {
		t.Fatal(err)
	}
	var operations []string
	for path, item := range spec.Paths.Map() {
		for method := range item.Operations() {
			operations = append(operations, method+" "+path)
		}
	}

	surfaces := []struct {
		name      string
		permitted map[string][]string
		try       func(who, method, path string) (status int, body string)
	}{
		{"API", byRoute(t, apiPermissions, operations), func(who, method, path string) (int, string) {
			var body any
			if method == "PATCH" {
				body = object{"ids": []string{f.incident}, "action": "close"}
			} else if path == "/decision-replays" {
				body = object{"policy": ""}
			}
			reply := users[who].Try(method, "/guard/v1"+path, body)
			return reply.Status, string(reply.Body)
		}},
		{"console", byRoute(t, consolePermissions, console.Routes()), consoleAs(t, users, f)},
	}
	tried := 0
	// Reads come first, while everything that they name is as it was furnished.
	for _, reads := range []bool{true, false} {
		for _, surface := range surfaces {
			for _, route := range slices.Sorted(maps.Keys(surface.permitted)) {
				method, path := f.target(route)
				if reads != (method == "GET") {
					continue
				}
				for _, who := range strings.Fields(anyone) {
					status, body := surface.try(who, method, path)
					tried++
					want := []int{403}
					switch {
					case strings.HasPrefix(route, "GET /sign-in/"):
						want = []int{404, 422} // this guard has no provider
					case slices.Contains(surface.permitted[route], who) && reads:
						want = []int{200, 303}
					case slices.Contains(surface.permitted[route], who):
						// It got past the door. The request is empty, or another user's has already settled the matter.
						want = []int{200, 201, 303, 404, 409, 422}
					case who == "nobody" || surface.name == "console" && route != "POST /sign-in" && (who == "agent" || who == "executor"):
						want = []int{401}
					case who == "outsider" && strings.Contains(route, "/incidents"):
						want = []int{404} // the path names no bank, and the reply does not either
					}
					if !slices.Contains(want, status) {
						t.Errorf("%s %s as %s: got %d, want %v: %.300s", surface.name, route, who, status, want, body)
					}
					if who == "outsider" && !strings.Contains(route, "{bank}") && status < 400 && strings.Contains(strings.ReplaceAll(body, f.bank+"-other", ""), f.bank) {
						t.Errorf("%s %s shows another bank: %.600s", surface.name, route, body)
					}
				}
			}
		}
	}
	t.Logf("%d routes of the API and %d of the console, %d requests", len(operations), len(console.Routes()), tried)
}

// consoleAs reports being sent to sign in as 401.
func consoleAs(t *testing.T, users map[string]guardtest.User, f furnished) func(who, method, path string) (int, string) {
	visitors := map[string]visitor{}
	for who, user := range users {
		visitors[who] = signIn(t, user)
	}
	return func(who, method, path string) (int, string) {
		v, path := visitors[who], strings.TrimSuffix("/console"+path, "/")
		if strings.HasPrefix(path, "/console/sign-") {
			v = signIn(t, users[who])
		}
		var reply page
		if method == "GET" {
			reply = v.get(path)
		} else {
			reply = v.post(path, "key", users[who].Key, "incident", f.incident, "action", "close", "memory", f.vaulted+" "+f.bank,
				"decision", "vault", "into", "person_1", "sentence", "1", "reason", "A test", "apply", "true", "content", "")
		}
		if reply.wantsSignIn() && !strings.Contains(reply.Header.Get("Location"), "signed-out") {
			return 401, ""
		}
		return reply.StatusCode, reply.text
	}
}
