package action_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"memoryguard/internal/app/config"
	"memoryguard/internal/testkit/guardtest"
)

func TestFiftyPaymentsOverTwoProcessesAllowOne(t *testing.T) {
	settings := guardtest.Configure(t)
	replicas := []*guardtest.Process{guardtest.StartProcess(t, settings), guardtest.StartProcess(t, settings)}
	d := newDesk(t, replicas[0].Guard)
	for _, invoice := range []string{"INV-1", "INV-2", "INV-3"} {
		d.invoice(invoice, "118400")
		var (
			all      sync.WaitGroup
			mutex    sync.Mutex
			start    = make(chan struct{})
			verdicts = map[string]int{}
		)
		for i := range 50 {
			all.Go(func() {
				<-start
				reply := replicas[i%2].As(d.agent.Key).Try("POST", d.path(), object{"kind": "payment", "fields": d.fields(d.account, "118400.00", invoice)})
				mutex.Lock()
				defer mutex.Unlock()
				verdicts[reply.Get("verdict").Str+" "+reply.Get("reasons.0.code").Str]++
			})
		}
		close(start)
		all.Wait()
		if t.Log(invoice, verdicts); verdicts["allow verified"] != 1 || verdicts["block duplicate"] != 49 {
			t.Errorf("%s: %v", invoice, verdicts)
		}
	}
}

func TestCommands(t *testing.T) {
	const refund = "../../docs/examples/refund.yaml"
	d := newDesk(t, guardtest.Start(t, func(_ testing.TB, c *config.Config) { c.Gate.Policy, c.Gate.CoolingOff = refund, 0 }))
	file := func(name, content string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	run := func(user guardtest.User, want string, args ...string) string {
		t.Helper()
		out, err := user.Run("", args...)
		if err != nil || !strings.Contains(out, want) {
			t.Fatalf("%v: want %q, got %s%v", args, want, out, err)
		}
		t.Logf("$ memoryguard %s\n%s", strings.Join(args, " "), out)
		return out
	}

	// A new kind of agent: records and a policy file.
	run(d.admin, "Cases run: 6", "policy", "check", refund)
	if _, err := d.admin.Run("", "policy", "check", file("p.yaml", "tests: {cases: [{kind: x, verdict: allow}]}")); err == nil {
		t.Error("a failing case did not fail the command")
	}
	run(d.admin, "1 created", "records", "import", "customers", file("c.csv", "Customer,Email\nFernhill Bakery,owner@fernhill.example\n"))
	orders := file("o.json", `[{"order": "o-1", "customer": "Fernhill Bakery", "sum": 950, "currency": "EUR"}]`)
	run(d.admin, `amount`, "records", "import", "orders", orders, "--map", "amount=sum", "--dry-run")
	run(d.admin, `"created": 1`, "records", "import", "orders", orders, "--map", "amount=sum", "--json")
	refundOf := func(amount string) object {
		return object{"kind": "refund", "fields": object{"customer": "Fernhill Bakery", "order": "o-1", "amount": amount, "currency": "EUR", "send_to": "owner@fernhill.example"}}
	}
	small := d.expect("allow", "verified", refundOf("150")).Get("id").Str
	d.expect("allow", "verified", refundOf("20"))
	large := d.expect("hold", "over_limit", refundOf("700")).Get("id").Str
	run(d.approver, large, "approvals", "list")
	run(d.approver, "approved", "approvals", "approve", large, "--bank", d.bank)
	d.expect("block", "over_balance", refundOf("100"))

	// Replay sees each decision's own records, though they have changed since.
	paid := d.pay("allow", "verified", d.fields(d.account, "5", ""))
	d.pay("block", "account_mismatch", d.fields("917466203381", "5", ""))
	change := d.setAccount("917466203381").Get("change_id").Str
	early := d.pay("hold", "change_pending", d.fields("917466203381", "5", ""))
	run(d.approver, "skips that change's call-back and cooling-off", "decisions", "show", d.bank, early)
	run(d.approver, "Warning: it was held as change_pending", "approvals", "approve", early, "--bank", d.bank)
	if shown := run(d.approver, "", "decisions", "cancel", d.bank, early); !regexp.MustCompile(`approved .* UTC by .+\n +cancelled .* UTC by `).MatchString(shown) {
		t.Error("the decision does not say who approved and cancelled it")
	}
	run(d.approver, "917466203381", "approvals", "list")
	run(d.approver, "active", "approvals", "approve", change, "--note", "Rang their controller.")
	d.invoice("1", "5")
	run(d.approver, "0 of 7 decisions would change", "decisions", "replay")
	source, _ := os.ReadFile(refund)
	stricter := file("strict.yaml", strings.Replace(string(source), "EUR: 200", "EUR: 100", 1))
	run(d.approver, "1 of 7 decisions would change", "decisions", "replay", stricter)
	if got := gjson.Get(run(d.approver, "", "decisions", "replay", stricter, "--json"), "changed.0.[id,before,after]").Raw; got != `["`+small+`","allow","hold"]` {
		t.Errorf("replay lists %s", got)
	}
	run(d.approver, paid, "decisions", "replay", file("stale.yaml", "max_age: 1ns"), "--kind", "payment", "--last", "7d")

	run(d.approver, "account_mismatch", "decisions", "list", "--verdict", "block")
	run(d.approver, "version 1", "decisions", "show", d.bank, paid)
	run(d.approver, "cancelled", "decisions", "cancel", d.bank, small)
	run(d.admin, "by admin", "records", "seal", "vendors")
	run(d.admin, "pending chg_", "records", "put", "vendors", "v2", `{"name": "Birch"}`)
	run(d.admin, "deleted", "records", "delete", "vendors", "v2")
	run(d.admin, "proposed", "records", "history", "vendors", d.vendor)
	run(d.admin, "917466203381", "records", "list", "vendors")
	run(d.admin, "active", "records", "put", "customers", "c2", `{"name": "Larch", "active": false}`)
	run(d.admin, "inactive", "records", "list", "customers", "Larch")
	run(d.admin, "Ignored Total", "records", "import", "customers", file("wrong.csv", "Customer,Total\nFernhill Bakery,950\n"))
	run(d.admin, "orders", "records", "sets")
}
