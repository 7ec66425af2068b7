package console

import (
	"encoding/json"
	"net/http"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
)

func showPlayground(v *visit) { v.load("scenarios", client.Guard("playground", "scenarios")) }

func play(v *visit) {
	run := v.show("run", v.call(http.MethodPost, v.mirror(), v.fields("scenario", "text", "source_class", "question")))
	var steps []object
	for _, step := range run.Get("steps").Array() {
		shown, _ := step.Value().(object)
		shown["pieces"] = marked(step.Get("text").Str, "", gjson.Result{})
		if step.Get("nodes").Exists() {
			var nodes []node
			v.err = json.Unmarshal([]byte(step.Get("nodes").Raw), &nodes)
			shown["drawing"] = drawRadius(nodes, func(node, bool) (string, bool) { return "", false })
		}
		steps = append(steps, shown)
	}
	v.data["steps"] = steps
}
