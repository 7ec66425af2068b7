package action

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action/record"
	"memoryguard/internal/ledger"
)

// Reserved is what one action has set aside for a party, or against an invoice.
type Reserved struct {
	ActionID  ledger.Node `json:"action_id"`
	Bank      string      `json:"bank"`
	State     string      `json:"state"`
	CreatedAt time.Time   `json:"created_at"`
	Amounts   []struct {
		Reference string `json:"reference"`
		Amount    string `json:"amount"`
	} `json:"amounts"`
}

// Reservations lists a record's live reservations in the banks that the key reaches, newest first.
func (g *Gate) Reservations(ctx context.Context, by ledger.Caller, setName, id string, page ledger.PageRequest,
) (ledger.Page[Reserved], error) {
	view, err := g.Records.Get(ctx, by, setName, id)
	if err != nil {
		return ledger.Page[Reserved]{}, err
	}
	var prefixes []string
	number := ""
	for _, name := range g.Policy.SetNames() {
		set := g.Policy.Set(name)
		switch owner := set.Owner(); {
		case owner == "":
		case set.Fields[owner].To == setName:
			prefixes = append(prefixes, set.OwnerKey(id)+record.NumberSuffix(""))
		case name == setName:
			data := record.Data(view.Data)
			if data == nil {
				data = view.Proposed
			}
			number = record.Fold(record.Number(id, data))
			prefixes = append(prefixes, set.OwnerKey(data.Text(owner))+record.NumberSuffix(number))
		}
	}
	rows, err := g.Ledger.DB.Query(ctx, `SELECT a.id, b.name, `+stateSQL+`, a.created_at,
			jsonb_agg(jsonb_build_object('reference', r.number, 'amount', r.amount::text) ORDER BY r.number)
		FROM unnest($1::text[]) AS prefix
		JOIN reservations r ON r.scope >= prefix COLLATE "C" AND r.scope < (prefix || chr(1114111)) COLLATE "C"
		JOIN actions a ON a.id = r.action JOIN banks b ON b.id = a.bank_id
		WHERE NOT r.released AND $2 IN ('', r.number) AND b.name LIKE ANY($3) AND ($4::bigint = 0 OR a.id < $4)
		GROUP BY a.id, b.name ORDER BY a.id DESC LIMIT $5`, prefixes, number, by.Key.BankPatterns(), page.After, page.Limit+1)
	if err != nil {
		return ledger.Page[Reserved]{}, err
	}
	reserved, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Reserved])
	return ledger.NewPage(reserved, page, func(r Reserved) int64 { return int64(r.ActionID) }), err
}
