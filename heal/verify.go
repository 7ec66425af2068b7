package heal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight/scrub"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/sensitive"
)

var errLeftovers = errors.New("the poison is still in Hindsight after a second eviction")

// verify asks Hindsight itself. What it finds is evicted once more before the heal fails.
func (h *Healer) verify(ctx context.Context, j job) error {
	checks, err := h.inspect(ctx, j)
	if err != nil {
		return err
	}
	if _, err := h.books.DB.Exec(ctx, `UPDATE heals SET checks = $2 WHERE id = $1`, j.id, checks); err != nil {
		return err
	}
	var places []string
	for _, check := range checks {
		if check.Found > 0 {
			places = append(places, fmt.Sprintf("%d in %s", check.Found, check.Name))
		}
	}
	var batch *pgx.Batch
	switch {
	case len(places) == 0:
		batch = j.moveTo(replaying)
		ledger.QueueLift(batch, j.by.Bank.ID, ledger.HoldDerived, j.id.name())
		j.queueEvent(batch, "verified", map[string]any{"checks": checks})
	case j.rounds == 0:
		batch = j.moveTo(evicting)
		batch.Queue(`UPDATE heals SET rounds = rounds + 1 WHERE id = $1`, j.id)
	default:
		return fmt.Errorf("%w: %s", errLeftovers, strings.Join(places, ", "))
	}
	return h.send(ctx, batch)
}

func (h *Healer) inspect(ctx context.Context, j job) ([]scrub.Check, error) {
	poison, err := h.evictedPoison(ctx, j)
	if err != nil {
		return nil, err
	}
	bank := h.upstream(j.by)
	documents := scrub.Check{Name: "documents"}
	for id := range poison.evicted {
		document, err := h.expectation(ctx, j, id)
		if err == nil {
			err = bank.CheckDocument(ctx, document, &documents)
		}
		if err != nil {
			return nil, err
		}
	}
	carried, err := ledger.Column[int64](ctx, h.books.DB, `SELECT digest FROM tombstones t WHERE heal_id = $1 AND EXISTS (
		SELECT FROM marks k JOIN memories_with_status m ON m.id = k.memory
		WHERE k.bank_id = t.bank_id AND k.digest = t.digest AND m.status = 'live')`, j.id)
	if err != nil {
		return nil, err
	}
	live := map[int64]bool{}
	for _, digest := range carried {
		live[digest] = true
	}
	checks, err := bank.Sweep(ctx, poison, func(document string) (kept bool, err error) {
		err = h.books.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM memories_with_status m WHERE bank_id = $2 AND document_id = $3 AND `+mayBeStored+`)`,
			j.id, j.by.Bank.ID, document).Scan(&kept)
		return kept, err
	}, live)
	return append([]scrub.Check{documents}, checks...), err
}

// mayBeStored is true of a memory m that Hindsight may hold as far as heal $1 goes: a live one, or one whose removal is another's job.
const mayBeStored = `(m.status = 'live' OR m.removed_at IS NULL
	AND NOT EXISTS (SELECT FROM quarantine WHERE node = m.id AND heal_id = $1 AND state <> 'released'))`

// expectation lists the marks that only the evicted parts of a document had.
func (h *Healer) expectation(ctx context.Context, j job, id string) (scrub.Document, error) {
	rows, err := h.books.DB.Query(ctx, `SELECT m.body, `+mayBeStored+` FROM memories_with_status m WHERE bank_id = $2 AND document_id = $3
		AND (`+mayBeStored+` OR EXISTS (SELECT FROM quarantine WHERE node = m.id AND heal_id = $1))`, j.id, j.by.Bank.ID, id)
	if err != nil {
		return scrub.Document{}, err
	}
	document := scrub.Document{ID: id}
	marks := map[bool][]sensitive.Mark{}
	var sealed []byte
	var stays bool
	_, err = pgx.ForEachRow(rows, []any{&sealed, &stays}, func() error {
		var body ledger.Body
		err := h.books.Unseal(sealed, &body)
		marks[stays] = append(marks[stays], sensitive.Marks(body.Text)...)
		document.Rebuilt = document.Rebuilt || stays
		return err
	})
	gone := map[string]bool{}
	for _, mark := range marks[false] {
		gone[mark.Key] = true
	}
	for _, mark := range marks[true] {
		delete(gone, mark.Key)
	}
	document.Holds = func(text string) bool {
		return slices.ContainsFunc(sensitive.Marks(text), func(mark sensitive.Mark) bool { return gone[mark.Key] })
	}
	return document, err
}
