package vault

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// HeldSQL is true for a memory m that is under a legal hold.
const HeldSQL = `EXISTS (SELECT FROM legal_holds h WHERE h.bank_id = m.bank_id AND h.node IN (0, m.id, m.source) AND h.lifted_at IS NULL)`

// Hold keeps text from purges and from retention until an admin lifts it.
type Hold struct {
	ID   string `json:"id"`
	Bank string `json:"bank"`
	// Node is a memory or a source. Without one, the hold is on the whole bank.
	Node     ledger.Node `json:"node,omitempty"`
	Reason   string      `json:"reason"`
	PlacedBy string      `json:"placed_by"`
	PlacedAt time.Time   `json:"placed_at"`
	LiftedBy string      `json:"lifted_by,omitempty"`
	LiftedAt *time.Time  `json:"lifted_at,omitempty"`

	number int64
}

func (v *Vault) holds(ctx context.Context, db ledger.Querier, where string, args ...any) ([]Hold, error) {
	rows, err := db.Query(ctx, `SELECT h.id, b.name, h.node, h.reason, h.placed_by, h.placed_at, h.lifted_by, h.lifted_at
		FROM legal_holds h JOIN banks b ON b.id = h.bank_id WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (h Hold, err error) {
		var reason []byte
		if err := row.Scan(&h.number, &h.Bank, &h.Node, &reason, &h.PlacedBy, &h.PlacedAt, &h.LiftedBy, &h.LiftedAt); err != nil {
			return h, err
		}
		h.ID = fmt.Sprint("hold_", h.number)
		err = v.Ledger.Unseal(reason, &h.Reason)
		return h, err
	})
}

// Holds lists the holds in force, or lifted ones too, in the key's banks, newest first.
func (v *Vault) Holds(ctx context.Context, by ledger.Caller, bank string, lifted bool, page ledger.PageRequest) (ledger.Page[Hold], error) {
	found, err := v.holds(ctx, v.Ledger.DB, `h.id < $1 AND b.name LIKE ANY($3) AND $4 IN ('', b.name) AND ($5 OR h.lifted_at IS NULL)
		ORDER BY h.id DESC LIMIT $2`, cmp.Or(page.After, math.MaxInt64), page.Limit+1, by.Key.BankPatterns(), bank, lifted)
	return ledger.NewPage(found, page, func(h Hold) int64 { return h.number }), err
}

// PlaceHold holds a memory or a source or, if target is empty, the caller's whole bank.
func (v *Vault) PlaceHold(ctx context.Context, by ledger.Caller, target, reason string) (hold Hold, err error) {
	var node ledger.Node
	if target != "" {
		if node, err = v.Lineage.Find(ctx, by.Bank.ID, target); err != nil {
			return hold, err
		}
		if node.Kind() != ledger.MemoryNode && node.Kind() != ledger.SourceNode {
			return hold, fault.Invalid("node: a hold is on a memory or a source, or on the bank if node is left out")
		}
	}
	err = v.locked(ctx, by.Bank.ID, func(tx pgx.Tx) error {
		var number int64
		if err := tx.QueryRow(ctx, `INSERT INTO legal_holds (bank_id, node, reason, placed_by) VALUES ($1, $2, $3, $4) RETURNING id`,
			by.Bank.ID, node, v.Ledger.Seal(reason), by.Key.Person).Scan(&number); err != nil {
			return err
		}
		hold, err = v.auditHold(ctx, tx, by, "hold.placed", number)
		return err
	})
	return hold, err
}

// LiftHold ends a hold of the caller's bank.
func (v *Vault) LiftHold(ctx context.Context, by ledger.Caller, id string) (hold Hold, err error) {
	number, err := ledger.ParseID("hold", id)
	if err != nil {
		return hold, err
	}
	err = v.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		lifted, err := tx.Exec(ctx, `UPDATE legal_holds SET lifted_by = $3, lifted_at = now()
			WHERE id = $1 AND bank_id = $2 AND lifted_at IS NULL`, number, by.Bank.ID, by.Key.Person)
		if err != nil {
			return err
		}
		if lifted.RowsAffected() == 0 {
			return fault.NotFound("there is no hold %q in force", id)
		}
		hold, err = v.auditHold(ctx, tx, by, "hold.lifted", number)
		return err
	})
	return hold, err
}

func (v *Vault) auditHold(ctx context.Context, tx pgx.Tx, by ledger.Caller, event string, number int64) (Hold, error) {
	found, err := v.holds(ctx, tx, `h.id = $1`, number)
	if err != nil {
		return Hold{}, err
	}
	batch := &pgx.Batch{}
	ledger.QueueEvent(batch, by, event, found[0].ID, map[string]any{"node": found[0].Node})
	return found[0], ledger.Send(ctx, tx, batch)
}
