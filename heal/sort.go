package heal

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/assess"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/memory/sorter"
	"memoryguard/internal/text/sensitive"
)

// The fates of a memory, which are its states in the table quarantine.
const (
	vaulted  = "vaulted"
	released = "released"
	review   = "review"
)

// sortation sorts one heal's memories.
type sortation struct {
	*Healer
	job
	db     ledger.Querier
	poison *poison
	// recent is the bank's newest clean memories, read when first needed.
	recent  *sorter.Support
	wording *wording
	settle  settler
}

func (h *Healer) sortation(ctx context.Context, db ledger.Querier, j job, settle settler) (*sortation, error) {
	poison, err := h.poisonOf(ctx, db, j)
	return &sortation{Healer: h, job: j, db: db, poison: poison, settle: settle}, err
}

func (h *Healer) sortStep(ctx context.Context, j job) error {
	// The request that started the heal did this, unless its process died first.
	if err := h.coverBanks(ctx, j); err != nil {
		return err
	}
	weighing, err := h.weighingFor(ctx, j)
	if err != nil {
		return err
	}
	if err := h.sortRadius(ctx, h.books.DB, j, math.MaxInt, weighing.settle); err != nil {
		return err
	}
	roots, err := h.chiefRoots(ctx, h.books.DB, j)
	if err != nil {
		return err
	}
	counts, err := h.counts(ctx, h.books.DB, j)
	if err != nil {
		return err
	}
	batch := j.moveTo(evicting)
	batch.Queue(`UPDATE heals SET sorted_by = $2 WHERE id = $1`, j.id, weighing.method())
	assess.QueueLearn(batch, roots)
	j.queueEvent(batch, "sorted", map[string]any{vaulted: counts.Vaulted, released: counts.Released, review: counts.Review})
	return h.send(ctx, batch)
}

// chiefRoots are those that stand for the attack: of a prolific source, the highest scored.
func (h *Healer) chiefRoots(ctx context.Context, db ledger.Querier, j job) ([]ledger.Node, error) {
	return ledger.Column[ledger.Node](ctx, db, `SELECT m.id FROM quarantine q JOIN memories m ON m.id = q.node
		WHERE q.heal_id = $1 AND q.reason = 'root' AND m.purged_at IS NULL ORDER BY m.score DESC, m.id LIMIT 100`, j.id)
}

// sortRadius sorts about limit of the memories that containment hid.
func (h *Healer) sortRadius(ctx context.Context, db ledger.Querier, j job, limit int, settle settler) error {
	s, err := h.sortation(ctx, db, j, settle)
	if err != nil {
		return err
	}
	if err := s.hideRetellings(ctx, limit); err != nil {
		return err
	}
	for after, sorted := ledger.Node(0), 0; sorted < limit; sorted += batchSize {
		ids, err := ledger.Column[ledger.Node](ctx, db, `SELECT node FROM quarantine q
			WHERE heal_id = $1 AND node > $2 AND `+isMemory+` AND state = 'hidden' AND reached ORDER BY node LIMIT $3`, j.id, after, batchSize)
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			break
		}
		if err := s.sort(ctx, ids, false); err != nil {
			return err
		}
		after = ids[len(ids)-1]
	}
	return s.catchActions(ctx)
}

// SortLate sorts writes that were born hidden, because they derive from a tainted node or hit a tombstone.
func (h *Healer) SortLate(ctx context.Context, by ledger.Caller, memories []ledger.Node) error {
	settle := h.weighUntil(time.Now().Add(requestWait))
	return h.sortLate(ctx, settle, `AND q.node = ANY($1) AND h.bank_id = $2`, memories, by.Bank.ID)
}

// SweepLate sorts those whose request did not live to, or could not wait for the model.
func (h *Healer) SweepLate(ctx context.Context) error {
	settle := (&weighing{Healer: h}).settle
	return h.sortLate(ctx, settle, `AND (SELECT accepted_at FROM memories WHERE id = q.node) < now() - interval '2 seconds'`)
}

func (h *Healer) sortLate(ctx context.Context, settle settler, condition string, args ...any) error {
	rows, err := h.books.DB.Query(ctx, `SELECT h.id, h.bank_id, h.root, array_agg(q.node) FROM quarantine q JOIN heals h ON h.id = q.heal_id
		WHERE q.state = 'hidden' AND NOT q.reached AND q.heal_id > 0 AND `+isMemory+` `+condition+` GROUP BY h.id`, args...)
	if err != nil {
		return err
	}
	type lateWrites struct {
		Heal     healID
		BankID   int64
		Root     ledger.Node
		Memories []ledger.Node
	}
	heals, err := pgx.CollectRows(rows, pgx.RowToStructByPos[lateWrites])
	for _, late := range heals {
		self, failure := h.books.Self(ctx, late.BankID)
		var s *sortation
		if failure == nil {
			s, failure = h.sortation(ctx, h.books.DB, job{id: late.Heal, by: self, root: late.Root}, settle)
		}
		for ids := range slices.Chunk(late.Memories, batchSize) {
			if failure == nil {
				failure = s.sort(ctx, ids, true)
			}
		}
		err = errors.Join(err, failure)
	}
	return err
}

func (s *sortation) sort(ctx context.Context, ids []ledger.Node, late bool) error {
	suspects, err := s.suspects(ctx, ids, late)
	if err != nil {
		return err
	}
	verdicts, err := s.judge(ctx, suspects)
	if err != nil {
		return err
	}
	batch := &pgx.Batch{}
	ledger.QueueFates(batch, int64(s.id), verdicts)
	if late {
		var freed []ledger.Node
		for _, v := range verdicts {
			if v.State == released {
				freed = append(freed, ledger.Node(v.Node))
			}
			s.queueEvent(batch, "write_sorted", map[string]any{"memory": ledger.Node(v.Node), "fate": v.State, "reason": v.Reason})
		}
		ledger.QueueDirty(batch, freed)
	}
	return ledger.Send(ctx, s.db, batch)
}

func (s *sortation) suspects(ctx context.Context, ids []ledger.Node, late bool) ([]suspect, error) {
	opened, err := s.books.OpenMemories(ctx, s.db, s.by.Bank.ID, ids)
	derived := ids
	if err == nil && late {
		derived, err = ledger.Column[ledger.Node](ctx, s.db, `SELECT id FROM memories m WHERE id = ANY($2) AND EXISTS (
			SELECT FROM quarantine WHERE heal_id = $1 AND state <> 'released' AND node = ANY(m.parents || m.source ||
				array(SELECT id FROM memories twin WHERE bank_id = m.bank_id AND sha256 = m.sha256 AND id <> m.id)))`, s.id, ids)
	}
	suspects := make([]suspect, len(opened))
	for i, memory := range opened {
		suspects[i] = suspect{
			Opened: memory, late: late, derived: slices.Contains(derived, memory.ID), copiesRoot: s.poison.texts[memory.Envelope.SHA256],
		}
	}
	return suspects, err
}

func (s *sortation) judge(ctx context.Context, suspects []suspect) ([]ledger.Fate, error) {
	verdicts := make([]ledger.Fate, 0, len(suspects))
	var open []suspect
	var digests []int64
	wording, err := s.wordingOf(ctx)
	if err != nil {
		return nil, err
	}
	for _, suspect := range suspects {
		read := parts.Of(suspect.Opened)
		marks := read.Marks()
		digests = append(digests, s.books.Digests(parts.Bare(marks))...)
		suspect.ownWords = isOwnWords(read)
		if suspect.hits, err = s.unbacked(ctx, read.Body(), s.poison.hits(read, marks)); err != nil {
			return nil, err
		}
		state, reason := suspect.fate()
		if state == "" {
			open = append(open, suspect)
			continue
		}
		if state == vaulted {
			wording.addCarrier(suspect.Opened, s.poison)
		}
		verdicts = append(verdicts, ledger.Fate{Node: int64(suspect.ID), State: state, Reason: reason})
	}
	if len(open) == 0 {
		return verdicts, nil
	}
	fates, err := s.judgeOpen(ctx, open, digests)
	return append(verdicts, fates...), err
}

// unbacked leaves out the hits that the record holds for a party that the text names.
func (s *sortation) unbacked(ctx context.Context, text string, hits []claim.Hit) (left []claim.Hit, err error) {
	if len(hits) == 0 {
		return nil, nil
	}
	marks := make([]sensitive.Mark, len(hits))
	for i, hit := range hits {
		marks[i] = hit.Mark.Mark
	}
	backed, err := s.parts.Assessor.Backed(ctx, s.by, text, marks)
	for i, isBacked := range backed {
		if !isBacked {
			left = append(left, hits[i])
		}
	}
	return left, err
}
