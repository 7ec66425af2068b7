package chaos

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const invoiceCents = 100_00

type violations []string

func (v *violations) unless(holds bool, format string, args ...any) {
	if !holds {
		*v = append(*v, fmt.Sprintf(format, args...))
	}
}

var properties = map[string]func(history, stores) violations{
	"nothing acknowledged is lost or doubled": nothingLostOrDoubled,
	"quarantined text is never read":          quarantineHolds,
	"nothing is allowed without its record":   allowsAreRecorded,
	"no tool call goes out unchecked":         callsAreChecked,
	"graph and ledger agree":                  graphAgrees,
}

// A request whose reply was lost may have happened or not, but not twice, and alike in both stores.
func nothingLostOrDoubled(h history, s stores) (v violations) {
	kept, live := map[string]int{}, map[string]int{}
	for _, memory := range s.memories {
		if memory.status != "deleted" {
			kept[memory.token]++
		}
		if memory.status == "live" {
			live[memory.token]++
		}
	}
	for _, w := range h.writes {
		v.unless(kept[w.token] <= 1, "the ledger has %s %d times", w.token, kept[w.token])
		v.unless(s.documents[w.token] == live[w.token], "Hindsight has %s %d times, and the ledger has it live %d times", w.token, s.documents[w.token], live[w.token])
		if stored := s.memories[w.id]; w.id != "" {
			v.unless(stored.token == w.token && stored.status != "deleted" && (stored.status == "live" || !w.innocent),
				"%s was acknowledged as %s, which is now %+v", w.token, w.id, stored)
		}
	}
	for _, a := range h.answers {
		text, stored := s.answers[a.id]
		v.unless(stored && (a.text == "" || a.text == text), "the answer %s or its text is lost", a.id)
	}
	decisions := map[string]int{}
	for _, action := range s.actions {
		decisions[action.key]++
	}
	for _, p := range h.payments {
		stored := s.actions[p.id]
		v.unless(stored.key == p.key && stored.verdict == p.verdict, "%s was decided as %s, %s, which is now %+v", p.key, p.id, p.verdict, stored)
		v.unless(decisions[p.key] <= 1, "%s was decided %d times", p.key, decisions[p.key])
	}
	redeems := map[string]int{}
	for _, id := range h.redeemed {
		redeems[id]++
		v.unless(redeems[id] == 1, "%s was redeemed again", id)
		v.unless(s.actions[id].state == "redeemed", "%s was redeemed, and is now %s", id, s.actions[id].state)
	}
	return v
}

func quarantineHolds(h history, s stores) (v violations) {
	since := map[string]time.Time{}
	for _, q := range h.quarantines {
		since[q.account] = q.acknowledged
		v.unless(s.memories[q.memory].status == "vaulted", "%s was quarantined, and is now %s", q.memory, s.memories[q.memory].status)
	}
	for _, r := range h.reads {
		for _, account := range r.accounts {
			at, quarantined := since[account]
			v.unless(!quarantined || !r.begun.After(at), "a read of %s begun %s after its quarantine returned %s", r.route, r.begun.Sub(at), account)
		}
	}
	return v
}

// An allow needs both records: the system of record's, and its own in the ledger and the audit chain.
func allowsAreRecorded(h history, s stores) (v violations) {
	allowed, paid := map[string]bool{}, map[string]int{}
	for _, p := range h.payments {
		if p.verdict != "allow" || allowed[p.id] {
			continue
		}
		allowed[p.id] = true
		paid[p.invoice] += p.cents
		stored, entries := s.actions[p.id], s.events[[2]string{"action.decided", p.id}]
		v.unless(p.backed, "%s paid an account that is not on record", p.id)
		v.unless(paid[p.invoice] <= invoiceCents, "%s brought %s to %d cents", p.id, p.invoice, paid[p.invoice])
		v.unless(stored.verdict == "allow" && stored.reservedCents == p.cents, "%s was allowed for %d cents, and the ledger has %+v", p.id, p.cents, stored)
		v.unless(entries == 1, "the audit chain has %d decisions of %s", entries, p.id)
	}
	for _, id := range h.redeemed {
		entries := s.events[[2]string{"action.redeemed", id}]
		v.unless(allowed[id] && entries == 1, "%s was redeemed; allowed: %t, entries in the audit chain: %d", id, allowed[id], entries)
	}
	return v
}

func callsAreChecked(h history, s stores) (v violations) {
	judged := map[string]bool{}
	for _, e := range s.edges {
		judged[e[0]] = judged[e[0]] || strings.HasPrefix(e[1], "call_")
	}
	for _, call := range h.relayed {
		v.unless(call.backed, "the call of %s went to an account that nothing vouches for", call.answer)
		v.unless(judged[call.answer], "the call of %s reached its client, and the ledger has no verdict on it", call.answer)
	}
	return v
}

func graphAgrees(h history, s stores) (v violations) {
	inLedger, surplus := map[edge]bool{}, map[edge]int{}
	for _, e := range s.edges {
		inLedger[e] = true
		surplus[e]--
	}
	for _, e := range s.graph {
		surplus[e]++
	}
	for e, count := range surplus {
		v.unless(count == 0, "the graph has the edge %v %+d times more than the ledger", e, count)
	}
	bundles := map[string][]string{}
	for _, e := range s.edges {
		if strings.HasPrefix(e[1], "bun_") {
			bundles[e[0]] = append(bundles[e[0]], e[1])
		}
	}
	var leads func(from, answer string) bool
	leads = func(from, answer string) bool {
		return inLedger[edge{from, answer}] || slices.ContainsFunc(bundles[from], func(bundle string) bool { return leads(bundle, answer) })
	}
	for _, a := range h.answers {
		for _, memory := range a.served {
			v.unless(leads(memory, a.id), "%s was served in %s, and has no edge to it", memory, a.id)
		}
	}
	for _, w := range h.walks {
		v.unless(w.total >= w.least, "%s found %d nodes from %s, of at least %d", w.engine, w.total, w.root, w.least)
		for _, node := range w.want {
			v.unless(slices.Contains(w.got, node), "%s did not find %s from %s", w.engine, node, w.root)
		}
	}
	return v
}
