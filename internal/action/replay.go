package action

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/sor"
)

// Replayed is one page of past decisions, decided again.
type Replayed struct {
	PolicyVersion string `json:"policy_version"`
	Replayed      int    `json:"replayed"`
	// Erased counts the decisions whose fields are gone.
	Erased     int        `json:"erased"`
	Changed    []Reversal `json:"changed"`
	NextCursor string     `json:"next_cursor,omitempty"`
}

// Reversal is a decision that the other policy would have made differently.
type Reversal struct {
	ID        ledger.Node   `json:"id"`
	Bank      string        `json:"bank"`
	Kind      string        `json:"kind"`
	CreatedAt time.Time     `json:"created_at"`
	Before    gate.Verdict  `json:"before"`
	After     gate.Verdict  `json:"after"`
	Reasons   []gate.Reason `json:"reasons"`
}

// Replay decides past actions under another policy file, each on the records,
// reservations and trusted memories of its own time. It changes nothing.
func (g *Gate) Replay(ctx context.Context, by ledger.Caller, source string, filter Filter, page ledger.PageRequest) (Replayed, error) {
	policy, err := gate.Parse([]byte(source))
	if err != nil {
		return Replayed{}, fault.Invalid("policy: %v", err)
	}
	past, err := g.List(ctx, by, filter, page)
	if err != nil {
		return Replayed{}, err
	}
	result := Replayed{PolicyVersion: policy.Version(), Changed: []Reversal{}, NextCursor: past.NextCursor}
	decisions, err := g.redecide(ctx, policy, past.Items)
	for i, again := range decisions {
		a := past.Items[i]
		if a.Fields == nil || a.masked {
			result.Erased++
			continue
		}
		result.Replayed++
		if again.Verdict != a.Verdict {
			result.Changed = append(result.Changed,
				Reversal{a.ID, a.Bank, a.Kind, a.CreatedAt, a.Verdict, again.Verdict, append([]gate.Reason{}, again.Reasons...)})
		}
	}
	return result, err
}

// redecide decides past actions again, each on the facts of its own time.
func (g *Gate) redecide(ctx context.Context, policy *gate.Policy, actions []Action) ([]gate.Decision, error) {
	requests, facts, batch := make([]*gate.Request, len(actions)), make([]gate.Facts, len(actions)), &pgx.Batch{}
	for i, a := range actions {
		requests[i] = policy.Read(a.Kind, a.Fields)
		facts[i] = gate.Facts{Now: a.CreatedAt, Records: record.Index{}, Reserved: a.reserved, Vouched: a.vouched}
		sor.QueueFindThen(batch, requests[i].Query(), a.CreatedAt, a.Records, facts[i].Records)
	}
	if err := ledger.Send(ctx, g.Ledger.DB, batch); err != nil {
		return nil, err
	}
	decisions := make([]gate.Decision, len(actions))
	for i, request := range requests {
		decisions[i] = request.Decide(facts[i])
	}
	return decisions, nil
}

// PolicyInfo is a policy and what it checks.
type PolicyInfo struct {
	Version string          `json:"version"`
	Source  string          `json:"source"`
	Kinds   []gate.Coverage `json:"kinds"`
}

// Describe gives the policy in force or, by its version, one that was.
func (g *Gate) Describe(ctx context.Context, version string) (PolicyInfo, error) {
	policy := g.Policy
	if version != "" && version != policy.Version() {
		var source string
		err := g.Ledger.DB.QueryRow(ctx, `SELECT source FROM policies WHERE version = $1`, version).Scan(&source)
		if errors.Is(err, pgx.ErrNoRows) {
			err = fault.NotFound("no policy of version %q has been in force", version)
		}
		if err == nil {
			policy, err = gate.Parse([]byte(source))
		}
		if err != nil {
			return PolicyInfo{}, err
		}
	}
	return PolicyInfo{Version: policy.Version(), Source: policy.Source(), Kinds: policy.Coverage()}, nil
}
