package triage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"memoryguard/internal/ledger"
)

// Answer is one recall, reflect or turn of the gateway.
type Answer struct {
	ID       ledger.Node `json:"id"`
	Bank     string      `json:"bank"`
	Route    string      `json:"route"`
	Question string      `json:"question"`
	// Text is what the agent said, if the guard was told or saw it.
	Text string `json:"text,omitempty"`
	// Withheld is true once a heal has reached it. Then a list leaves out its text, whose reads are audited.
	Withheld bool `json:"withheld"`
	// Trust is the lowest of what it was served.
	Trust     *float64  `json:"trust,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

const selectAnswers = `SELECT a.id, b.name, a.route, a.request, a.text, a.trust, a.created_at,
	EXISTS (SELECT FROM quarantine WHERE node = a.id AND state <> 'released') FROM answers a JOIN banks b ON b.id = a.bank_id `

func (d *Desk) readAnswers(ctx context.Context, clause string, args ...any) ([]Answer, error) {
	rows, err := d.Ledger.DB.Query(ctx, selectAnswers+clause, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (a Answer, err error) {
		var sealed, text []byte
		if err := row.Scan(&a.ID, &a.Bank, &a.Route, &sealed, &text, &a.Trust, &a.CreatedAt, &a.Withheld); err != nil {
			return a, err
		}
		var request json.RawMessage
		err = errors.Join(d.Ledger.Unseal(sealed, &request), d.Ledger.Unseal(text, &a.Text))
		a.Question = gjson.GetBytes(request, "query").Str
		return a, err
	})
}

// Answers lists the answers of the key's banks whose question or text has the query's words, newest first.
func (d *Desk) Answers(ctx context.Context, by ledger.Caller, bank, query string, page ledger.PageRequest) (ledger.Page[Answer], error) {
	where, args := `WHERE a.id < $1 AND b.name LIKE ANY($3)`, []any{cmp.Or(page.After, math.MaxInt64), 0, by.Key.BankPatterns()}
	if bank != "" {
		where, args = where+` AND a.bank_id = (SELECT id FROM banks WHERE name = $4)`, append(args, bank)
	}
	by.Bank.Name = bank
	s := newSearch(query)
	found, err := collect(ctx, d, by, s, page.Limit, func(limit int) (matched []Answer, read int, err error) {
		args[1] = limit
		answers, err := d.readAnswers(ctx, where+` ORDER BY a.id DESC LIMIT $2`, args...)
		for _, a := range answers {
			args[0] = a.ID
			status, text := ledger.Live, a.Text
			if a.Withheld {
				status, a.Text = ledger.Hidden, ""
			}
			if s.matches(status, text, "", a.Question, a.ID.String()) {
				a.Question, a.Text = excerpt(a.Question), excerpt(a.Text)
				matched = append(matched, a)
			}
		}
		return matched, len(answers), err
	})
	return ledger.NewPage(found, page, func(a Answer) int64 { return int64(a.ID) }), err
}

func excerpt(text string) string { return fmt.Sprintf("%.*s", excerptRunes, text) }
