package heal

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
)

// Undecided is a memory that waits for an analyst.
type Undecided struct {
	ledger.Memory
	// Heals are those that could not decide it. There are none if the guard held it at the door.
	Heals    []healID             `json:"heal_ids"`
	Bank     string               `json:"bank"`
	Withheld []ledger.Withholding `json:"withheld"`
}

// Undecided lists the memories that wait for review, oldest first: those of the
// caller's bank or, if it names none, of all the banks that its key reaches.
func (h *Healer) Undecided(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[Undecided], error) {
	rows, err := h.books.DB.Query(ctx, `SELECT `+ledger.MemoryColumns+`, b.name, `+ledger.Withholdings+`,
			array(SELECT heal_id FROM quarantine WHERE node = m.id AND state = 'review' AND heal_id <> 0 ORDER BY heal_id)`+
		ledger.Undecided+` AND b.name LIKE ANY($1) AND $2 IN ('', b.name) AND waiting.node > $3 ORDER BY waiting.node LIMIT $4`,
		by.Key.BankPatterns(), by.Bank.Name, page.After, page.Limit+1)
	if err != nil {
		return ledger.Page[Undecided]{}, err
	}
	memories, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (u Undecided, err error) {
		err = row.Scan(append(u.Columns(), &u.Bank, &u.Withheld, &u.Heals)...)
		return u, err
	})
	return ledger.NewPage(memories, page, func(u Undecided) int64 { return int64(u.ID) }), err
}
