package webhook_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"

	"memoryguard/internal/testkit/guardtest"
)

type delivery struct {
	path   string
	header http.Header
	body   []byte
}

func TestDelivery(t *testing.T) {
	var mutex sync.Mutex
	var deliveries []delivery
	statuses := []int{500, http.StatusTemporaryRedirect, 200, http.StatusGone}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mutex.Lock()
		defer mutex.Unlock()
		if deliveries = append(deliveries, delivery{r.URL.Path, r.Header, body}); len(deliveries) <= len(statuses) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(statuses[len(deliveries)-1])
		}
	}))
	defer receiver.Close()
	g := guardtest.Start(t)
	guardtest.StartOn(t, g.Config)

	for _, bad := range []string{"", "siem.example", "ftp://siem.example", "https://"} {
		g.Must(422, "POST", "/guard/v1/webhooks", guardtest.Object{"url": bad})
	}
	for _, typo := range []string{"incidents", "incident.hits", "incident."} {
		g.Must(422, "POST", "/guard/v1/webhooks", guardtest.Object{"url": receiver.URL, "types": []string{"purge.done", typo}})
	}
	g.NewKey("analyst").Must(403, "POST", "/guard/v1/webhooks", guardtest.Object{"url": receiver.URL})
	output, err := g.Run("", "webhooks", "create", receiver.URL+"/token", "--type", "key", "--json")
	if err != nil {
		t.Fatal(err)
	}
	id, secret := gjson.Get(output, "id").Str, gjson.Get(output, "secret").Str
	var keys []string
	for range 3 {
		g.Must(200, "PUT", "/guard/v1/banks/b/settings", guardtest.Object{"mode": "observe"})
		keys = append(keys, g.NewKey("agent").Must(200, "GET", "/guard/v1/me", nil).Get("id").Str)
	}
	hook := func() gjson.Result { return g.Must(200, "GET", "/guard/v1/webhooks", nil).Get("items.0") }
	guardtest.Eventually(t, "410 stops the webhook", func() bool { return hook().Get("state").Str == "stopped" })
	if shown := hook().Raw; strings.Contains(shown, secret) || !strings.Contains(shown, "410") {
		t.Errorf("the stopped webhook: %s", shown)
	}
	if _, err := g.Run("", "webhooks", "resume", id); err != nil {
		t.Fatal(err)
	}
	newest := g.Must(200, "GET", "/guard/v1/audit", nil)
	guardtest.Eventually(t, "the rest is delivered", func() bool { return hook().Get("position").Int() >= newest.Get("items.0.seq").Int() })
	if strings.Contains(string(newest.Body), "/token") {
		t.Error("the audit chain holds the URL")
	}

	verifier, err := standard.NewWebhook(secret)
	if err != nil {
		t.Fatal(err)
	}
	mutex.Lock()
	defer mutex.Unlock()
	var subjects, ids []string
	for _, d := range deliveries {
		if err := verifier.Verify(d.body, d.header); err != nil || d.path != "/token" {
			t.Errorf("a delivery to %s: %v", d.path, err)
		}
		subjects, ids = append(subjects, gjson.GetBytes(d.body, "data.subject").Str), append(ids, d.header.Get("webhook-id"))
	}
	if want := []string{keys[0], keys[0], keys[0], keys[1], keys[1], keys[2]}; !slices.Equal(subjects, want) || len(slices.Compact(ids)) != 3 {
		t.Errorf("delivered %v as %v, want %v with one id each", subjects, ids, want)
	}
	g.Must(200, "DELETE", "/guard/v1/webhooks/"+id, nil)
	g.Must(404, "DELETE", "/guard/v1/webhooks/"+id, nil)
}
