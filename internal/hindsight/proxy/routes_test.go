package proxy_test

import (
	"regexp"
	"strings"
	"testing"

	"memoryguard/internal/hindsight/proxy"
	"memoryguard/internal/testkit/guardtest"
)

func TestTheTableHasExactlyHindsightsOperations(t *testing.T) {
	t.Parallel()
	guard := guardtest.Start(t)
	served := map[string]bool{}
	for pattern, methods := range guard.Direct.Must(200, "GET", "/openapi.json", nil).Get("paths").Map() {
		for method := range methods.Map() {
			served[strings.ToUpper(method)+" "+pattern] = true
		}
	}
	bank := guard.NewBank()
	agent, stranger := guard.NewKey("agent"), guard.NewKey("admin", object{"banks": []string{"another"}})
	for _, route := range proxy.Routes() {
		name := route.Method + " " + route.Pattern
		if !served[name] {
			t.Errorf("%s is in the table twice, or is not Hindsight's", name)
		}
		delete(served, name)

		target := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(strings.Replace(route.Pattern, "{bank_id}", bank, 1), "x")
		if matched, err := proxy.Match(route.Method, target); err != nil || matched.Pattern != route.Pattern {
			t.Errorf("%s is taken for %s (%v)", name, matched.Pattern, err)
		}
		if route.Public {
			guard.As("").Must(200, route.Method, target, nil)
			continue
		}
		guard.As("").Must(401, route.Method, target, nil)
		if strings.Contains(target, bank) {
			stranger.Must(403, route.Method, target, nil)
		}
		if route.Class == proxy.AdminOnly || route.Class == proxy.Refused {
			if got := agent.Must(403, route.Method, target, nil).Get("detail").Str; route.Reason == "" || !strings.Contains(got, route.Reason) {
				t.Errorf("%s is refused without its reason: %q", name, got)
			}
		}
		if route.Class == proxy.Refused {
			guard.Must(403, route.Method, target, nil)
		}
	}
	for name := range served {
		t.Errorf("Hindsight has %s, which the table does not classify", name)
	}
	for _, unknown := range []string{"/docs", "/ext/anything", path(bank, "novelty"), path(bank, "stats") + "/", "/v1/other/banks"} {
		guard.Must(404, "GET", unknown, nil)
	}
}
