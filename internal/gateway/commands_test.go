package gateway_test

import (
	"strings"
	"testing"
)

func TestTheCommandsMapAToolAndApproveACall(t *testing.T) {
	t.Parallel()
	d := newLab(t).desk(t)
	run := func(line string) string {
		t.Helper()
		out, err := d.admin.Run("", strings.Fields(strings.ReplaceAll(line, "BANK", d.bank))...)
		if err != nil {
			return err.Error()
		}
		return out
	}
	parameters := object{"properties": object{"supplier_name": object{}, "account": object{}, "amount": object{}}}
	d.more = object{"tools": []object{{"type": "function", "function": object{"name": "pay_invoice", "parameters": parameters}}}}
	d.ask(payment(fakeAccount, "T-1"), readForgedMail...)
	contains(t, "the queue", run("approvals list"), fakeAccount, "Quayside Trust")
	contains(t, "the approval", run("approvals approve --bank BANK "+d.list("held-calls").Get("0.id").Str), "approved")

	contains(t, "the tools", run("tools seen"), "NOT GATED, and takes account")
	contains(t, "a guess with a gap", run("tools map BANK pay_invoice"), "--set currency=VALUE")
	contains(t, "the mapping", run("tools map test-* pay_invoice --set currency=USD"), `"vendor":"$supplier_name"`, `"currency":"USD"`)
	contains(t, "the rule", run("tools set BANK pay_invoice --class web"), "payment", "web")
	contains(t, "the tools", run("tools seen --bank BANK"), "gated as payment")
	contains(t, "the settings", run("banks set test-* --suspicious warn --refuse-provider-tools"), "warn")
	contains(t, "the patterns", run("banks patterns"), "refuse_provider_tools", "pay_invoice")
	lacks(t, "the banks", run("banks list"), "*")
	contains(t, "forgetting", run("banks forget test-*"), "no longer")
}
