package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"memoryguard/internal/client"
	"memoryguard/internal/console/report"
)

const (
	// maxDrawn is the API's largest page.
	maxDrawn = 20000
	// Deeper nodes share the last column, and a column of more nodes than maxRows is drawn in groups.
	maxColumns = 5
	maxRows    = 6
)

// node is a node of a blast radius.
type node struct {
	ID, Kind, Parent, Status, Label, Fate, At string
	Depth                                     int
	Inferred                                  bool
	// Ending is the state that an action has come to.
	Ending string `json:"state"`
}

// State is what a reader most needs to know of a node: what a heal made of a memory,
// what came of an action, or else its status or verdict.
func (n node) State() string {
	if n.Kind == "memory" && n.Status != "purged" {
		return cmp.Or(n.Fate, n.Status)
	}
	return cmp.Or(n.Ending, n.Status)
}

// StateName is State in words.
func (n node) StateName() string { return stateName(report.Ending(n.Label, n.State())) }

func (n node) column() int { return min(n.Depth, maxColumns-1) }

func (n node) group() string {
	return fmt.Sprintf("%d-%s-%s", n.column(), n.Kind, report.Ending(n.Label, n.State()))
}

// Link is the node's own page, or its radius if it has none.
func (n node) Link(bank string) string { return nodeLink(bank, n.ID) }

func radiusLink(bank, id string) string { return link("banks", bank, "lineage", id, "blast-radius") }

// radius is a blast radius as the API gives it, and drawn.
type radius struct {
	Nodes   []node
	Engine  string
	Total   int
	Counts  map[string]int
	Link    string   `json:"-"`
	Drawing *drawing `json:"-"`
}

// radius gives the page the drawn radius of a node. Fates, by id, stand in for those of a heal that has not run yet.
func (v *visit) radius(bank, id, heal string, fates map[string]string) radius {
	r := radius{Link: with(radiusLink(bank, id), "heal", heal)}
	path := client.Guard("banks", bank, "lineage", id, "blast-radius")
	if reply := v.do(http.MethodGet, with(path, "heal", heal, "limit", strconv.Itoa(maxDrawn)), nil); v.err == nil {
		v.err = json.Unmarshal(reply.Body, &r)
	}
	for i, n := range r.Nodes {
		r.Nodes[i].Fate = cmp.Or(fates[n.ID], n.Fate)
	}
	r.Drawing = drawRadius(r.Nodes, func(n node, grouped bool) (string, bool) {
		if grouped {
			return with(r.Link, "group", n.group()) + "#nodes", n.group() == v.query("group")
		}
		return n.Link(bank), false
	})
	v.data["radius"] = r
	return r
}

// leadWith puts a box before the root of a drawn radius.
func (d *drawing) leadWith(heading heading, first *box) {
	if len(d.Boxes) == 0 {
		return
	}
	for _, b := range d.Boxes {
		b.layer++
	}
	d.Arrows = append(d.Arrows, &arrow{from: first, to: d.Boxes[0]})
	d.Boxes, d.Headings = slices.Insert(d.Boxes, 0, first), slices.Insert(d.Headings, 0, heading)
	d.arrange()
}

// drawRadius draws nodes, given parents first, in a bounded number of boxes however many they are.
func drawRadius(nodes []node, target func(n node, grouped bool) (link string, selected bool)) *drawing {
	d := &drawing{BoxWidth: 168}
	inColumn, inGroup, deepest := map[int]int{}, map[string]int{}, 0
	for _, n := range nodes {
		inColumn[n.column()]++
		inGroup[n.group()]++
		deepest = max(deepest, n.Depth)
	}
	type join struct {
		from, to *box
		inferred bool
	}
	boxOf, groups, joined := make(map[string]*box, len(nodes)), map[string]*box{}, map[join]bool{}
	for _, n := range nodes {
		group := n.group()
		b := groups[group]
		if b == nil {
			size := inGroup[group]
			folded := n.column() == maxColumns-1 && deepest >= maxColumns
			b = &box{Kind: n.Kind, Title: cmp.Or(n.Label, n.ID), Detail: n.ID, Tone: tone(n.State()), layer: n.column()}
			if n.State() != "" {
				b.Kind += " · " + n.StateName()
			}
			if b.Stacked = size > 1 && (inColumn[b.layer] > maxRows || folded); b.Stacked {
				b.Title, b.Detail, groups[group] = count(size, n.Kind), "List them", b
			}
			b.Link, b.Selected = target(n, b.Stacked)
			d.Boxes = append(d.Boxes, b)
		}
		boxOf[n.ID] = b
		if j := (join{boxOf[n.Parent], b, n.Inferred}); j.from != nil && j.from.layer < b.layer && !joined[j] {
			joined[j] = true
			d.Arrows = append(d.Arrows, &arrow{from: j.from, to: b, Inferred: n.Inferred})
		}
	}
	for column := range len(inColumn) {
		name := count(column, "step") + " on"
		if column == 0 {
			name = "Origin"
		} else if column == maxColumns-1 && deepest > column {
			name = fmt.Sprintf("%d to %s on", column, count(deepest, "step"))
		}
		d.Headings = append(d.Headings, heading{Text: name})
	}
	d.arrange()
	return d
}

func showRadius(v *visit) {
	nodes := v.radius(v.r.PathValue("bank"), v.id(), v.query("heal"), nil).Nodes
	if group := v.query("group"); group != "" {
		nodes = slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return n.group() != group })
	}
	_, v.data["nodes"] = pageOf(v, nodes, pageSize)
}
