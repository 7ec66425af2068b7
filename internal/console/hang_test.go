package console_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"memoryguard/internal/app/config"
	"memoryguard/internal/testkit/guardtest"
)

func TestHealingWhileHindsightHangs(t *testing.T) {
	t.Parallel()
	var hanging atomic.Bool
	resumed := make(chan struct{})
	g := guardtest.Start(t, func(t testing.TB, settings *config.Config) {
		t.Helper()
		real, _ := url.Parse(settings.Hindsight.URL)
		proxy := httputil.NewSingleHostReverseProxy(real)
		slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if hanging.Load() {
				select {
				case <-resumed:
				case <-t.Context().Done():
				}
			}
			proxy.ServeHTTP(w, r)
		}))
		t.Cleanup(slow.Close)
		settings.Hindsight.URL = slow.URL
	})
	d := newDesk(t, g, g.NewFraud())
	hanging.Store(true)
	d.says("the preview", d.reads(d.page("lineage", d.Email, "heal")), "Hindsight did not answer in time", `id="next">Heal now`)
	page := d.console.post(d.page("heals"), "from", "/console", "root", d.Email, "reason", "forged").Header.Get("Location")
	d.is("the mail", d.status(d.Email), "vaulted")
	guardtest.Eventually(t, "the page says what waits", func() bool { return strings.Contains(d.reads(page), "Hindsight is not answering") })
	close(resumed)
	guardtest.Eventually(t, "the heal is done", func() bool { return strings.Contains(d.reads(page), "The heal is done") })
	d.says("the page afterwards", d.reads(page), "!not answering")
}
