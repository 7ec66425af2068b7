package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

func TestSessions(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	execute := func(t *testing.T, sql string) {
		t.Helper()
		if _, err := g.Service.Ledger.DB.Exec(t.Context(), sql); err != nil {
			t.Fatal(err)
		}
	}

	t.Run("the cookie is out of reach of scripts and other sites", func(t *testing.T) {
		form := url.Values{"key": {g.Key}}
		plain := visitor{t: t, url: g.URL}.send("POST", "/console/sign-in", form).Cookies()[0]
		if !plain.HttpOnly || plain.SameSite != http.SameSiteLaxMode || plain.Path != "/console" || strings.Contains(plain.Value, g.Key) {
			t.Errorf("over HTTP: %s", plain)
		}
		secure := visitor{t: t, url: g.URL}.send("POST", "/console/sign-in", form, "X-Forwarded-Proto", "https").Cookies()[0]
		if !secure.HttpOnly || !secure.Secure || !strings.HasPrefix(secure.Name, "__Host-") || secure.Path != "/" || secure.Domain != "" {
			t.Errorf("over HTTPS: %s", secure)
		}
		var stored int
		err := g.Service.Ledger.DB.QueryRow(t.Context(), `SELECT count(*) FROM console_sessions WHERE position($1::bytea IN digest) > 0`, []byte(plain.Value)).Scan(&stored)
		if err != nil || stored != 0 {
			t.Errorf("the ledger holds the cookie itself: %d, %v", stored, err)
		}
		if got := signIn(t, g.User).get("/guard/v1/me").StatusCode; got != 401 {
			t.Errorf("the cookie got %d from the API", got)
		}
	})

	t.Run("every reply has the policy", func(t *testing.T) {
		v := signIn(t, g.User)
		for _, path := range []string{"/console", "/console/sign-in", "/console/nothing", "/console/assets/console.js", "/console/records"} {
			header := v.get(path).Header
			policy := header.Get("Content-Security-Policy")
			for _, directive := range []string{"default-src 'none'", "script-src 'self';", "style-src 'self';", "frame-ancestors 'none'", "form-action 'self'", "base-uri 'none'"} {
				if !strings.Contains(policy, directive) || strings.Contains(policy, "unsafe") {
					t.Errorf("%s lacks %s: %s", path, directive, policy)
				}
			}
			if header.Get("X-Content-Type-Options") != "nosniff" || (header.Get("Cache-Control") == "no-store") == strings.Contains(path, "assets") {
				t.Errorf("%s: %v", path, header)
			}
		}
	})

	t.Run("a form from elsewhere does nothing", func(t *testing.T) {
		v, other := signIn(t, g.User), signIn(t, g.User)
		const seal = "/console/record-sets/vendors/seal"
		own := url.Values{"token": {v.token}}
		for name, reply := range map[string]page{
			"no token":                v.send("POST", seal, nil),
			"a token in the URL":      v.send("POST", seal+"?token="+v.token, nil),
			"another session's token": v.send("POST", seal, url.Values{"token": {other.token}}),
			"another site":            v.send("POST", seal, own, "Sec-Fetch-Site", "cross-site"),
			"a sibling site":          v.send("POST", seal, own, "Sec-Fetch-Site", "same-site"),
			"another origin":          v.send("POST", seal, own, "Origin", "https://elsewhere.example"),
			"a sign-in from there":    v.send("POST", "/console/sign-in", url.Values{"key": {g.Key}}, "Sec-Fetch-Site", "cross-site"),
		} {
			if reply.StatusCode != http.StatusForbidden {
				t.Errorf("%s: got %d", name, reply.StatusCode)
			}
		}
		sealed := func() bool {
			return g.Must(200, "GET", "/guard/v1/record-sets", nil).Get(`items.#(name=="vendors").sealed`).Bool()
		}
		if v.get(seal); sealed() {
			t.Fatal("a forged form or a link sealed the set")
		}
		if v.send("POST", seal, own, "Sec-Fetch-Site", "same-origin"); !sealed() {
			t.Error("the session's own form did not seal the set")
		}
	})

	t.Run("sign-in leads only to the console", func(t *testing.T) {
		for next, want := range map[string]string{
			"/console/vault?q=a": "/console/vault?q=a", "https://elsewhere.example": "/console", "//elsewhere.example": "/console",
			"/console/..//elsewhere.example": "/console", `/console/../\elsewhere.example`: "/console", "/guard/v1/me": "/console",
		} {
			if got := (visitor{t: t, url: g.URL}).post("/console/sign-in", "key", " "+g.Key+"\n", "next", next).Header.Get("Location"); got != want {
				t.Errorf("%s leads to %s", next, got)
			}
		}
	})

	t.Run("a session works on another replica, and ends on all", func(t *testing.T) {
		replica := guardtest.StartOn(t, g.Config)
		for name, end := range map[string]func(v visitor, key string){
			"sign-out":    func(v visitor, _ string) { v.post("/console/sign-out") },
			"new sign-in": func(v visitor, _ string) { v.post("/console/sign-in", "key", g.Key) },
			"revocation":  func(_ visitor, key string) { g.Must(200, "DELETE", "/guard/v1/keys/"+key, nil) },
			"expiry":      func(visitor, string) { execute(t, `UPDATE api_keys SET expires_at = now() WHERE role = 'analyst'`) },
			"idleness":    func(visitor, string) { execute(t, `UPDATE console_sessions SET seen_at = now() - interval '31 min'`) },
			"age": func(visitor, string) {
				execute(t, `UPDATE console_sessions SET created_at = now() - interval '13 hours'`)
			},
		} {
			analyst := g.NewKey("analyst")
			here := signIn(t, analyst)
			there := here
			there.url = replica.URL
			if got := there.post("/console/audit/verify").StatusCode; got != 200 {
				t.Errorf("before %s, the replica answers %d", name, got)
			}
			end(here, analyst.Must(200, "GET", "/guard/v1/me", nil).Get("id").Str)
			if !here.get("/console").wantsSignIn() || !there.get("/console").wantsSignIn() || !there.post("/console/audit/verify").wantsSignIn() {
				t.Errorf("the session outlives %s", name)
			}
		}
		guardtest.Eventually(t, "signing in and out are audited", func() bool {
			return first(g, "audit?type=console.signed_in", "actor") != "" && first(g, "audit?type=console.signed_out", "actor") != ""
		})
	})
}
