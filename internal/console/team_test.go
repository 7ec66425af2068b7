package console_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"memoryguard/internal/client"
	"memoryguard/internal/testkit/guardtest"
)

var shownSecret = regexp.MustCompile(`id="secret"[^>]*>([^<]+)<`)

func TestAnAdminManagesTheTeam(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	admin := signIn(t, g.User)
	// send returns the page that a form leads to.
	send := func(from, action string, fields ...string) string {
		t.Helper()
		reply := admin.post("/console"+action, append(fields, "from", "/console"+from)...)
		if reply.StatusCode != http.StatusSeeOther {
			return reply.text
		}
		shown := admin.get(reply.Header.Get("Location")).text
		if shownSecret.MatchString(admin.get(reply.Header.Get("Location")).text) {
			t.Errorf("%s shows its secret twice", action)
		}
		return shown
	}
	says := func(page, want string) {
		t.Helper()
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q: %s", want, page[max(strings.Index(page, "<main"), 0):])
		}
	}
	keyOn := func(page string) guardtest.User {
		t.Helper()
		if says(page, `id="secret"`); t.Failed() {
			t.FailNow()
		}
		return g.As(shownSecret.FindStringSubmatch(page)[1])
	}

	key := keyOn(send("/keys", "/keys", "name", "laptop", "role", "analyst", "person", "Ana Example",
		"banks", "pay-*\r\n\r\n help desk ", "grants", "approve", "days", "30"))
	me := key.Must(200, "GET", "/guard/v1/me", nil)
	if got := me.Get("[person,role,banks,grants]").Raw; got != `["Ana Example","analyst",["pay-*","help desk"],["approve"]]` || !me.Get("expires_at").Exists() {
		t.Errorf("the key is %s", me.Body)
	}
	id, person := me.Get("id").Str, "/people/"+me.Get("person_id").Str
	session := signIn(t, key)
	if says(admin.get("/console").text, `href="/console/people"`); strings.Contains(session.get("/console").text, `href="/console/people"`) {
		t.Error("an analyst is offered the team's pages")
	}

	second := keyOn(send(person, "/keys/"+id+"/rotate", "overlap", "3600"))
	if key.Must(200, "GET", "/guard/v1/me", nil); session.get("/console").wantsSignIn() {
		t.Error("the session has ended within the overlap")
	}
	later := signIn(t, second)
	third := keyOn(send("/keys", "/keys/"+id+"/rotate", "overlap", "0"))
	if second.Must(401, "GET", "/guard/v1/me", nil); !session.get("/console").wantsSignIn() || !later.get("/console").wantsSignIn() {
		t.Error("a session outlives the secret that started it")
	}
	if signIn(t, third).get("/console").wantsSignIn() {
		t.Error("the new secret does not sign in")
	}
	says(send("/keys", "/keys/key_1/rotate", "overlap", "0"), "choose an overlap")
	says(send("/keys", "/keys/"+id+"/revoke"), "The key is revoked")
	third.Must(401, "GET", "/guard/v1/me", nil)

	twin := g.NewKey("analyst", object{"person": "A. Example"})
	other := "/people/" + personOf(twin)
	says(send(other, other+"/merge", "into", "Ana"), "such as person_3")
	says(send(other, other+"/merge", "into", me.Get("person_id").Str), "They are one person now")
	says(send(person, person+"/disable"), "Their keys are revoked")
	twin.Must(401, "GET", "/guard/v1/me", nil)
	says(send(person, person+"/enable"), "Enabled")

	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/archived" {
			w.WriteHeader(http.StatusGone)
			_, _ = io.WriteString(w, "channel_is_archived")
		}
	}))
	defer receiver.Close()
	listed := send("/webhooks", "/webhooks", "url", receiver.URL+"/T0-token", "format", "slack", "min_severity", "high")
	if says(listed, "incident.opened"); strings.Contains(listed, "T0-token") || shownSecret.MatchString(listed) {
		t.Error("the page shows a channel's URL, or a secret that it has no use for")
	}
	says(send("/webhooks", "/webhooks/hook_1/test"), "accepted the test")
	send("/webhooks", "/webhooks", "url", receiver.URL+"/archived", "format", "slack")
	says(send("/webhooks", "/webhooks/hook_2/test"), "channel_is_archived")
	says(send("/webhooks", "/webhooks", "url", receiver.URL, "format", "standard", "types", "purge, hold.placed"), ">whsec_")
	says(send("/webhooks", "/webhooks", "url", receiver.URL, "format", "standard", "types", "purges"), "types begin with")
	says(send("/webhooks", "/webhooks/hook_1/delete"), "The webhook is deleted")
	if got := g.Must(200, "GET", client.Guard("webhooks"), nil).Get("items.#.id").Raw; got != `["hook_2","hook_3"]` {
		t.Errorf("the webhooks are %s", got)
	}
}
