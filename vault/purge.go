package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// maxPurge is the most memories that one purge may name.
const maxPurge = 10_000

// Purge is one person's request to erase a fixed list of memories.
type Purge struct {
	ID          string            `json:"id"`
	Bank        string            `json:"bank"`
	State       string            `json:"state"`
	Memories    []ledger.Node     `json:"memories"`
	Reason      string            `json:"reason"`
	RequestedBy string            `json:"requested_by"`
	RequesterID identity.PersonID `json:"requester_id"`
	RequestedAt time.Time         `json:"requested_at"`
	ExpiresAt   time.Time         `json:"expires_at"`
	DecidedBy   string            `json:"decided_by,omitempty"`
	DecidedAt   *time.Time        `json:"decided_at,omitempty"`
	Note        string            `json:"note,omitempty"`
	// Copies are the other places that hold the text, and what the purge does, or did, to each. A list leaves them out.
	Copies  []copyGroup   `json:"copies,omitzero"`
	Outcome *purgeOutcome `json:"outcome,omitempty"`

	number int64
	keyID  identity.KeyID
}

// PurgeRequest names memories, or a heal for all that it has vaulted so far.
type PurgeRequest struct {
	Memories []string `json:"memories,omitempty"`
	HealID   string   `json:"heal_id,omitempty"`
	Reason   string   `json:"reason"`
}

// A request expires by the clock alone.
const purgeState = `CASE WHEN p.state = 'pending' AND p.expires_at <= clock_timestamp() THEN 'expired' ELSE p.state END`

func (v *Vault) purges(ctx context.Context, db ledger.Querier, where string, args ...any) ([]Purge, error) {
	rows, err := db.Query(ctx, `SELECT p.id, b.name, `+purgeState+`, p.memories, p.reason, p.key_id, p.requested_by, p.requested_at,
		(SELECT person_id FROM api_keys WHERE id = p.key_id),
		p.expires_at, p.decided_by, p.decided_at, p.note, p.outcome FROM purges p JOIN banks b ON b.id = p.bank_id WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (p Purge, err error) {
		var reason, note []byte
		if err := row.Scan(&p.number, &p.Bank, &p.State, &p.Memories, &reason, &p.keyID, &p.RequestedBy, &p.RequestedAt,
			&p.RequesterID, &p.ExpiresAt, &p.DecidedBy, &p.DecidedAt, &note, &p.Outcome); err != nil {
			return p, err
		}
		p.ID = fmt.Sprint("purge_", p.number)
		err = errors.Join(v.Ledger.Unseal(reason, &p.Reason), v.Ledger.Unseal(note, &p.Note))
		return p, err
	})
}

// Purges lists the purges of the key's banks, newest first.
func (v *Vault) Purges(ctx context.Context, by ledger.Caller, bank, state string, page ledger.PageRequest) (ledger.Page[Purge], error) {
	found, err := v.purges(ctx, v.Ledger.DB, `p.id < $1 AND b.name LIKE ANY($3) AND $4 IN ('', b.name) AND $5 IN ('', `+purgeState+`)
		ORDER BY p.id DESC LIMIT $2`, cmp.Or(page.After, math.MaxInt64), page.Limit+1, by.Key.BankPatterns(), bank, state)
	return ledger.NewPage(found, page, func(p Purge) int64 { return p.number }), err
}

// Purge returns a purge of the caller's bank, with its copies.
func (v *Vault) Purge(ctx context.Context, by ledger.Caller, id string) (Purge, error) {
	purge, err := v.purge(ctx, v.Ledger.DB, by, id)
	// A request of an earlier version has its copies found when it is first shown.
	if err == nil && purge.Copies == nil && purge.State == "pending" {
		if err = v.freezeCopies(ctx, v.Ledger.DB, by.Bank.ID, purge); err == nil {
			purge, err = v.purge(ctx, v.Ledger.DB, by, id)
		}
	}
	for i := range purge.Copies {
		purge.Copies[i].Rows = nil
	}
	return purge, err
}

// freezeCopies fixes what an approval may erase besides the memories.
func (v *Vault) freezeCopies(ctx context.Context, db ledger.Querier, bankID int64, purge Purge) error {
	found, err := v.search(ctx, db, bankID, purge)
	if err != nil {
		return err
	}
	fates, err := found.judge(ctx, db)
	if err != nil {
		return err
	}
	_, err = db.Exec(ctx, `UPDATE purges SET copies = $2 WHERE id = $1 AND copies IS NULL AND state = 'pending'`,
		purge.number, group(fates))
	return err
}

func (v *Vault) purge(ctx context.Context, db ledger.Querier, by ledger.Caller, id string) (Purge, error) {
	number, err := ledger.ParseID("purge", id)
	if err != nil {
		return Purge{}, err
	}
	found, err := v.purges(ctx, db, `p.id = $1 AND p.bank_id = $2`, number, by.Bank.ID)
	if err != nil {
		return Purge{}, err
	}
	if len(found) == 0 {
		return Purge{}, fault.NotFound("there is no purge %q", id)
	}
	err = db.QueryRow(ctx, `SELECT copies FROM purges WHERE id = $1`, number).Scan(&found[0].Copies)
	return found[0], err
}

// RequestPurge freezes the list, and that of its copies. Nothing is erased until another person approves.
func (v *Vault) RequestPurge(ctx context.Context, by ledger.Caller, request PurgeRequest) (Purge, error) {
	memories, err := v.freeze(ctx, by, request)
	if err == nil {
		err = checkErasable(ctx, v.Ledger.DB, by.Bank.ID, memories)
	}
	if err != nil {
		return Purge{}, err
	}
	var id string
	if err := v.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		if err := tx.QueryRow(ctx, `INSERT INTO purges (bank_id, memories, reason, key_id, requested_by, expires_at)
			VALUES ($1, $2, $3, $4, $5, now() + $6) RETURNING 'purge_' || id`,
			by.Bank.ID, memories, v.Ledger.Seal(request.Reason), by.Key.ID, by.Key.Person, v.Settings.Vault.PurgeTTL).Scan(&id); err != nil {
			return err
		}
		purge, err := v.purge(ctx, tx, by, id)
		if err != nil {
			return err
		}
		if err := v.freezeCopies(ctx, tx, by.Bank.ID, purge); err != nil {
			return err
		}
		batch := &pgx.Batch{}
		ledger.QueueEvent(batch, by, "purge.requested", id, map[string]any{"memories": memories})
		return ledger.Send(ctx, tx, batch)
	}); err != nil {
		return Purge{}, err
	}
	return v.Purge(ctx, by, id)
}

func (v *Vault) freeze(ctx context.Context, by ledger.Caller, request PurgeRequest) (memories []ledger.Node, err error) {
	if request.HealID != "" {
		heal, err := ledger.ParseID("heal", request.HealID)
		if err != nil {
			return nil, err
		}
		if memories, err = ledger.Column[ledger.Node](ctx, v.Ledger.DB, `SELECT m.id FROM quarantine q JOIN memories m ON m.id = q.node
			WHERE q.heal_id = $1 AND q.heal_id <> 0 AND q.state = 'vaulted' AND m.bank_id = $2 AND m.purged_at IS NULL LIMIT $3`,
			heal, by.Bank.ID, maxPurge+1); err != nil {
			return nil, err
		}
	}
	for _, id := range request.Memories {
		node, err := ledger.ParseNode(id, ledger.MemoryNode)
		if err != nil {
			return nil, err
		}
		memories = append(memories, node)
	}
	slices.Sort(memories)
	switch memories = slices.Compact(memories); {
	case len(memories) == 0:
		return nil, fault.Invalid("there is nothing to purge: give memories, or the heal_id of a heal that has some in the vault")
	case len(memories) > maxPurge:
		return nil, fault.Invalid("a purge takes at most %d memories; name them in parts", maxPurge)
	}
	return memories, nil
}

// checkErasable refuses a list with a memory that is held, or neither vaulted nor deleted.
func checkErasable(ctx context.Context, db ledger.Querier, bankID int64, memories []ledger.Node) error {
	rows, err := db.Query(ctx, `SELECT n.id, coalesce(m.status, ''), `+HeldSQL+` FROM unnest($2::bigint[]) n (id)
		LEFT JOIN LATERAL (SELECT * FROM memories_with_status WHERE id = n.id AND bank_id = $1 OFFSET 0) m ON true`, bankID, memories)
	if err != nil {
		return err
	}
	var (
		id     ledger.Node
		status ledger.Status
		held   bool
	)
	_, err = pgx.ForEachRow(rows, []any{&id, &status, &held}, func() error {
		switch {
		case status == "":
			return fault.NotFound("there is no memory %q", id)
		case held:
			return fault.Conflict("legal_hold", "%s is under a legal hold", id)
		case status == ledger.Live || status == ledger.Hidden:
			return fault.Conflict("not_in_vault", "%s is %s; only a vaulted or deleted memory can be purged", id, status)
		}
		return nil
	})
	return err
}
