package vault

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/assess"
)

const maxRemaining = 1000

// purgeOutcome is what a purge erased and what it left.
type purgeOutcome struct {
	// Erased counts the values erased or masked, by table and column.
	Erased map[string]int64 `json:"erased"`
	// Remaining are the first memories, not on the list, that repeat what only the purged ones said.
	Remaining []ledger.Node `json:"remaining"`
}

// erase carries the purge out, under the bank's lock. Ids, edges and keyed digests
// stay, so lineage holds and a tombstone still knows the lie if it comes back.
func (s *survey) erase(ctx context.Context, tx pgx.Tx, shown []copyGroup) error {
	if lingering, err := inHindsight(ctx, tx, s.purge.Memories); err != nil {
		return err
	} else if len(lingering) > 0 {
		return fault.Unavailable("not_evicted", "Hindsight may still hold %s; try again", lingering[0])
	}
	// The approver has just written this note, so has seen it.
	note := copyGroup{Part: notePart, Effect: mask, Rows: []int64{s.purge.number}}
	s.suspects[notePart] = append(s.suspects[notePart], s.purge.number)
	fates, err := s.judge(ctx, tx)
	if err != nil {
		return err
	}
	fates = withinShown(fates, append(slices.Clip(shown), note))

	outcome := purgeOutcome{Erased: map[string]int64{}, Remaining: []ledger.Node{}}
	outcome.Remaining = append(outcome.Remaining, s.repeating[:min(len(s.repeating), maxRemaining)]...)
	batch := &pgx.Batch{}
	ledger.QueuePurged(batch, s.purge.Memories, func(erased int64) {
		if erased > 0 {
			outcome.Erased["memories.body"] = erased
		}
	})
	assess.QueueForget(batch, s.purge.Memories)
	for _, f := range fates {
		if f.effect != keep {
			outcome.Erased[s.queueFate(batch, f)]++
		}
	}
	if err := ledger.Send(ctx, tx, batch); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `UPDATE purges SET outcome = $2, copies = $3, traces = coalesce($4::bigint[], '{}') WHERE id = $1`,
		s.purge.number, outcome, group(fates), s.traces)
	return err
}

// queueFate erases or masks one row, and names its column.
func (s *survey) queueFate(batch *pgx.Batch, f fate) string {
	if f.part == sourcePart {
		batch.Queue(`UPDATE sources SET label = NULL WHERE id = $1`, f.row)
		return "sources.label"
	}
	p := places[slices.IndexFunc(places, func(p place) bool { return p.part == f.part })]
	var content []byte
	switch {
	case f.effect == mask:
		if object, ok := f.masked.(jsondoc.Object); ok && p.flagsMask {
			object["masked"] = true
		}
		content = s.ledger.Seal(f.masked)
	case p.final:
		content = s.ledger.Seal("")
	}
	batch.Queue(fmt.Sprintf(`UPDATE %s SET %s = $2 WHERE id = $1`, p.table, p.column), f.row, content)
	return p.table + "." + p.column
}
