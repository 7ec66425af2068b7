package toolcall

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// Recorded is a call as an analyst sees it.
type Recorded struct {
	firewall.Decision
	Bank        string         `json:"bank"`
	Session     string         `json:"session_id"`
	SessionNode ledger.Node    `json:"session_node_id"`
	KeyID       identity.KeyID `json:"key_id"`
	Tool        string         `json:"tool"`
	Summary     string         `json:"summary"`
	CreatedAt   time.Time      `json:"created_at"`
	node        ledger.Node
}

// Filter narrows a list of calls. Its zero value lets all through.
type Filter struct {
	Bank, Verdict string
	Session       ledger.Node
	Flagged       bool
}

// List returns the calls of the banks that the key reaches, newest first and without their networks.
func (s *Service) List(ctx context.Context, by ledger.Caller, filter Filter, page ledger.PageRequest) (ledger.Page[Recorded], error) {
	// Each filter has its index, which a plan for all of them at once would not use.
	calls, err := s.calls(ctx, `c.id < $1 AND b.name LIKE ANY($2) AND ($3 = '' OR b.name = $3) AND ($4 = '' OR verdict = $4)
		AND ($5::bigint = 0 OR session = $5) AND (NOT $6 OR flagged) ORDER BY c.id DESC LIMIT $7`, pgx.QueryExecModeDescribeExec,
		cmp.Or(page.After, math.MaxInt64), by.Key.BankPatterns(), filter.Bank, filter.Verdict, filter.Session,
		filter.Flagged || filter.Verdict != "" && firewall.Verdict(filter.Verdict).Stops(), page.Limit+1)
	for i := range calls {
		calls[i].Network = nil
	}
	return ledger.NewPage(calls, page, func(call Recorded) int64 { return int64(call.node) }), err
}

// Get returns one call of the caller's bank.
func (s *Service) Get(ctx context.Context, by ledger.Caller, id string) (Recorded, error) {
	node, err := ledger.ParseNode(id, ledger.CallNode)
	if err != nil {
		return Recorded{}, err
	}
	calls, err := s.calls(ctx, `c.id = $1 AND c.bank_id = $2`, node, by.Bank.ID)
	if err != nil {
		return Recorded{}, err
	} else if len(calls) == 0 {
		return Recorded{}, fault.NotFound("there is no call %q", id)
	}
	return calls[0], nil
}

func (s *Service) calls(ctx context.Context, where string, args ...any) ([]Recorded, error) {
	rows, err := s.Ledger.DB.Query(ctx, `SELECT c.id, b.name, session, key_id, c.created_at, body
		FROM calls c JOIN banks b ON b.id = c.bank_id WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (call Recorded, err error) {
		var sealed []byte
		if err := row.Scan(&call.node, &call.Bank, &call.SessionNode, &call.KeyID, &call.CreatedAt, &sealed); err != nil {
			return call, err
		}
		var stored body
		err = s.Ledger.Unseal(sealed, &stored)
		call.Decision, call.Session, call.Tool, call.Summary = stored.Decision, stored.Session, stored.Tool, stored.Summary
		call.ID = call.node.String()
		return call, err
	})
}
