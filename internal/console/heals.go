package console

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/console/report"
	"memoryguard/internal/fault"
	"memoryguard/internal/text/phrase"
)

func previewHeal(v *visit) {
	root := v.show("root", v.get(with(v.inBank("lineage", v.id(), "blast-radius"), "limit", "1")).Get("nodes.0"))
	if root.Get("kind").Str == "memory" {
		v.load("memory", v.inBank("memories", v.id()))
	}
	request := object{"root": v.id(), "dry_run": true}
	if since := v.since(v.query("since")); since != "" {
		request["since"] = since
	}
	preview := v.show("preview", v.call(http.MethodPost, v.inBank("heals"), request))
	fates := map[string]string{}
	for _, fate := range []string{"vaulted", "released", "review"} {
		for _, id := range preview.Get(fate).Array() {
			fates[id.Str] = fate
		}
	}
	// A preview names only the first of each fate, and a graph with some of them would mislead.
	if len(fates) < int(preview.Get("counts.memories").Int()) {
		fates = nil
	}
	v.data["foreseen"] = fates != nil
	v.radius(v.r.PathValue("bank"), v.id(), "", fates)
}

// since reads the day that a date field gives.
func (v *visit) since(day string) string {
	if day == "" {
		return ""
	}
	at, err := time.Parse(time.DateOnly, day)
	if err != nil && v.err == nil {
		v.err = fault.Invalid("give the day as year-month-day, such as 2031-03-28")
	}
	return at.Format(time.RFC3339)
}

func startHeal(v *visit) {
	request := v.fields("root", "reason")
	if since := v.since(v.field("since")); since != "" {
		request["since"] = since
	}
	v.next = link("banks", v.r.PathValue("bank"), "heals", v.call(http.MethodPost, v.mirror(), request).Get("id").Str)
}

func showHeal(v *visit) {
	heal := v.load("heal", v.mirror())
	running := !slices.Contains([]string{"done", "failed", "undone"}, heal.Get("state").Str)
	// One that waits may do so for days, and an analyst can review or undo it meanwhile.
	busy := running && !heal.Get("waits_for").Exists()
	v.data["running"], v.data["busy"], v.data["steps"] = running, busy, progress(heal)
	if busy {
		return
	}
	nodes := v.radius(v.r.PathValue("bank"), heal.Get("root").Str, v.id(), nil).Nodes
	has := func(status string) bool {
		return slices.ContainsFunc(nodes, func(n node) bool { return n.Status == status })
	}
	v.data["purged"] = has("purged") && !has("vaulted")
	var undecided []object
	for _, node := range v.get(with(v.mirror()+"/nodes", "fate", "review", "limit", text(textsAtOnce))).Get("items").Array() {
		content := v.get(v.inBank("memories", node.Get("id").Str, "text")).Get("content").Str
		undecided = append(undecided, object{"node": node.Value(), "text": marked(content, "", gjson.Result{})})
	}
	v.data["undecided"] = undecided
}

type step struct{ Name, State, Took string }

// progress lists the steps that a heal has taken, and those that it still has before it.
func progress(heal gjson.Result) (steps []step) {
	ahead := []string{"containing", "sorting", "evicting", "rebuilding", "verifying", "replaying"}
	for _, taken := range heal.Get("steps").Array() {
		s := step{Name: taken.Get("name").Str, State: "running"}
		if end := taken.Get("finished_at"); end.Exists() {
			s.State, s.Took = "done", phrase.Duration(end.Time().Sub(taken.Get("started_at").Time()))
		}
		steps, ahead = append(steps, s), ahead[slices.Index(ahead, s.Name)+1:]
	}
	switch state := heal.Get("state").Str; {
	case state == "done" || state == "undone":
		return steps
	case state == "failed" && len(steps) > 0:
		steps[len(steps)-1].State = "failed"
	}
	for _, name := range ahead {
		steps = append(steps, step{Name: name, State: "ahead"})
	}
	return steps
}

func showReport(v *visit) {
	format := v.query("format")
	reply := v.do(http.MethodGet, with(v.mirror(), "format", format), nil)
	if v.err != nil {
		return
	}
	if format != "" {
		for _, name := range []string{"Content-Type", "Content-Disposition"} {
			v.w.Header().Set(name, reply.Header.Get(name))
		}
		v.page = ""
		_, _ = v.w.Write(reply.Body)
		return
	}
	var made report.Report
	if v.err = json.Unmarshal(reply.Body, &made); v.err == nil {
		v.data["article"], v.err = report.Article(made)
	}
}

// selection reads the ticked memories. Each is "ID BANK", since lists span banks and the API's acts do not.
func (v *visit) selection() (bank string, ids []string) {
	for _, value := range v.r.PostForm["memory"] {
		id, its, _ := strings.Cut(value, " ")
		if bank != "" && its != bank {
			v.err = fault.Invalid("select memories of one bank at a time")
		}
		bank, ids = its, append(ids, id)
	}
	if len(ids) == 0 {
		v.err = fault.Invalid("select at least one memory first")
	}
	return bank, ids
}

func reviewMemories(v *visit) {
	bank, ids := v.selection()
	v.call(http.MethodPost, client.Guard("banks", bank, "reviews"), object{"memories": ids, "decision": v.field("decision")})
	v.done(v.field("decision"), v.from)
}
