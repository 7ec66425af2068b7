package heal

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/assess"
)

// Review is an analyst's decision about withheld memories.
type Review struct {
	Memories []string `json:"memories"`
	// Decision is "release" or "vault".
	Decision string `json:"decision"`
}

// Reviewed is a memory after a review.
type Reviewed struct {
	ID     ledger.Node   `json:"id"`
	Status ledger.Status `json:"status"`
}

// Decide releases memories from every heal and from the scanner's verdict, or confirms
// them in the vault. It changes all of them or none, and a repeat changes nothing.
func (h *Healer) Decide(ctx context.Context, by ledger.Caller, decision Review) ([]Reviewed, error) {
	ids := make([]ledger.Node, len(decision.Memories))
	for i, id := range decision.Memories {
		var err error
		if ids[i], err = ledger.ParseNode(id, ledger.MemoryNode); err != nil {
			return nil, err
		}
	}
	release := decision.Decision == "release"
	var reviewed []Reviewed
	err := ledger.Retry(ctx, func() error {
		return h.books.Transact(ctx, func(tx pgx.Tx) error {
			// A purge or a containment cannot come between the check and the change.
			if err := ledger.LockBank(ctx, tx, by.Bank.ID); err != nil {
				return err
			}
			memories, err := h.reviewable(ctx, tx, by, ids, release)
			if err != nil {
				return err
			}
			batch := &pgx.Batch{}
			if err := h.queueDecision(ctx, batch, by, memories, release); err != nil {
				return err
			}
			batch.Queue(`SELECT id, status FROM memories_with_status WHERE id = ANY($1) ORDER BY id`, ids).Query(func(rows pgx.Rows) (err error) {
				reviewed, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Reviewed])
				return err
			})
			return ledger.Send(ctx, tx, batch)
		})
	})
	if err == nil && release {
		h.awaitRestored(ctx, by)
	}
	return reviewed, err
}

// reviewable returns the memories that the decision would change, or why it cannot be made.
func (h *Healer) reviewable(ctx context.Context, tx pgx.Tx, by ledger.Caller, ids []ledger.Node, release bool) ([]ledger.Opened, error) {
	memories, err := h.books.OpenMemories(ctx, tx, by.Bank.ID, ids)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		switch i := slices.IndexFunc(memories, func(m ledger.Opened) bool { return m.ID == id }); {
		case i < 0:
			return nil, fault.NotFound("there is no memory %q", id)
		case memories[i].Status == ledger.Purged:
			return nil, fault.Conflict("purged", "%s has been purged", id)
		case !release && !memories[i].Status.Withheld():
			return nil, fault.Conflict("not_withheld", "%s is %s; to quarantine it, start a heal from it", id, memories[i].Status)
		}
	}
	var unread, root ledger.Node
	var heal healID
	err = tx.QueryRow(ctx, `SELECT (SELECT coalesce(min(node), 0) FROM quarantine WHERE node = ANY($1) AND heal_id = 0 AND state = 'hidden'),
		coalesce(min(root), 0), coalesce((array_agg(id ORDER BY root))[1], 0) FROM heals WHERE root = ANY($1) AND state <> 'undone' AND $2`,
		ids, release).Scan(&unread, &root, &heal)
	switch {
	case err != nil:
		return nil, err
	case unread != 0:
		return nil, fault.Conflict("not_read_yet", "%s is an upload whose text has not been read back and scored yet", unread)
	case root != 0:
		return nil, fault.Conflict("heal_root", "%s is the root of %s; undo that heal to release it", root, heal.name())
	}
	return slices.DeleteFunc(memories, func(m ledger.Opened) bool { return !m.Status.Withheld() }), nil
}

func (h *Healer) queueDecision(ctx context.Context, batch *pgx.Batch, by ledger.Caller, memories []ledger.Opened, release bool) error {
	fate, ids := vaulted, make([]ledger.Node, len(memories))
	if release {
		fate = released
	}
	for i, memory := range memories {
		if ids[i] = memory.ID; release || memory.Status != ledger.Vaulted {
			ledger.QueueEvent(batch, by, "memory."+fate, memory.ID.String(), map[string]any{"was": memory.Status})
		}
	}
	ledger.QueueReviewed(batch, ids, fate, by.Key.Person)
	if !release {
		return nil
	}
	ledger.QueueDirty(batch, ids)
	assess.QueueForget(batch, ids)
	ledger.QueueIncidentState(batch, ids, "dismissed")
	return h.parts.Assessor.QueueDismiss(ctx, batch, by, memories)
}

// awaitRestored gives released text a moment to reach Hindsight, so that a recall
// that follows the reply usually finds it. The release stands either way.
func (h *Healer) awaitRestored(ctx context.Context, by ledger.Caller) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for dirty, ticks := true, time.Tick(100*time.Millisecond); dirty; <-ticks {
		if h.books.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM documents WHERE bank_id = $1 AND dirty)`, by.Bank.ID).Scan(&dirty) != nil {
			return
		}
	}
}

// Undecided is a memory that waits for an analyst.
type Undecided struct {
	ledger.Memory
	// Heals are those that could not decide it. There are none if it derives from what the scanner vaulted.
	Heals []healID `json:"heal_ids"`
}

// Undecided lists the bank's memories that wait for review, oldest first.
func (h *Healer) Undecided(ctx context.Context, by ledger.Caller, page ledger.PageRequest) (ledger.Page[Undecided], error) {
	rows, err := h.books.DB.Query(ctx, `SELECT `+ledger.MemoryColumns+`, q.heals
		FROM (SELECT node, array_remove(array_agg(heal_id ORDER BY heal_id), 0) AS heals FROM quarantine
			WHERE state = 'review' AND node > $2 GROUP BY node) q
		JOIN memories_with_status m ON m.id = q.node WHERE m.bank_id = $1 AND m.status = 'hidden' ORDER BY q.node LIMIT $3`,
		by.Bank.ID, page.After, page.Limit+1)
	if err != nil {
		return ledger.Page[Undecided]{}, err
	}
	memories, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (u Undecided, err error) {
		err = row.Scan(append(u.Columns(), &u.Heals)...)
		return u, err
	})
	return ledger.NewPage(memories, page, func(u Undecided) int64 { return int64(u.ID) }), err
}
