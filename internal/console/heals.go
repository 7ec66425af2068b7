package console

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/console/report"
	"memoryguard/internal/text/phrase"
)

func showHeal(v *visit) {
	heal := v.load("heal", v.mirror())
	running := !slices.Contains([]string{"done", "failed", "undone"}, heal.Get("state").Str)
	// One that waits may do so for days, and an analyst can review or undo it meanwhile.
	partsBusy := report.PartsUnderWay(heal)
	busy := running && !heal.Get("waits_for").Exists() || partsBusy
	v.data["parts_busy"] = partsBusy
	v.data["running"], v.data["busy"], v.data["steps"] = running, busy, progress(heal)
	if busy {
		v.data["stalled"] = time.Since(heal.Get("steps|@reverse|0.started_at").Time()) > patience && v.hindsightIsDown()
		return
	}
	v.load("claims", v.mirror()+"/claims")
	// A heal's part in a bank that did not have the lie has no root there.
	if !heal.Get("part_of").Exists() || heal.Get("steps.0.name").Str == "containing" {
		nodes := v.radius(v.r.PathValue("bank"), heal.Get("root").Str, v.id(), nil).Nodes
		has := func(status string) bool {
			return slices.ContainsFunc(nodes, func(n node) bool { return n.Status == status })
		}
		v.data["purged"] = has("purged") && !has("vaulted")
	}
	for name, fate := range map[string]string{"undecided": "review", "spared": "spared"} {
		nodes := v.get(with(v.mirror()+"/nodes", "fate", fate, "limit", text(textsAtOnce)))
		v.data[name] = v.openEach(v.r.PathValue("bank"), nodes.Get("items"))
	}
}

// patience is how long a step may take before its page asks whether Hindsight answers.
const patience = 3 * time.Second

func (v *visit) hindsightIsDown() bool {
	// Its status is 503 then, which is no failure of this page.
	reply, err := v.guard.Do(v.r.Context(), http.MethodGet, client.Guard("ready"), nil, nil)
	return err == nil && gjson.GetBytes(reply.Body, "services.hindsight").Str == "down"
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
