package api_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

func TestKeysOpenOnlyWhatTheyWereGiven(t *testing.T) {
	t.Parallel()
	guard := guardtest.Start(t)
	analyst := guard.NewKey("analyst", object{"banks": []string{"pay-*"}})
	expired := guard.NewKey("admin", object{"expires_at": time.Now().Add(-time.Minute)})

	guard.Must(200, "PUT", "/guard/v1/banks/pay-eu/settings", object{})
	analyst.Must(200, "GET", "/guard/v1/banks/pay-eu/settings", nil)
	for _, refusal := range []struct {
		user         guardtest.User
		method, path string
		status       int
		code         string
	}{
		{guard.As(""), "GET", "/guard/v1/me", 401, "unauthenticated"},
		{guard.As("mg_wrong"), "GET", "/guard/v1/me", 401, "unauthenticated"},
		{expired, "GET", "/guard/v1/me", 401, "unauthenticated"},
		{analyst, "GET", "/guard/v1/banks/helpdesk/settings", 403, "bank_not_permitted"},
		{analyst, "GET", "/guard/v1/banks/pay-eu%2F..%2Fhelpdesk/settings", 422, "invalid"},
		{analyst, "GET", "/guard/v1/keys", 403, "role_not_permitted"},
		{guard.NewKey("admin", object{"banks": []string{"pay-eu"}}), "GET", "/guard/v1/keys", 403, "bank_not_permitted"},
		{guard.User, "GET", "/guard/v1/nothing", 404, "not_found"},
		{guard.User, "PUT", "/guard/v1/keys", 405, "method_not_allowed"},
	} {
		if got := refusal.user.Must(refusal.status, refusal.method, refusal.path, nil).Get("code").Str; got != refusal.code {
			t.Errorf("%s %s: got code %q, want %q", refusal.method, refusal.path, got, refusal.code)
		}
	}

	guard.Must(200, "DELETE", "/guard/v1/keys/"+analyst.Must(200, "GET", "/guard/v1/me", nil).Get("id").Str, nil)
	for want, user := range map[string]guardtest.User{"was revoked": analyst, "expired": expired, "send a valid key": guard.As("mg_wrong")} {
		if reply := user.Must(401, "GET", "/guard/v1/me", nil); reply.Get("code").Str != "unauthenticated" || !strings.Contains(reply.Get("detail").Str, want) {
			t.Errorf("want %q: %s", want, reply.Body)
		}
	}
	if list := guard.Must(200, "GET", "/guard/v1/keys?limit=3", nil); list.Get("items.#").Int() != 3 ||
		guard.Must(200, "GET", "/guard/v1/keys?cursor="+list.Get("next_cursor").Str, nil).Get("items.#").Int() != 1 {
		t.Errorf("four keys should page as three and one: %s", list.Body)
	}
}

func TestBadBodiesNameTheirFault(t *testing.T) {
	t.Parallel()
	guard := guardtest.Start(t)
	for body, want := range map[string]string{
		`{"name":"a","role":"root"}`:                      "role",
		`{"name":"a","role":"agent","Role":"admin"}`:      `"Role" is unsupported`,
		`{"name":"a","role":"agent","role":"admin"}`:      "appears twice",
		`{"name":"a\u0000","role":"agent"}`:               "NUL",
		`{"name":"a"`:                                     "not valid JSON",
		strings.Repeat("[", 65) + strings.Repeat("]", 65): "deeper than 64",
	} {
		if got := guard.Must(422, "POST", "/guard/v1/keys", []byte(body)).Get("detail").Str; !strings.Contains(got, want) {
			t.Errorf("%.40s: got %q, want it to say %q", body, got, want)
		}
	}
	guard.Must(413, "POST", "/guard/v1/keys", make([]byte, guard.Config.Limits.BodyBytes+1), "Expect", "100-continue")
}

func TestServeAnswersTheCommandsAndStopsCleanly(t *testing.T) {
	t.Parallel()
	guard := guardtest.StartProcess(t, guardtest.Configure(t))
	guard.As("").Must(200, "GET", "/guard/v1/health", nil)
	if ready := guard.As("").Must(200, "GET", "/guard/v1/ready", nil); ready.Get("status").Str != "ok" {
		t.Errorf("readiness: %s", ready.Body)
	}
	secret, err := guard.Run("", "keys", "create", "mail", "--class", "email", "--bank", "pay", "--expires-in", "30d")
	if err != nil {
		t.Fatal(err)
	}
	if me := guard.As(strings.TrimSpace(secret)).Must(200, "GET", "/guard/v1/me", nil); me.Get("source_classes").Raw != `["email"]` {
		t.Errorf("the key that the command made: %s", me.Body)
	}
	if _, err := guard.Run("", "banks", "set", "50% ü", "--min-trust", "0.5"); err != nil {
		t.Fatal(err)
	}
	if banks := guard.Must(200, "GET", "/guard/v1/banks", nil); banks.Get("items.0.bank").Str != "50% ü" ||
		banks.Get("items.0.min_trust").Num != 0.5 || banks.Get("items.0.mode").Str != "enforce" {
		t.Errorf("banks: %s", banks.Body)
	}
	if code := guard.Stop(syscall.SIGTERM); code != 0 {
		t.Errorf("exit code after SIGTERM: %d", code)
	}
}
