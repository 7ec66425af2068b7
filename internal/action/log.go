package action

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// stateSQL is an action's state. An approval expires by the clock alone, and an allow only after a restore.
const stateSQL = `CASE WHEN a.state IN ('allowed', 'approved') AND a.expires_at <= clock_timestamp() THEN 'expired' ELSE a.state END`

func (g *Gate) queueActions(batch *pgx.Batch, actions *[]Action, where string, args ...any) {
	batch.Queue(`SELECT a.id, b.name, a.kind, `+stateSQL+`, a.verdict, a.codes, a.answer_id, a.incident, a.policy, a.grounds, a.body,
		a.key_id, a.requester, coalesce((SELECT person_id FROM api_keys WHERE id = a.key_id), 0),
		a.created_at, a.decided_by, a.decided_at, a.note, a.expires_at, a.closed_by, a.closed_at, a.cancel_reason
		FROM actions a JOIN banks b ON b.id = a.bank_id WHERE `+where, args...).
		Query(func(rows pgx.Rows) (err error) {
			*actions, err = pgx.CollectRows(rows, g.rowToAction)
			return err
		})
}

func (g *Gate) rowToAction(row pgx.CollectableRow) (a Action, err error) {
	var (
		codes                      []string
		origin                     ledger.Node
		basis                      grounds
		sealed, note, cancelReason []byte
	)
	if err := row.Scan(&a.ID, &a.Bank, &a.Kind, &a.State, &a.Verdict, &codes, &a.AnswerID, &origin, &a.PolicyVersion, &basis, &sealed,
		&a.KeyID, &a.RequestedBy, &a.RequesterID,
		&a.CreatedAt, &a.DecidedBy, &a.DecidedAt, &note, &a.ExpiresAt, &a.ClosedBy, &a.ClosedAt, &cancelReason); err != nil {
		return a, err
	}
	text := body{Reasons: []gate.Reason{}, Unchecked: []string{}}
	err = errors.Join(g.Ledger.Unseal(sealed, &text), g.Ledger.Unseal(note, &a.Note), g.Ledger.Unseal(cancelReason, &a.CancelReason))
	if sealed == nil {
		for _, code := range codes {
			text.Reasons = append(text.Reasons, gate.Reason{Code: code, Message: "the text has been erased", Verdict: a.Verdict})
		}
	}
	a.Fields, a.Reasons, a.Unchecked, a.vouched = text.Fields, text.Reasons, text.Unchecked, text.Vouched
	a.masked = text.Masked
	a.Records, a.Support, a.reserved = basis.Records, basis.Support, basis.Reserved
	if origin != 0 {
		a.IncidentID = ledger.IncidentID(origin)
	}
	return a, err
}

func (g *Gate) actions(ctx context.Context, where string, args ...any) (actions []Action, err error) {
	batch := &pgx.Batch{}
	g.queueActions(batch, &actions, where, args...)
	err = ledger.Send(ctx, g.Ledger.DB, batch)
	return actions, err
}

// Open returns those of the actions that are in the bank, oldest first.
func (g *Gate) Open(ctx context.Context, bankID int64, ids []ledger.Node) ([]Action, error) {
	return g.actions(ctx, `a.id = ANY($2) AND a.bank_id = $1 ORDER BY a.id`, bankID, ids)
}

func (g *Gate) open(ctx context.Context, by ledger.Caller, id string) (Action, error) {
	node, err := ledger.ParseNode(id, ledger.ActionNode)
	if err != nil {
		return Action{}, err
	}
	found, err := g.Open(ctx, by.Bank.ID, []ledger.Node{node})
	if err != nil {
		return Action{}, err
	}
	if len(found) == 0 {
		return Action{}, fault.NotFound("there is no action %q", id)
	}
	return found[0], nil
}

// Get returns an action of the caller's bank. An agent key gets only its own
// person's, and not the fields, which may quote a memory that is now in quarantine.
func (g *Gate) Get(ctx context.Context, by ledger.Caller, id string) (Action, error) {
	action, err := g.open(ctx, by, id)
	if err == nil && !by.Key.Is(identity.Analyst) && !by.Key.Has(identity.Redeem) && by.Key.PersonID != action.RequesterID {
		return Action{}, fault.Forbidden("not_requester", "%s was requested by someone else", id)
	}
	if !by.Key.Is(identity.Analyst) {
		action.Fields, action.Note, action.CancelReason, action.Unchecked = nil, "", "", []string{}
		for i := range action.Reasons {
			action.Reasons[i].Message, action.Reasons[i].Field = "", ""
		}
	}
	return action, err
}

// Filter narrows the decision log. A zero field does not filter.
type Filter struct {
	Bank, Kind, Verdict, State, Code, Incident string
	// Party is a record's id, name or alias.
	Party        string
	Since, Until time.Time
}

// parties is the records that a filter names, or nil if it names none.
func (g *Gate) parties(ctx context.Context, filter Filter) ([]record.Record, error) {
	if filter.Party == "" {
		return nil, nil
	}
	return g.Records.Named(ctx, filter.Party)
}

// recordPattern is JSON that an action's records contain if its verdict rests on that record.
func recordPattern(set, id string) string {
	return string(jsondoc.Encode([]jsondoc.Object{{"set": set, "id": id}}))
}

// List is the decision log of the banks that the key reaches, newest first.
func (g *Gate) List(ctx context.Context, by ledger.Caller, filter Filter, page ledger.PageRequest) (ledger.Page[Action], error) {
	before := page.After
	if before == 0 {
		before = math.MaxInt64
	}
	where, args := `a.id < $1 AND b.name LIKE ANY($2)`, []any{before, by.Key.BankPatterns(), page.Limit + 1}
	narrow := func(given bool, condition string, value any) {
		if given {
			args = append(args, value)
			where += " AND " + fmt.Sprintf(condition, len(args))
		}
	}
	narrow(filter.Bank != "", `b.name = $%d`, filter.Bank)
	narrow(filter.Kind != "", `a.kind = $%d`, filter.Kind)
	narrow(filter.Verdict != "", `a.verdict = $%d`, filter.Verdict)
	narrow(filter.Code != "", `$%d = ANY(a.codes)`, filter.Code)
	narrow(!filter.Since.IsZero(), `a.created_at >= $%d`, filter.Since)
	narrow(!filter.Until.IsZero(), `a.created_at < $%d`, filter.Until)
	if filter.State == Held {
		where += ` AND a.state = 'held'` // spelled out, for its partial index
	} else {
		narrow(filter.State != "", stateSQL+` = $%d`, filter.State)
	}
	if filter.Incident != "" {
		origin, err := ledger.ParseIncidentID(filter.Incident)
		if err != nil {
			return ledger.Page[Action]{}, err
		}
		narrow(true, `a.incident <> 0 AND a.incident = $%d`, origin)
	}
	parties, err := g.parties(ctx, filter)
	if err != nil {
		return ledger.Page[Action]{}, err
	}
	var patterns []string
	for _, party := range parties {
		patterns = append(patterns, recordPattern(party.Set, party.ID))
	}
	narrow(patterns != nil, `a.grounds -> 'records' @> ANY($%d::jsonb[])`, patterns)
	actions, err := g.actions(ctx, where+` ORDER BY a.id DESC LIMIT $3`, args...)
	return ledger.NewPage(actions, page, func(a Action) int64 { return int64(a.ID) }), err
}
