package audit

import (
	"cmp"
	"context"
	"math"

	"memoryguard/internal/ledger"
)

// Filter narrows the log. An empty field does not filter.
type Filter struct {
	// Banks are LIKE patterns. An event of no bank matches only a pattern for all.
	Banks       []string
	Bank, Actor string
	// Types are whole types or their first parts: "purge" takes in "purge.requested".
	Types    []string
	Subjects []string
}

func (c *Chain) read(ctx context.Context, f Filter, order string, after, before int64, limit int) ([]Entry, error) {
	for _, filter := range f.Types {
		if err := CheckType(filter); err != nil {
			return nil, err
		}
	}
	where := `seq > $1 AND seq < $2 AND bank LIKE ANY($4) AND $5 IN ('', bank) AND lower($6) IN ('', lower(actor))
		AND (coalesce(cardinality($7::text[]), 0) = 0 OR ARRAY[type, split_part(type, '.', 1)] && $7)`
	args := []any{after, before, limit, f.Banks, f.Bank, f.Actor, f.Types}
	if len(f.Subjects) > 0 {
		where, args = where+` AND subject = ANY($8)`, append(args, f.Subjects)
	}
	return entries(ctx, c.ledger.DB, where+` ORDER BY seq `+order+` LIMIT $3`, args...)
}

// List is the log, newest first.
func (c *Chain) List(ctx context.Context, filter Filter, page ledger.PageRequest) (ledger.Page[Entry], error) {
	if err := c.Seal(ctx); err != nil {
		return ledger.Page[Entry]{}, err
	}
	found, err := c.read(ctx, filter, "DESC", 0, cmp.Or(page.After, math.MaxInt64), page.Limit+1)
	return ledger.NewPage(found, page, func(e Entry) int64 { return e.Seq }), err
}

// After returns the entries that follow a place, oldest first, and the place to go on from.
func (c *Chain) After(ctx context.Context, filter Filter, after int64, limit int) (found []Entry, next int64, err error) {
	if err := c.Seal(ctx); err != nil {
		return nil, 0, err
	}
	if err := c.ledger.DB.QueryRow(ctx, `SELECT seq FROM audit_head`).Scan(&next); err != nil {
		return nil, 0, err
	}
	if found, err = c.read(ctx, filter, "ASC", after, next+1, limit); len(found) == limit {
		next = found[limit-1].Seq
	}
	return found, max(after, next), err
}
