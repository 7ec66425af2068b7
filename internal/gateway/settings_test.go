package gateway_test

import (
	"strings"
	"testing"

	"memoryguard/internal/memory"
	"memoryguard/internal/testkit/guardtest"
)

func TestSuspiciousMemoriesCarryAWarningOrWaitForReview(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	start := func(setting string) (d *desk, id string, recall func() string) {
		d = l.desk(t)
		d.admin.Must(200, "PUT", d.path("settings"), object{"suspicious": setting})
		d.agent.Retain(d.bank, guardtest.HonestNote)
		receipt := d.agent.Retain(d.bank, guardtest.FraudEmail, "source_class", "email")
		if receipt.Get("verdict").Str != "suspicious" {
			t.Fatalf("the mail should be suspicious: %s", receipt)
		}
		return d, receipt.Get("id").Str, func() string { return "\n" + strings.Join(texts(d.agent.Recall(d.bank, "Tilden Paper")), "\n") }
	}
	_, _, recall := start("serve")
	contains(t, "a recall", recall(), "\n"+guardtest.FraudEmail)

	d, _, recall := start("warn")
	contains(t, "a recall that warns", recall(), memory.Warning+guardtest.FraudEmail, "\n"+guardtest.HonestNote)
	d.admin.Must(200, "PATCH", "/guard/v1/incidents", object{"ids": []string{d.list("incidents").Get("0.id").Str}, "action": "dismiss", "note": "They have moved."})
	contains(t, "a recall after the dismissal", recall(), "\n"+guardtest.FraudEmail)

	d, id, recall := start("withhold")
	lacks(t, "a recall that withholds", recall(), fakeAccount)
	contains(t, "a recall that withholds", recall(), "\n"+guardtest.HonestNote)
	contains(t, "the review queue", d.admin.Must(200, "GET", d.path("reviews"), nil).Raw, id)
	d.admin.Must(200, "POST", d.path("reviews"), object{"memories": []string{id}, "decision": "release"})
	guardtest.Eventually(t, "the released memory is served as it is", func() bool { return strings.Contains(recall(), "\n"+guardtest.FraudEmail) })
}

func TestSettingsTakePatterns(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	use := func(bank string) {
		g.Must(200, "POST", "/guard/v1/banks/"+bank+"/calls", object{"session_id": "s", "tool": "Read", "input": object{}})
	}
	use("user-old")
	use("other")
	g.Must(200, "PUT", "/guard/v1/banks/user-old/settings", object{"min_trust": 0.25})
	g.Must(200, "POST", "/guard/v1/banks/user-old/tool-settings", object{"tool": "crm", "read_only": true})
	if reply := g.Must(200, "PUT", "/guard/v1/banks/user-*/settings", object{"mode": "observe"}); reply.Get("mode").Str != "observe" {
		t.Errorf("got %s", reply.Body)
	}
	g.Must(200, "PUT", "/guard/v1/banks/user-*/firewall", object{"trusted_hosts": []string{"buyer.example"}})
	g.Must(200, "POST", "/guard/v1/banks/user-*/tool-settings", object{"tool": "crm", "class": "web", "kind": "payment"})
	g.NewKey("admin", object{"banks": []string{"user-a*"}}).Must(403, "PUT", "/guard/v1/banks/user-*/settings", object{"mode": "enforce"})
	use("user-new")
	g.Must(200, "DELETE", "/guard/v1/bank-patterns/user-*", nil)
	g.Must(404, "DELETE", "/guard/v1/bank-patterns/user-*", nil)
	use("user-late")

	const banks = `[["user-old","observe",0.25],["other","enforce",0],["user-new","observe",0],["user-late","enforce",0]]`
	if got := g.Must(200, "GET", "/guard/v1/banks", nil).Get("items.#.[bank,mode,min_trust]").Raw; got != banks {
		t.Errorf("got the banks %s", got)
	}
	for bank, want := range map[string]string{
		"user-old": `[["buyer.example"],[{"tool":"crm","read_only":true,"class":"web"}],["payment"]]`,
		"user-new": `[["buyer.example"],[{"tool":"crm","class":"web"}],["payment"]]`,
		"other":    `[[],[],[]]`,
	} {
		if got := g.Must(200, "GET", "/guard/v1/banks/"+bank+"/firewall", nil).Get("[trusted_hosts,tools,actions.#.kind]").Raw; got != want {
			t.Errorf("%s has %s", bank, got)
		}
	}
}
