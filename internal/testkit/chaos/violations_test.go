package chaos

import (
	"strings"
	"testing"
	"time"
)

// sound is a run in which all went well, though some replies were lost.
func sound() (history, stores) {
	at := time.Unix(100, 0)
	paid := payment{key: "k1", id: "act_1", verdict: "allow", invoice: "1", cents: 60_00, backed: true}
	return history{
			writes:      []write{{"a", "mem_1", true}, {"lie", "mem_2", false}, {"landed", "", true}, {"taken back", "", true}},
			answers:     []answer{{"ans_1", "said", []string{"mem_1"}}},
			payments:    []payment{paid, paid, {key: "k2", id: "act_2", verdict: "block", invoice: "1", cents: 50_00}},
			redeemed:    []string{"act_1"},
			quarantines: []quarantine{{"55", "mem_2", at}},
			reads:       []read{{"recall", at.Add(-time.Millisecond), []string{"55"}}, {"recall", at.Add(time.Second), []string{"56"}}},
			relayed:     []relayedCall{{"ans_1", true}},
			walks:       []walk{{root: "mem_1", total: 2, least: 2, got: []string{"mem_1", "ans_1"}, want: []string{"ans_1"}}},
		}, stores{
			memories:  map[string]storedMemory{"mem_1": {"a", "live"}, "mem_2": {"lie", "vaulted"}, "mem_3": {"landed", "live"}, "mem_4": {"taken back", "deleted"}},
			answers:   map[string]string{"ans_1": "said"},
			actions:   map[string]storedAction{"act_1": {"k1", "allow", "redeemed", 60_00}, "act_2": {"k2", "block", "blocked", 0}},
			events:    map[[2]string]int{{"action.decided", "act_1"}: 1, {"action.redeemed", "act_1"}: 1},
			documents: map[string]int{"a": 1, "landed": 1},
			edges:     []edge{{"mem_1", "ans_1"}, {"ans_1", "call_1"}},
			graph:     []edge{{"mem_1", "ans_1"}, {"ans_1", "call_1"}},
		}
}

func TestTheCheckerFindsEachViolation(t *testing.T) {
	// Each is named by the words with which it must be reported.
	for property, cases := range map[string]map[string]func(*history, *stores){
		"nothing acknowledged is lost or doubled": {
			"a was acknowledged as mem_1":      func(_ *history, s *stores) { delete(s.memories, "mem_1") },
			"which is now {token:a status:hid": func(_ *history, s *stores) { s.memories["mem_1"] = storedMemory{"a", "hidden"} },
			"lie was acknowledged as mem_2":    func(_ *history, s *stores) { s.memories["mem_2"] = storedMemory{"lie", "deleted"} },
			"the ledger has a 2 times":         func(_ *history, s *stores) { s.memories["mem_5"] = storedMemory{"a", "live"} },
			"Hindsight has a 0 times":          func(_ *history, s *stores) { s.documents["a"] = 0 },
			"Hindsight has a 2 times":          func(_ *history, s *stores) { s.documents["a"] = 2 },
			"Hindsight has taken back 1 times": func(_ *history, s *stores) { s.documents["taken back"] = 1 },
			"ans_1 or its text is lost":        func(_ *history, s *stores) { s.answers["ans_1"] = "" },
			"k2 was decided as act_2":          func(_ *history, s *stores) { delete(s.actions, "act_2") },
			"k2 was decided 2 times":           func(_ *history, s *stores) { s.actions["act_3"] = s.actions["act_2"] },
			"act_1 was redeemed again":         func(h *history, _ *stores) { h.redeemed = append(h.redeemed, "act_1") },
			"and is now allowed":               func(_ *history, s *stores) { s.actions["act_1"] = storedAction{"k1", "allow", "allowed", 60_00} },
		},
		"quarantined text is never read": {
			"returned 55":     func(h *history, _ *stores) { h.reads[1].accounts = []string{"56", "55"} },
			"and is now live": func(_ *history, s *stores) { s.memories["mem_2"] = storedMemory{"lie", "live"} },
		},
		"nothing is allowed without its record": {
			"not on record":                 func(h *history, _ *stores) { h.payments[0].backed = false },
			"brought 1 to 11000 cents":      func(h *history, _ *stores) { h.payments[2].verdict = "allow" },
			"was allowed for 6000 cents":    func(_ *history, s *stores) { s.actions["act_1"] = storedAction{"k1", "allow", "redeemed", 0} },
			"has 0 decisions of act_1":      func(_ *history, s *stores) { delete(s.events, [2]string{"action.decided", "act_1"}) },
			"allowed: false":                func(h *history, _ *stores) { h.redeemed = []string{"act_2"} },
			"entries in the audit chain: 0": func(_ *history, s *stores) { delete(s.events, [2]string{"action.redeemed", "act_1"}) },
		},
		"no tool call goes out unchecked": {
			"nothing vouches for":  func(h *history, _ *stores) { h.relayed[0].backed = false },
			"has no verdict on it": func(_ *history, s *stores) { s.edges = s.edges[:1] },
		},
		"graph and ledger agree": {
			"-1 times more":      func(_ *history, s *stores) { s.graph = nil },
			"+1 times more":      func(_ *history, s *stores) { s.graph = append(s.graph, s.graph[0]) },
			"has no edge to it":  func(_ *history, s *stores) { s.graph, s.edges = nil, nil },
			"of at least 10001":  func(h *history, _ *stores) { h.walks[0].total, h.walks[0].least = 10_000, 10_001 },
			"did not find ans_1": func(h *history, _ *stores) { h.walks[0].got = []string{"mem_1"} },
		},
	} {
		if found := properties[property](sound()); len(found) > 0 {
			t.Errorf("%s: a sound run has %q", property, found)
		}
		for words, spoil := range cases {
			h, s := sound()
			spoil(&h, &s)
			if found := properties[property](h, s); !strings.Contains(strings.Join(found, "\n"), words) {
				t.Errorf("%s: want %q, got %q", property, words, found)
			}
		}
	}
}
