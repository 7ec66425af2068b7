package api_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"memoryguard/internal/app/config"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
)

func TestATraceGoesOnFromTheClientToHindsight(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the services")
	}
	t.Parallel()
	const trace, unsampled, caller = "4bf92f3577b34da6a3ce929d0e0e4736", "0af7651916cd43dd8448eb211c80319c", "00f067aa0ba902b7"
	var (
		mutex            sync.Mutex
		exported, passed string
		spans            []gjson.Result
	)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/v1/traces" || r.Header.Get("X-Team") != "guard" || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("the collector got %s with %v", r.URL.Path, r.Header)
		}
		mutex.Lock()
		defer mutex.Unlock()
		exported += string(body)
		spans = append(spans, gjson.GetBytes(body, "resourceSpans.0.scopeSpans.0.spans").Array()...)
	}))
	t.Cleanup(collector.Close)

	// The guard has sent all its spans once it has stopped, at the end of the subtest.
	t.Run("requests", func(t *testing.T) {
		g := guardtest.Start(t, func(t testing.TB, settings *config.Config) {
			behind, _ := url.Parse(settings.Hindsight.URL)
			relay := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
				r.SetURL(behind)
				mutex.Lock()
				defer mutex.Unlock()
				passed += r.In.Header.Get("Traceparent") + " "
			}})
			t.Cleanup(relay.Close)
			settings.Hindsight.URL = relay.URL
			settings.Tracing = config.Tracing{URL: collector.URL, Headers: []string{"X-Team: guard"}, Sample: 0}
		})
		bank := g.NewBank()
		g.Retain(bank, "The zebra crossing is closed.")
		for _, parent := range []string{"00-" + trace + "-" + caller + "-01", "00-" + unsampled + "-" + caller + "-00", "nonsense"} {
			g.Must(200, "POST", hindsight.BankPath(bank, "memories", "recall"), object{"query": "zebra"}, "traceparent", parent)
		}
		guardtest.Eventually(t, "the spans arrive", func() bool {
			mutex.Lock()
			defer mutex.Unlock()
			return strings.Contains(exported, caller)
		})
	})

	mutex.Lock()
	defer mutex.Unlock()
	if len(spans) < 2 {
		t.Fatalf("want a call to Hindsight and the request: %s", exported)
	}
	request := spans[len(spans)-1]
	if request.Get("[traceId,parentSpanId,kind]").Raw != `["`+trace+`","`+caller+`",2]` || !strings.HasSuffix(request.Get("name").Str, "/recall") ||
		request.Get(`attributes.#(key=="http.response.status_code").value.intValue`).Str != "200" {
		t.Errorf("the request's span is %s", request.Raw)
	}
	for _, call := range spans[:len(spans)-1] {
		if call.Get("parentSpanId").Str != request.Get("spanId").Str || !strings.HasSuffix(call.Get("name").Str, " hindsight") ||
			!strings.Contains(passed, "00-"+trace+"-"+call.Get("spanId").Str+"-01") {
			t.Errorf("the call's span is %s, and Hindsight got %s", call.Raw, passed)
		}
	}
	if !strings.Contains(passed, unsampled) || strings.Contains(exported, unsampled) {
		t.Errorf("a trace that the client does not sample must pass unrecorded: %s", passed)
	}
	if strings.Contains(exported, "zebra") || strings.Contains(exported, "test-") {
		t.Errorf("a span holds a user's words: %s", exported)
	}
}
