package heal

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// A heal that covers other banks has a part in each: a heal of that bank with the same claims. So all that
// holds for one bank, from its lock to its rebuild, holds for each. A bank made later gets its part as it is made.

// listedBanks bounds those that a preview or a report names.
const listedBanks = 1000

// checkBanks refuses a pattern that could match a bank beyond the key's reach.
func checkBanks(by ledger.Caller, patterns []string) error {
	for _, pattern := range patterns {
		if strings.TrimSpace(pattern) != pattern || ledger.CheckBankName(pattern) != nil {
			return fault.Invalid("banks: %q is not the name of a bank, or a pattern such as user-*", pattern)
		}
		if !by.Key.Reaches(pattern) {
			return fault.Forbidden("bank_not_permitted", "banks: this key does not reach every bank that %q can match", pattern)
		}
	}
	return nil
}

type bankCarriers struct {
	Bank     string `json:"bank"`
	Memories int    `json:"memories"`
	// Covered is true if the request's patterns match the bank.
	Covered bool `json:"covered"`
}

func (h *Healer) alsoIn(ctx context.Context, p *plan) ([]bankCarriers, error) {
	var digests []int64
	for _, t := range p.tombstones {
		if !t.Weak && len(digests) < listedClaims {
			digests = append(digests, t.Digest)
		}
	}
	rows, err := h.books.DB.Query(ctx, `SELECT b.name, count(DISTINCT k.memory), bank_matches(b.name, coalesce($5::text[], '{}'))
		FROM banks b, LATERAL (SELECT memory FROM marks WHERE bank_id = b.id AND digest = ANY($3) OFFSET 0) k
		WHERE b.id <> $1 AND b.name LIKE ANY($2) AND (SELECT status FROM memories_with_status WHERE id = k.memory) = 'live'
		GROUP BY b.name ORDER BY b.name LIMIT $4`, p.by.Bank.ID, p.by.Key.BankPatterns(), digests, listedBanks, p.Banks)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[bankCarriers])
}

// coverBanks gives the heal its part in each matching bank that has none, first in those that hold a claim.
func (h *Healer) coverBanks(ctx context.Context, whole job) error {
	banks, err := ledger.Column[int64](ctx, h.books.DB, `SELECT b.id FROM heals h, banks b
		WHERE h.id = $1 AND h.banks <> '{}' AND b.id <> h.bank_id AND bank_matches(b.name, h.banks)
			AND NOT EXISTS (SELECT FROM heals WHERE parent_id = h.id AND bank_id = b.id)
		ORDER BY EXISTS (SELECT FROM tombstones t JOIN marks k ON k.bank_id = b.id AND k.digest = t.digest WHERE t.heal_id = h.id) DESC, b.id`,
		whole.id)
	for _, bank := range banks {
		err = errors.Join(err, h.books.Transact(ctx, func(tx pgx.Tx) error { return h.coverBank(ctx, tx, whole, bank) }))
	}
	return err
}

func (h *Healer) coverBank(ctx context.Context, tx pgx.Tx, whole job, bankID int64) error {
	part := job{by: whole.by}
	part.by.Bank = ledger.Bank{ID: bankID}
	batch := &pgx.Batch{}
	// An undo of the whole waits for this part, and then finds it.
	batch.Queue(`SELECT FROM heals WHERE id = $1 FOR SHARE`, whole.id)
	ledger.QueueLock(batch, bankID)
	batch.Queue(`SELECT cover_bank($1, id), name FROM banks WHERE id = $2`, whole.id, bankID).
		QueryRow(func(row pgx.Row) error { return row.Scan(&part.id, &part.by.Bank.Name) })
	if err := ledger.Send(ctx, tx, batch); err != nil || part.id == 0 {
		return err
	}
	err := tx.QueryRow(ctx, `SELECT coalesce(min(memory), 0) FROM (`+ledger.Carriers+`) c
		WHERE (SELECT purged_at FROM memories WHERE id = c.memory) IS NULL`, part.id).Scan(&part.root)
	if err != nil || part.root == 0 {
		return err
	}
	batch = &pgx.Batch{}
	batch.Queue(`UPDATE tombstones SET origin = $2 WHERE heal_id = $1`, part.id, part.root)
	batch.Queue(`UPDATE heals SET history = $2 WHERE id = $1`, part.id, []moment{{containing, whole.by.Now}})
	batch.Queue(`UPDATE heals SET `+enter+`, root = $3 WHERE id = $2`, sorting, part.id, part.root)
	ledger.QueueContainment(batch, int64(part.id), part.root, []ledger.Node{part.root})
	ledger.QueueHold(batch, bankID, ledger.HoldDerived, part.id.name())
	part.queueEvent(batch, "started", map[string]any{"root": part.root, "roots": 1, "part_of": whole.id})
	return ledger.Send(ctx, tx, batch)
}

// bankPart is a heal's part in another bank.
type bankPart struct {
	ID       healID `json:"id"`
	Bank     string `json:"bank"`
	State    string `json:"state"`
	WaitsFor string `json:"waits_for,omitempty"`
	Verified bool   `json:"verified"`
}

// hasWork is true of a heal h that has reached or stopped anything. Most parts only keep watch.
const hasWork = `EXISTS (SELECT FROM quarantine WHERE heal_id = h.id)`

// partsOf lists the parts that have found the lie, in the banks that the caller reaches.
func (h *Healer) partsOf(ctx context.Context, whole job) ([]bankPart, error) {
	rows, err := h.books.DB.Query(ctx, `SELECT h.id, b.name, h.state, h.waits_for, `+ledger.HealVerified+` FROM heals h JOIN banks b ON b.id = h.bank_id
		WHERE h.parent_id = $1 AND b.name LIKE ANY($2) AND (`+hasWork+` OR `+ledger.HealNeedsAnalyst+`) ORDER BY b.name LIMIT $3`,
		whole.id, whole.by.Key.BankPatterns(), listedBanks)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[bankPart])
}

// undoParts undoes what is left of a heal's parts.
func (h *Healer) undoParts(ctx context.Context, by ledger.Caller, whole healID) error {
	rows, err := h.books.DB.Query(ctx, `SELECT h.id, b.id, b.name FROM heals h JOIN banks b ON b.id = h.bank_id
		WHERE h.parent_id = $1 AND h.state <> 'undone' ORDER BY h.id`, whole)
	if err != nil {
		return err
	}
	left, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		ID     healID
		BankID int64
		Bank   string
	}])
	for _, part := range left {
		by.Bank = ledger.Bank{ID: part.BankID, Name: part.Bank}
		err = errors.Join(err, h.apply(ctx, by, part.ID.name(), h.undoing(ctx)))
	}
	return err
}
