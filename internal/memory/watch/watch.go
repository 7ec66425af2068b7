// Package watch keeps the senders whose writes wait for an analyst's review.
package watch

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

// List is an installation's watches.
type List struct{ Ledger *ledger.Ledger }

// Request asks for a watch.
type Request struct {
	// Sender is an address, a domain or any other source id.
	Sender string `json:"sender"`
	Reason string `json:"reason"`
	// Banks are patterns. None stands for all that the key reaches.
	Banks []string `json:"banks,omitempty"`
}

// Watch is a sender whose writes wait for review.
type Watch struct {
	ID string `json:"id"`
	Request
	PlacedBy string    `json:"placed_by"`
	PlacedAt time.Time `json:"placed_at"`

	number int64
}

func digest(books *ledger.Ledger, sender string) int64 { return books.Digest("sender:" + sender) }

// QueueWatched sets in watched those of the Senders that are on watch in a bank.
func QueueWatched(batch *pgx.Batch, books *ledger.Ledger, bank string, senders []string, watched map[string]bool) {
	if len(senders) == 0 {
		return
	}
	digests := make([]int64, len(senders))
	for i, sender := range senders {
		digests[i] = digest(books, sender)
	}
	batch.Queue(`SELECT array(SELECT digest FROM watches WHERE digest = ANY($1) AND $2 LIKE ANY(likes))`, digests, bank).
		QueryRow(func(row pgx.Row) error {
			var found []int64
			err := row.Scan(&found)
			for i, sender := range senders {
				watched[sender] = slices.Contains(found, digests[i])
			}
			return err
		})
}

// Place starts a watch. If the sender is already watched in the same banks, it returns that watch.
func (l List) Place(ctx context.Context, by ledger.Caller, request Request) (Watch, error) {
	sender, banks := canonical(request.Sender), request.Banks
	if sender == "" {
		return Watch{}, fault.Invalid("sender: give an address, a domain or a source's id")
	}
	if len(banks) == 0 {
		banks = by.Key.Banks
	}
	banks = slices.Compact(slices.Sorted(slices.Values(banks)))
	if err := mayChange(by.Key, banks); err != nil {
		return Watch{}, err
	}
	var placed Watch
	err := l.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		added, err := ledger.Column[int64](ctx, tx, `INSERT INTO watches (digest, banks, likes, body, placed_by)
			VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING id`,
			digest(l.Ledger, sender), banks, identity.Key{Banks: banks}.BankPatterns(),
			l.Ledger.Seal(Request{Sender: sender, Reason: strings.TrimSpace(request.Reason)}), by.Key.Person)
		if err != nil {
			return err
		}
		found, err := l.read(ctx, tx, `digest = $1 AND banks = $2`, digest(l.Ledger, sender), banks)
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return fault.Conflict("watch_ended", "someone ended this watch just now; place it again if it is still needed")
		}
		if placed = found[0]; len(added) == 0 {
			return nil
		}
		return ledger.Send(ctx, tx, events(by, "watch.placed", placed))
	})
	return placed, err
}

// End stops a watch. What waits for review goes on waiting.
func (l List) End(ctx context.Context, by ledger.Caller, id string) (ended Watch, err error) {
	number, err := ledger.ParseID("watch", id)
	if err != nil {
		return ended, err
	}
	err = l.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		found, err := l.read(ctx, tx, visible+` AND id = $2 FOR UPDATE`, by.Key.BankPatterns(), number)
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return fault.NotFound("there is no watch %q", id)
		}
		ended = found[0]
		if err := mayChange(by.Key, ended.Banks); err != nil {
			return err
		}
		batch := events(by, "watch.ended", ended)
		batch.Queue(`DELETE FROM watches WHERE id = $1`, number)
		return ledger.Send(ctx, tx, batch)
	})
	return ended, err
}

// visible is true of a watch w that bears on a bank which the patterns $1 reach.
const visible = `(EXISTS (SELECT FROM unnest(w.banks) pattern WHERE pattern LIKE ANY($1))
	OR EXISTS (SELECT FROM banks b WHERE b.name LIKE ANY($1) AND b.name LIKE ANY(w.likes)))`

// Page lists the watches that bear on the key's banks, newest first.
func (l List) Page(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[Watch], error) {
	found, err := l.read(ctx, l.Ledger.DB, visible+` AND ($2::bigint = 0 OR id < $2) ORDER BY id DESC LIMIT $3`,
		by.Key.BankPatterns(), page.After, page.Limit+1)
	return ledger.NewPage(found, page, func(w Watch) int64 { return w.number }), err
}

func (l List) read(ctx context.Context, db ledger.Querier, where string, args ...any) ([]Watch, error) {
	rows, err := db.Query(ctx, `SELECT id, body, banks, placed_by, placed_at FROM watches w WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (w Watch, err error) {
		var body []byte
		if err := row.Scan(&w.number, &body, &w.Banks, &w.PlacedBy, &w.PlacedAt); err != nil {
			return w, err
		}
		w.ID, w.PlacedAt = fmt.Sprint("watch_", w.number), w.PlacedAt.UTC()
		return w, l.Ledger.Unseal(body, &w.Request)
	})
}

// mayChange relies on a pattern's having no wildcard but *: a key that reaches it as a name reaches all that it matches.
func mayChange(key identity.Key, banks []string) error {
	for _, pattern := range banks {
		if !key.Reaches(pattern) {
			return fault.Forbidden("bank_not_permitted", "this key does not reach all the banks of %q", pattern)
		}
	}
	return nil
}

// events leaves the sender out, since nothing can be erased from the audit chain.
func events(by ledger.Caller, event string, w Watch) *pgx.Batch {
	batch := &pgx.Batch{}
	for _, pattern := range w.Banks {
		by.Bank.Name = pattern
		ledger.QueueEvent(batch, by, event, w.ID, nil)
	}
	return batch
}
