package demo

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"memoryguard/internal/client"
)

// Part is a heal's part in another bank.
type Part struct {
	Bank, State string
	Verified    bool
}

// bankNamed is the guard's name for a further bank of the scenario, or for its own.
func (r Result) bankNamed(name string) string { return strings.TrimSuffix(r.Bank+"-"+name, "-") }

// enter moves the play to one of the scenario's banks, and makes that bank when it is first needed.
func (p *play) enter(ctx context.Context, name string) error {
	p.at = p.bankNamed(name)
	if slices.Contains(p.banks, p.at) {
		return nil
	}
	p.banks = append(p.banks, p.at)
	return p.configure(ctx)
}

// queue asks as an analyst of the scenario's banks alone, since other scenarios have left incidents too.
func (p *play) queue(ctx context.Context) (*Queue, error) {
	analyst, err := p.NewKey(ctx, object{"name": p.Bank + "-analyst", "role": "analyst", "banks": []string{p.Bank + "*"}})
	if err != nil {
		return nil, err
	}
	reply, err := call(ctx, analyst, http.MethodGet, client.Guard("incidents")+"?state=open", nil)
	queue := new(Queue)
	for _, incident := range reply.Get("items").Array() {
		queue.Origins, queue.Banks = append(queue.Origins, incident.Get("origin").Str), max(queue.Banks, int(incident.Get("bank_count").Int()))
	}
	return queue, err
}

func (h *Heal) hasEnded() bool {
	underWay := func(state string) bool { return !slices.Contains([]string{"done", "failed", "undone"}, state) }
	return !underWay(h.State) && !slices.ContainsFunc(h.Parts, func(part Part) bool { return underWay(part.State) })
}

// verifiedParts names the further banks that a heal has cleaned.
func (r Result) verifiedParts(heal *Heal) (names []string) {
	for _, part := range heal.Parts {
		if part.Verified {
			names = append(names, strings.TrimPrefix(part.Bank, r.Bank+"-"))
		}
	}
	return names
}
