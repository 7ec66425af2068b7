package action

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/ledger"
	"memoryguard/sor"
)

// Brief is what a person needs in order to decide an action, or to account for it.
type Brief struct {
	Lines []Line `json:"lines"`
	// Totals is the lines' amounts by currency.
	Totals map[string]string `json:"totals"`
	// Others is the latest other actions on the same invoices, and then on the same parties.
	Others []Other `json:"others"`
	// Changes is the record changes that a hold rests on.
	Changes []sor.Change `json:"changes"`
	// Barred says why the caller may not approve the action, if it is because they had a hand in it.
	Barred string `json:"barred,omitempty"`
}

// Line is one payee of a payment, or all of an action that has no list.
type Line struct {
	Number      int           `json:"number"`
	Name        string        `json:"name,omitempty"`
	Destination string        `json:"destination,omitempty"`
	Routing     string        `json:"routing,omitempty"`
	Amount      string        `json:"amount,omitempty"`
	Currency    string        `json:"currency,omitempty"`
	Reference   string        `json:"reference,omitempty"`
	Verdict     gate.Verdict  `json:"verdict"`
	Reasons     []gate.Reason `json:"reasons"`
	Matched     []string      `json:"matched"`
	Party       *Seen         `json:"party,omitempty"`
	Invoice     *Seen         `json:"invoice,omitempty"`
}

// Seen is a record as a decision saw it.
type Seen struct {
	Set   string      `json:"set"`
	ID    string      `json:"id"`
	Label string      `json:"label"`
	Data  record.Data `json:"data"`
	// Proposed is true if nothing was in force, so that Data is only what a change proposed.
	Proposed bool `json:"proposed"`
	// CallbackNumbers were in force, so no open change can have supplied them.
	CallbackNumbers []string `json:"callback_numbers"`
}

// Other is a line of another action.
type Other struct {
	Action Action `json:"action"`
	Line   Line   `json:"line"`
	// SameReference is true if the two have the same invoice, or numbers that are near.
	SameReference   bool `json:"same_reference"`
	SameDestination bool `json:"same_destination"`
}

func seen(r record.Record) *Seen {
	if r.ID == "" {
		return nil
	}
	s := &Seen{Set: r.Set, ID: r.ID, Label: r.Label(), Data: r.Data, CallbackNumbers: append([]string{}, r.Callback...)}
	if r.Data == nil {
		s.Data, s.Proposed = r.Proposed(), true
	}
	return s
}

func (s *Seen) is(other *Seen) bool {
	return s != nil && other != nil && s.Set == other.Set && s.ID == other.ID
}

// lines sets each action out by line. The verdicts and reasons are the stored ones.
func (g *Gate) lines(ctx context.Context, actions []Action) ([][]Line, error) {
	decisions, err := g.redecide(ctx, g.Policy, actions)
	if err != nil {
		return nil, err
	}
	all := make([][]Line, len(actions))
	for i, a := range actions {
		all[i] = linesOf(a, decisions[i])
	}
	return all, nil
}

func linesOf(a Action, decision gate.Decision) []Line {
	lines, byPrefix := make([]Line, len(decision.Lines)), map[string]int{}
	for i, l := range decision.Lines {
		byPrefix[l.Prefix] = i
		lines[i] = Line{
			Number: i + 1, Name: l.Name, Destination: l.Destination, Routing: l.Routing, Amount: l.Amount,
			Currency: l.Currency, Reference: l.Reference, Party: seen(l.Party), Invoice: seen(l.Invoice),
			Verdict: gate.Allow, Reasons: []gate.Reason{}, Matched: []string{},
		}
	}
	// A reason about no one line is about them all.
	about := func(reason gate.Reason) []Line {
		entry, _, _ := strings.Cut(reason.Field, ".")
		if i, ok := byPrefix[entry+"."]; ok {
			return lines[i : i+1]
		}
		return lines
	}
	for _, reason := range a.Reasons {
		for i, concerned := 0, about(reason); i < len(concerned) && reason.Verdict != gate.Allow; i++ {
			concerned[i].Reasons = append(concerned[i].Reasons, reason)
			if concerned[i].Verdict != gate.Block {
				concerned[i].Verdict = reason.Verdict
			}
		}
	}
	for _, match := range decision.Matched {
		for i, concerned := 0, about(match); i < len(concerned); i++ {
			concerned[i].Matched = append(concerned[i].Matched, match.Message)
		}
	}
	return lines
}

// Brief gathers the facts of an action of the caller's bank.
func (g *Gate) Brief(ctx context.Context, by ledger.Caller, id string) (Brief, error) {
	action, err := g.open(ctx, by, id)
	if err != nil {
		return Brief{}, err
	}
	lines, err := g.lines(ctx, []Action{action})
	if err != nil {
		return Brief{}, err
	}
	brief := Brief{Lines: lines[0], Totals: totals(lines[0])}
	if brief.Changes, err = g.changesOf(ctx, action.Reasons); err != nil {
		return brief, err
	}
	if err := mayApprove(by, action, brief.Changes); err != nil {
		brief.Barred = err.Error()
	}
	brief.Others, err = g.others(ctx, by, action, brief.Lines)
	return brief, err
}

func totals(lines []Line) map[string]string {
	sums := map[string]string{}
	for _, line := range lines {
		if line.Amount != "" {
			sum := decimal.RequireFromString(cmp.Or(sums[line.Currency], "0"))
			sums[line.Currency] = sum.Add(decimal.RequireFromString(line.Amount)).String()
		}
	}
	return sums
}

// others looks through the actions that the reasons name, and the latest on the lines' invoices and parties.
func (g *Gate) others(ctx context.Context, by ledger.Caller, action Action, lines []Line) ([]Other, error) {
	const searched, shown = 100, 20
	var parties, invoices []string
	var named []ledger.Node
	for _, line := range lines {
		if line.Party != nil {
			parties = append(parties, recordPattern(line.Party.Set, line.Party.ID))
		}
		if line.Invoice != nil {
			invoices = append(invoices, recordPattern(line.Invoice.Set, line.Invoice.ID))
		}
	}
	for _, reason := range action.Reasons {
		if id, err := ledger.ParseNode(reason.ActionID, ledger.ActionNode); err == nil {
			named = append(named, id)
		}
	}
	const latest = `(SELECT id FROM actions WHERE grounds -> 'records' @> ANY($%::jsonb[]) AND state <> 'dry_run'
		ORDER BY id DESC LIMIT $6)`
	actions, err := g.actions(ctx, `a.id <> $1 AND b.name LIKE ANY($2) AND a.id IN (SELECT unnest($3::bigint[]) UNION `+
		strings.Replace(latest, "%", "4", 1)+` UNION `+strings.Replace(latest, "%", "5", 1)+`) ORDER BY a.id DESC`,
		action.ID, by.Key.BankPatterns(), named, record.Union(parties), record.Union(invoices), searched)
	if err != nil {
		return nil, err
	}
	theirs, err := g.lines(ctx, actions)
	others := []Other{}
	for i := range theirs {
		for _, line := range theirs[i] {
			if other, related := compare(actions[i], line, lines); related {
				others = append(others, other)
			}
		}
	}
	slices.SortStableFunc(others, func(a, b Other) int { return b.weight() - a.weight() })
	return others[:min(len(others), shown)], err
}

func compare(a Action, line Line, own []Line) (other Other, related bool) {
	a.Fields = nil // the line says what matters, and a batch's fields are long
	other = Other{Action: a, Line: line}
	for _, ours := range own {
		if !ours.Party.is(line.Party) {
			continue
		}
		related = true
		other.SameReference = other.SameReference ||
			line.Reference != "" && record.NumberSuffix(line.Reference) == record.NumberSuffix(ours.Reference)
		other.SameDestination = other.SameDestination ||
			line.Destination != "" && strings.Join(record.Words(line.Destination), "") == strings.Join(record.Words(ours.Destination), "")
	}
	return other, related
}

// weight puts first what could make this a second payment, and then what a person has refused.
func (o Other) weight() int {
	switch {
	case o.SameReference:
		return 2
	case o.Action.State == Rejected:
		return 1
	}
	return 0
}
