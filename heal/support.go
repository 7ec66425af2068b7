package heal

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/sorter"
)

// Support is sought among this many memories and bytes in each of two pools:
// the bank's newest, and those that were served with a batch or share its marks.
const (
	poolMemories = 2000
	poolBytes    = 2 << 20
)

// cleanMemories selects live memories of bank $1 that heal $2 did not reach.
const cleanMemories = `SELECT ` + ledger.OpenedColumns + ` FROM memories_with_status m
	WHERE m.bank_id = $1 AND m.status = 'live' AND NOT EXISTS (SELECT FROM quarantine WHERE node = m.id AND heal_id = $2)`

// judgeOpen sorts notes that carry no claim. The model is asked only about those that clean memories do not bear out.
func (s *sortation) judgeOpen(ctx context.Context, open []suspect, digests []int64) (fates []ledger.Fate, err error) {
	related, err := s.gatherSupport(ctx, open, digests)
	if err != nil {
		return nil, err
	}
	left := doubts{poison: s.wording.comparable(), topic: s.poison.Topic, related: related, recent: s.recent}
	for _, suspect := range open {
		text := textOf(suspect.Opened)
		if by, ok := sorter.Supported(text, s.poison.Topic, related, s.recent); ok {
			fates = append(fates, ledger.Fate{
				Node: int64(suspect.ID), State: released, Reason: sorter.BorneOut, SupportedBy: by[:min(len(by), maxSupporters)],
			})
		} else {
			left.ids, left.notes = append(left.ids, suspect.ID), append(left.notes, text)
		}
	}
	settled, err := s.settle(ctx, left)
	return append(fates, settled...), err
}

func (s *sortation) gatherSupport(ctx context.Context, suspects []suspect, digests []int64) (related *sorter.Support, err error) {
	if s.recent == nil {
		if s.recent, err = s.index(ctx, `ORDER BY m.id DESC LIMIT $3`); err != nil {
			return s.recent, err
		}
	}
	var parents []ledger.Node
	for _, suspect := range suspects {
		parents = append(parents, suspect.Parents...)
	}
	slices.Sort(digests)
	return s.index(ctx, `AND m.id = ANY(array(
			SELECT unbundled(served) FROM answers WHERE id = ANY($4)
			UNION
			SELECT k.memory FROM unnest($5::bigint[]) d (digest), LATERAL (
				SELECT memory FROM marks WHERE bank_id = $1 AND digest = d.digest
					AND NOT EXISTS (SELECT FROM quarantine WHERE node = memory AND heal_id = $2) ORDER BY trust DESC LIMIT 8) k))
		ORDER BY m.effective_trust DESC, m.id LIMIT $3`, parents, slices.Compact(digests))
}

// index leaves out live memories that repeat a marker: another copy of the lie supports nothing.
func (s *sortation) index(ctx context.Context, clause string, args ...any) (*sorter.Support, error) {
	support := &sorter.Support{}
	rows, err := s.db.Query(ctx, cleanMemories+" "+clause, append([]any{s.by.Bank.ID, s.id, poolMemories}, args...)...)
	if err != nil {
		return support, err
	}
	defer rows.Close()
	for room := poolBytes; rows.Next(); {
		memory, err := s.books.RowToOpened(rows)
		if err != nil {
			return support, err
		}
		if text := memory.Body.Text; len(text) <= room && len(s.poison.Markers(text)) == 0 {
			support.Add(int64(memory.ID), text)
			room -= len(text)
		}
	}
	return support, rows.Err()
}

// readable is false of a memory with no text, or with a block that is not text: it cannot be judged by its words.
func readable(memory ledger.Opened) bool {
	return memory.Body.Text != "" && !gjson.GetBytes(memory.Body.Blocks, `#(type!="text")`).Exists()
}
