package firewall

import (
	"strconv"

	"memoryguard/internal/firewall/mincut"
)

// argumentCost makes redacting all of n arguments dearer than denying the call, which costs 2n-1.
const argumentCost = 2

// network returns the influence network and the arguments in its minimum cut.
// There are none if the cheapest cut is the call itself.
func (j *Judge) network(flows []finding) (*Network, []int) {
	network := &Network{}
	places, joined := map[string]int{}, map[[2]int]bool{}
	var edges []mincut.Edge
	node := func(key string, step Step) int {
		if _, known := places[key]; !known {
			places[key], network.Nodes = len(network.Nodes), append(network.Nodes, step)
		}
		return places[key]
	}
	join := func(from, to, cost int) {
		if pair := [2]int{from, to}; !joined[pair] {
			joined[pair], edges = true, append(edges, mincut.Edge{From: from, To: to, Cost: cost})
		}
	}
	past, call := node("past", Step{Kind: "past", Label: "the past"}), node("call", j.here()[0])
	argumentAt := map[int]int{}
	for i, arg := range j.arguments {
		kind, cost := "argument", argumentCost
		if arg.destination {
			kind = "destination"
		}
		// Through the gateway nobody would see that a call was changed, so it goes whole or not at all.
		if arg.destination || j.Relay != nil {
			cost = mincut.Uncuttable
		}
		at := node("argument "+strconv.Itoa(i), Step{Kind: kind, Label: j.label(arg.name)})
		argumentAt[at] = i
		join(at, call, cost)
	}
	for _, flow := range flows {
		from, to := past, call
		for _, step := range flow.Path[:len(flow.Path)-1] {
			at := node(step.ID+"\x00"+step.Kind+"\x00"+step.Label, step)
			join(from, at, mincut.Uncuttable)
			from = at
		}
		if flow.argument >= 0 {
			to = places["argument "+strconv.Itoa(flow.argument)]
		}
		join(from, to, mincut.Uncuttable)
	}
	effect := node("effect", Step{Kind: "effect", Label: "the call's effect"})
	join(call, effect, max(1, argumentCost*len(j.arguments)-1))

	cost, cut := mincut.Cut(len(network.Nodes), edges, past, effect)
	network.Cost = cost
	for _, edge := range edges {
		network.Edges = append(network.Edges, Edge{From: edge.From, To: edge.To, Cost: edge.Cost % mincut.Uncuttable})
	}
	var redacted []int
	for _, index := range cut {
		network.Edges[index].Cut = true
		if argument, ok := argumentAt[edges[index].From]; ok {
			redacted = append(redacted, argument)
		}
	}
	return network, redacted
}
