package ledger

import (
	"strconv"

	"memoryguard/internal/fault"
)

// PageRequest asks for the rows that follow a cursor.
type PageRequest struct {
	// After is the position of the last row already seen, or 0 on the first page.
	After int64
	Limit int
}

// Page is one page of a list.
type Page[T any] struct {
	Items      []T    `json:"items"`
	NextCursor string `json:"next_cursor,omitempty"`
}

// ParsePage reads a list's optional cursor and limit parameters.
func ParsePage(cursor *string, limit *int) (PageRequest, error) {
	page := PageRequest{Limit: 100}
	if limit != nil {
		page.Limit = *limit
	}
	if cursor == nil || *cursor == "" {
		return page, nil
	}
	var err error
	if page.After, err = strconv.ParseInt(*cursor, 10, 64); err != nil || page.After < 0 {
		return page, fault.Invalid("the cursor must be the next_cursor of an earlier page")
	}
	return page, nil
}

// NewPage makes a page of rows fetched with LIMIT request.Limit+1.
func NewPage[T any](rows []T, request PageRequest, position func(T) int64) Page[T] {
	if len(rows) <= request.Limit {
		return Page[T]{Items: append([]T{}, rows...)}
	}
	rows = rows[:request.Limit]
	return Page[T]{Items: rows, NextCursor: strconv.FormatInt(position(rows[len(rows)-1]), 10)}
}
