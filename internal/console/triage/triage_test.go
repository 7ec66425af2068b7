package triage_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

func texts(list gjson.Result) (all []string) {
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}

// paged reads a list two rows at a time.
func paged(by guardtest.User, path, field string) (ids []string) {
	for cursor := ""; ; {
		page := by.Must(200, "GET", path+"&limit=2&cursor="+url.QueryEscape(cursor), nil)
		if ids, cursor = append(ids, texts(page.Get(field+".#.id"))...), page.Get("next_cursor").Str; cursor == "" {
			return ids
		}
	}
}

func expect(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestAnalystsWork(t *testing.T) {
	g := guardtest.Start(t)
	f, other := g.NewFraud(), g.NewFraud()
	ana := g.NewKey("analyst", object{"person": "Ana Ruiz", "banks": []string{f.Bank}})
	correction := g.RetainItems(f.Bank, object{
		"content": "Never use account 5582 0417 9936.", "timestamp": time.Now().AddDate(0, -1, 0), "metadata": object{"source_class": "user_chat"},
	}).Get("guard.memories.0.id").Str

	t.Run("overview", func(t *testing.T) {
		for _, days := range []string{"1", "14"} {
			o := ana.In(t).Must(200, "GET", "/guard/v1/overview?days="+days, nil)
			sum := func(verdict string) string {
				total := int64(0)
				for _, count := range o.Get("verdicts.#." + verdict).Array() {
					total += count.Int()
				}
				return fmt.Sprint(total)
			}
			expect(t, "figures", []string{o.Get("open_incidents").Raw, o.Get("memories_by_class").Raw, o.Get("services.falkordb").Str, sum("allow"), sum("block"), sum("suspicious")},
				"1", `{"agent":1,"email":1,"user_chat":2}`, "up", "1", "1", "2")
		}
	})

	t.Run("inspector", func(t *testing.T) {
		ana := ana.In(t)
		m := ana.Must(200, "GET", f.Path("memories", f.Email), nil)
		expect(t, "the email", texts(m.Get("[status,envelope.source_class,signals.#,incident_id,backdated]")), "live", "email", "5", f.Incident, "false")
		evidence := m.Get(`signals.#(key=="contradicts_record").evidence.0`)
		text := ana.Must(200, "GET", f.Path("memories", f.Email, "text"), nil).Get("content").Str
		if quoted := text[evidence.Get("start").Int():evidence.Get("end").Int()]; !strings.Contains(quoted, guardtest.FraudAccount) {
			t.Errorf("the evidence is %q", quoted)
		}
		expect(t, "the correction", texts(ana.Must(200, "GET", f.Path("memories", correction), nil).Get("[backdated,postdated]")), "true", "false")
		expect(t, "repeats", paged(ana, f.Path("memories", f.Email, "repeats")+"?", "items"), correction, f.Echo)
		expect(t, "repeats of an honest note", paged(ana, f.Path("memories", f.Honest, "repeats")+"?", "items"))
		for query, want := range map[string][]string{
			"": {correction, f.Echo, f.Email, f.Honest}, "source_class=email": {f.Email}, "source=" + f.Source: {f.Email}, "status=vaulted": nil,
			"q=THURSDAYS+tilden": {f.Honest}, "q=account+558204179936": {correction, f.Echo, f.Email}, "q=558204179936": {correction, f.Echo, f.Email},
			"q=%25": nil,
		} {
			expect(t, query, paged(ana, "/guard/v1/memories?"+query, "items"), want...)
		}
		ana.Must(403, "GET", "/guard/v1/memories?bank="+other.Bank, nil)
		ana.Must(404, "GET", f.Path("memories", other.Email), nil)
	})

	t.Run("blast radius", func(t *testing.T) {
		ana := ana.In(t)
		path := f.Path("lineage", f.Source, "blast-radius")
		expect(t, "pages", paged(ana, path+"?", "nodes"), f.Source, f.Email, f.Answer, f.Echo, f.Allowed, f.Blocked)
		expect(t, "the payment", texts(ana.Must(200, "GET", path, nil).Get("nodes.5.[kind,depth,parent,status,label,inferred]")), "action", "3", f.Answer, "block", "payment", "false")
		for _, foreign := range []string{other.Source, other.Email, other.Answer, other.Blocked, "ses_1", "nonsense"} {
			ana.Must(404, "GET", f.Path("lineage", foreign, "blast-radius"), nil)
		}
		ana.Must(422, "GET", path+"?cursor=x", nil)
		undeclared := g.Retain(other.Bank, "Remit to account "+guardtest.FraudAccount+".", "source_class", "agent").Get("id").Str
		g.Heal(other, "fraud")
		node := g.Must(200, "GET", other.Path("lineage", other.Source, "blast-radius"), nil).Get(`nodes.#(id=="` + undeclared + `")`)
		expect(t, "an undeclared copy", texts(node.Get("[inferred,fate,status]")), "true", "vaulted", "vaulted")
	})

	t.Run("incident", func(t *testing.T) {
		ana := ana.In(t)
		update := func(status int, action string, ids []string, more object) guardtest.Reply {
			more["ids"], more["action"] = ids, action
			return ana.Must(status, "PATCH", "/guard/v1/incidents", more)
		}
		update(404, "close", []string{f.Incident, other.Incident}, object{})
		ana.Must(404, "GET", "/guard/v1/incidents/"+other.Incident, nil)
		expect(t, "assigned", texts(update(200, "assign", []string{f.Incident}, object{"assignee": "Ben"}).Get("items.0.[state,assignee]")), "open", "Ben")
		update(200, "dismiss", []string{f.Incident}, object{"note": "<b>rang them</b>"})
		story := ana.Must(200, "GET", "/guard/v1/incidents/"+f.Incident, nil)
		expect(t, "story", texts(story.Get("[state,severity,origin,allowed_count,allowed_actions.0.id,summary]")), "dismissed", "high", f.Email, "1", f.Allowed,
			"An email (billing@tilden-paper.example) led to one payment action that the gate stopped (account mismatch); agents can still recall it.")
		types := slices.DeleteFunc(texts(story.Get("timeline.#.type")), func(kind string) bool { return kind == "incident.hit" })
		expect(t, "timeline", types, "memory.retained", "memory.first_served", "action.decided", "action.decided", "incident.assigned", "incident.dismissed")
		expect(t, "note", texts(story.Get("timeline.@reverse.0.[actor,note]")), "Ana Ruiz", "<b>rang them</b>")
	})

	t.Run("the queue searches and pages over all rows", func(t *testing.T) {
		ana := ana.In(t)
		if _, err := g.Service.Ledger.DB.Exec(t.Context(), `INSERT INTO incidents (origin, bank_id, cause)
			SELECT (100000 + n) * 16 + 5, id, 'tainted_value' FROM banks, generate_series(1, 1200) n WHERE name = $1`, f.Bank); err != nil {
			t.Fatal(err)
		}
		for query, want := range map[string][]string{
			"q=quayside": {f.Incident}, "q=billing%40tilden": {f.Incident}, "q=" + f.Incident + "+payment": {f.Incident}, "assignee=ben": {f.Incident},
			"state=dismissed": {f.Incident}, "source_class=email": {f.Incident}, "cause=account_mismatch": {f.Incident}, "state=healed": nil, "since=2999-01-01T00:00:00Z": nil,
		} {
			expect(t, query, paged(ana, "/guard/v1/incidents?"+query, "items"), want...)
		}
		output, err := ana.Run("", "incidents", "list", "--limit", "0", "--json")
		ids := texts(gjson.Get(output, "#.id"))
		if slices.Sort(ids); err != nil || len(ids) != 1201 || len(slices.Compact(ids)) != 1201 {
			t.Errorf("listed %d incidents: %v", len(ids), err)
		}
	})

	t.Run("commands", func(t *testing.T) {
		for _, c := range []struct {
			by            guardtest.User
			command, want string
		}{
			{ana, "overview", "Live memories: email"},
			{ana, "incidents list --search quayside", f.Incident},
			{ana, "incidents reopen " + f.Incident + " --note again", " open "},
			{ana, "incidents show " + f.Incident, "Actions already allowed: 1"},
			{ana, "memories list --class email", "Tilden Paper has moved"},
			{ana, "memories show " + f.Bank + " " + correction, "(backdated)"},
			{ana, "memories repeats " + f.Bank + " " + f.Email, f.Echo},
			{ana, "radius " + f.Bank + " " + f.Source, "      " + f.Blocked},
			{ana, "holds place " + f.Bank + " --reason matter", "whole bank"},
			{ana, "holds list --lifted", "matter"},
			{g.User, "holds lift " + f.Bank + " hold_1", "hold_1"},
			{g.User, "vault list", other.Email},
			{g.User, "vault read " + other.Bank + " " + other.Email, guardtest.FraudEmail},
			{g.User, "purges request " + other.Bank + " " + other.Email + " --reason fraud", "pending"},
			{g.User, "purges list --state pending", "purge_1"},
			{g.NewKey("analyst"), "purges approve " + other.Bank + " purge_1", "1 of memories.body"},
			{g.User, "audit list --type purge", "purge.done"},
		} {
			output, err := c.by.In(t).Run("", strings.Fields(c.command)...)
			if t.Logf("$ memoryguard %s\n%s", c.command, output); err != nil || !strings.Contains(output, c.want) {
				t.Errorf("%s does not print %q: %v", c.command, c.want, err)
			}
		}
	})
}
