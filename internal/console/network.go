package console

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// maxNetwork bounds a drawn network. The reasons list every path in any case.
const maxNetwork = 120

func showCall(v *visit) {
	network := v.load("call", v.mirror()).Get("network")
	if nodes := network.Get("nodes").Array(); len(nodes) > 0 && len(nodes) <= maxNetwork {
		v.data["network"] = drawNetwork(nodes, network.Get("edges").Array())
	}
}

// drawNetwork puts each node of a call's influence network below all that lead to it.
func drawNetwork(nodes, edges []gjson.Result) *drawing {
	d := &drawing{Down: true, BoxWidth: 280}
	tones := map[string]string{"value": "warn", "file": "warn", "destination": "bad", "effect": "bad", "argument": "info"}
	for _, n := range nodes {
		kind := n.Get("kind").Str
		// A box shows its kind, which a label such as "session monday" repeats.
		title := cmp.Or(map[string]string{"past": "earlier calls and memories"}[kind], strings.TrimPrefix(n.Get("label").Str, kind+" "))
		d.Boxes = append(d.Boxes, &box{Kind: kind, Title: title, Detail: n.Get("id").Str, Tone: cmp.Or(tones[kind], "plain")})
	}
	for _, edge := range edges {
		d.Arrows = append(d.Arrows, &arrow{
			from: d.Boxes[edge.Get("from").Int()], to: d.Boxes[edge.Get("to").Int()],
			Cut: edge.Get("cut").Bool(), Label: edge.Get("cost").String(),
		})
	}
	// A path has fewer edges than there are nodes.
	for range nodes {
		for _, a := range d.Arrows {
			a.to.layer = max(a.to.layer, min(a.from.layer+1, len(nodes)-1))
		}
	}
	// An argument that nothing has influenced stands with the other arguments.
	for _, a := range d.Arrows {
		if a.from.layer == 0 && a.from != d.Boxes[0] {
			a.from.layer, a.from.Tone = a.to.layer-1, "plain"
		}
	}
	d.arrange()
	return d
}
