package console_test

import (
	"net/http"
	"strings"
	"testing"

	"memoryguard/internal/client"
	"memoryguard/internal/testkit/guardtest"
)

func TestFormsActAsTheirPerson(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, gullible)
	f := furnish(t, g, "")
	v := signIn(t, g.NewKey("admin", object{"name": "Ana Example"}))
	in := func(segments ...string) []string { return append([]string{"banks", f.bank}, segments...) }
	undecided := first(g, "banks/"+f.bank+"/reviews", "id")
	digest := first(g, "tools?pending=true", "digest")

	refused := v.post(pageOf("record-changes", f.change, "approve"), "from", pageOf("record-changes", f.change), "note", "Spoke to Kim.", "called", "+44 20 7946 0999")
	if refused.StatusCode/100 != 4 || !strings.Contains(refused.text, `role="alert"`) || !strings.Contains(refused.text, ">Spoke to Kim.</textarea>") {
		t.Errorf("a refused form lost its page, its reason or what was typed: %d %s", refused.StatusCode, refused.text)
	}
	if held := v.post("/console/purges", "from", "/console/vault", "memory", f.vaulted+" "+f.bank, "memory", f.memory+" other", "reason", "x"); !strings.Contains(held.text, "one bank at a time") {
		t.Errorf("a selection across banks got %d", held.StatusCode)
	}

	for _, step := range []struct {
		path, form  []string
		read        []string
		field, want string
	}{
		{in("actions", f.action, "approve"), []string{"note", "Rang them."}, in("actions", f.action), "decided_by", "Ana Example"},
		{in("actions", f.action, "cancel"), nil, in("actions", f.action), "state", "cancelled"},
		{[]string{"record-changes", f.change, "approve"}, []string{"note", "Spoke to Kim."}, []string{"record-changes", f.change}, "state", "cooling_off"},
		{[]string{"record-changes", f.change, "reject"}, nil, []string{"record-changes", f.change}, "state", "rejected"},
		{in("held-calls", f.heldCall, "approve"), nil, in("held-calls", f.heldCall), "decided_by", "Ana Example"},
		{in("tool-settings"), []string{"tool", "send_mail", "save", "mapping", "kind", "send_message", "fields", `{"to": ["$to"]}`}, []string{"seen-tools"}, "items.0.fields.to.0", "$to"},
		{in("tool-settings"), []string{"tool", "send_mail", "does", "read", "class", "web"}, []string{"seen-tools"}, "items.0.[read_only,class,kind]", `[true,"web","send_message"]`},
		{in("tools", f.tool, "reject"), []string{"digest", digest}, []string{"overview"}, "pending_tools", "0"},
		{in("tools", f.tool, "approve"), []string{"digest", digest}, []string{"tools"}, `items.#(id=="` + f.tool + `").state`, "approved"},
		{[]string{"reviews"}, []string{"memory", undecided + " " + f.bank, "decision", "vault"}, in("memories", undecided), "status", "vaulted"},
		{[]string{"reviews"}, []string{"memory", undecided + " " + f.bank, "decision", "release"}, in("memories", undecided), "status", "live"},
		{in("holds", f.hold, "lift"), nil, in("memories", f.vaulted), "legal_hold", "false"},
		{in("holds"), []string{"node", f.source, "reason", "All from this sender."}, in("memories", f.memory), "legal_hold", "true"},
		{in("purges", f.purge, "reject"), nil, in("purges", f.purge), "state", "rejected"},
		{[]string{"purges"}, []string{"memory", f.vaulted + " " + f.bank, "reason", "Spam."}, []string{"purges"}, "items.0.memories.0", f.vaulted},
		{in("heals", f.heal, "undo"), nil, in("memories", f.memory), "status", "live"},
		{[]string{"incidents"}, []string{"incident", f.incident, "action", "dismiss"}, []string{"incidents", f.incident}, "state", "dismissed"},
	} {
		path := pageOf(step.path...)
		reply := v.post(path, append(step.form, "from", pageOf(in("heals", f.heal)...))...)
		if reply.StatusCode != http.StatusSeeOther {
			t.Errorf("%s: got %d: %s", path, reply.StatusCode, reply.text[max(strings.Index(reply.text, "<main"), 0):])
			continue
		}
		if next := v.get(reply.Header.Get("Location")); !strings.Contains(next.text, `role="status"`) {
			t.Errorf("%s leads to a page with no notice: %d", path, next.StatusCode)
		}
		if got := g.Must(200, "GET", client.Guard(step.read...), nil).Get(step.field).String(); got != step.want {
			t.Errorf("after %s, %s is %q, not %q", path, step.field, got, step.want)
		}
	}
	if undone := v.get(pageOf(in("heals", f.heal, "report")...)).text; !strings.Contains(undone, "Heal undone") || strings.Contains(undone, "Cleanup verified") {
		t.Error("the report of an undone heal claims a cleanup")
	}
}
