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
	// Overrule releases even what another person has decided to keep in the vault.
	Overrule bool `json:"overrule,omitempty"`
	// DryRun changes nothing, and tells what a release would reverse.
	DryRun bool `json:"dry_run,omitempty"`
}

// Reviewed is a memory after a review.
type Reviewed struct {
	ID     ledger.Node   `json:"id"`
	Status ledger.Status `json:"status"`
	// Unverifies are the heals that found their lie in it, and that its release leaves unverified.
	Unverifies []healID `json:"unverifies,omitempty"`
	// Overrules is the other person whose decision its release reverses.
	Overrules string `json:"overrules,omitempty"`
}

func parseMemories(ids []string) (memories []ledger.Node, err error) {
	memories = make([]ledger.Node, len(ids))
	for i, id := range ids {
		if memories[i], err = ledger.ParseNode(id, ledger.MemoryNode); err != nil {
			return nil, err
		}
	}
	slices.Sort(memories)
	return slices.Compact(memories), nil
}

// Decide releases memories from every heal and from the scanner's verdict, or confirms
// them in the vault. It changes all of them or none, and a repeat changes nothing.
func (h *Healer) Decide(ctx context.Context, by ledger.Caller, decision Review) ([]Reviewed, error) {
	ids, err := parseMemories(decision.Memories)
	if err != nil {
		return nil, err
	}
	var reviewed []Reviewed
	err = ledger.Retry(ctx, func() error {
		return h.books.Transact(ctx, func(tx pgx.Tx) (err error) {
			reviewed, err = h.decide(ctx, tx, by, ids, decision)
			return err
		})
	})
	if err == nil && decision.Decision == "release" && !decision.DryRun {
		h.awaitRestored(ctx, by)
	}
	return reviewed, err
}

func (h *Healer) decide(ctx context.Context, tx pgx.Tx, by ledger.Caller, ids []ledger.Node, decision Review) ([]Reviewed, error) {
	// A purge, a containment or a colleague's decision cannot come between the check and the change.
	if err := ledger.LockBank(ctx, tx, by.Bank.ID); err != nil {
		return nil, err
	}
	release := decision.Decision == "release"
	memories, err := h.reviewable(ctx, tx, by, ids, release)
	if err != nil {
		return nil, err
	}
	reviewed, err := reversals(ctx, tx, by, ids, release)
	if err != nil || decision.DryRun {
		return reviewed, err
	}
	for _, one := range reviewed {
		if one.Overrules != "" && !decision.Overrule {
			return nil, fault.Conflict("already_decided", "%s has decided to keep %s in the vault; to release it all the same, overrule that",
				one.Overrules, one.ID)
		}
	}
	batch := &pgx.Batch{}
	if !release {
		queueVault(batch, by, memories)
	} else if err := h.queueRelease(ctx, batch, by, memories, reviewed); err != nil {
		return nil, err
	}
	batch.Queue(`SELECT status FROM memories_with_status WHERE id = ANY($1) ORDER BY id`, ids).Query(func(rows pgx.Rows) error {
		statuses, err := pgx.CollectRows(rows, pgx.RowTo[ledger.Status])
		for i, status := range statuses {
			reviewed[i].Status = status
		}
		return err
	})
	return reviewed, ledger.Send(ctx, tx, batch)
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
			return nil, notWithheld(ctx, tx, memories[i].Memory)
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

// notWithheld names the person who released the memory, if one did.
func notWithheld(ctx context.Context, tx pgx.Tx, memory ledger.Memory) error {
	var by string
	err := tx.QueryRow(ctx, `SELECT coalesce((SELECT ', released by ' || reviewed_by FROM quarantine
		WHERE node = $1 AND reviewed_at IS NOT NULL ORDER BY reviewed_at DESC LIMIT 1), '')`, memory.ID).Scan(&by)
	if err != nil {
		return err
	}
	return fault.Conflict("not_withheld", "%s is %s%s; to quarantine it, start a heal from it", memory.ID, memory.Status, by)
}

// reversals gives the memories as they are, oldest first, with what a release would go against.
func reversals(ctx context.Context, tx pgx.Tx, by ledger.Caller, ids []ledger.Node, release bool) ([]Reviewed, error) {
	rows, err := tx.Query(ctx, `SELECT id, status,
			array(SELECT heal_id FROM quarantine q WHERE $3 AND node = m.id AND `+ledger.FoundLie+` ORDER BY heal_id),
			(SELECT coalesce(min(reviewed_by), '') FROM quarantine
				WHERE $3 AND node = m.id AND state = 'vaulted' AND reviewer IS DISTINCT FROM $2)
		FROM memories_with_status m WHERE id = ANY($1) ORDER BY id`, ids, by.Key.PersonID, release)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Reviewed])
}

func queueVault(batch *pgx.Batch, by ledger.Caller, memories []ledger.Opened) {
	ids := make([]ledger.Node, len(memories))
	for i, memory := range memories {
		ids[i] = memory.ID
		if memory.Status != ledger.Vaulted {
			ledger.QueueEvent(batch, by, "memory.vaulted", memory.ID.String(), map[string]any{"was": memory.Status})
		}
	}
	ledger.QueueReviewed(batch, ids, vaulted, by.Key)
}

// queueRelease dismisses the incident of a harmless memory, and reopens those of a heal whose lie it brings back.
func (h *Healer) queueRelease(ctx context.Context, batch *pgx.Batch, by ledger.Caller, memories []ledger.Opened, reviewed []Reviewed) error {
	var ids, harmless []ledger.Node
	var unverified []int64
	for _, one := range reviewed {
		if !one.Status.Withheld() {
			continue
		}
		ids = append(ids, one.ID)
		detail := map[string]any{"was": one.Status}
		if one.Overrules != "" {
			detail["overrules"] = one.Overrules
		}
		ledger.QueueEvent(batch, by, "memory.released", one.ID.String(), detail)
		if len(one.Unverifies) == 0 {
			harmless = append(harmless, one.ID)
		}
		for _, heal := range one.Unverifies {
			unverified = append(unverified, int64(heal))
			job{id: heal, by: by}.queueEvent(batch, "lie_released", map[string]any{"memory": one.ID})
		}
	}
	ledger.QueueReopenUnder(batch, unverified)
	ledger.QueueIncidentState(batch, harmless, "dismissed")
	ledger.QueueReviewed(batch, ids, released, by.Key)
	ledger.QueueDirty(batch, ids)
	assess.QueueForget(batch, ids)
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
