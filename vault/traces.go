package vault

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/sensitive"
)

// traceKeys are the keys by which a copy of a memory is known: its values, its sentences and its sender. A name, or
// the host of a link, is too weak a sign to erase by.
func traceKeys(memory ledger.Opened) []string {
	keys := valueKeys(memory.Envelope.SourceID)
	for _, mark := range parts.Of(memory).Marks() {
		hostOfLink := mark.Value == sensitive.Host && strings.Contains(mark.Words, "/")
		if mark.Kind != sensitive.PhraseMark && !hostOfLink {
			keys = append(keys, mark.Key)
		}
	}
	return keys
}

func valueKeys(texts ...string) (keys []string) {
	for _, text := range texts {
		for _, value := range sensitive.Find(text) {
			keys = append(keys, value.Mark().Key)
		}
	}
	return keys
}

// readTraces takes the traces from the memories' text, and from earlier purges for text that is gone already.
func (s *survey) readTraces(ctx context.Context, db ledger.Querier) (err error) {
	s.traces, err = ledger.Column[int64](ctx, db, `SELECT unnest(traces) FROM purges
		WHERE bank_id = @bank AND memories && @memories`, s.args(nil))
	if err != nil {
		return err
	}
	for some := range slices.Chunk(s.purge.Memories, 50) {
		opened, err := s.ledger.OpenMemories(ctx, db, s.bankID, some)
		if err != nil {
			return err
		}
		for _, memory := range opened {
			for _, key := range traceKeys(memory) {
				s.traces = append(s.traces, s.ledger.Digest(key))
			}
		}
	}
	slices.Sort(s.traces)
	s.traces = slices.Compact(s.traces)
	return nil
}

// ownTraces finds the traces that are the purge's to erase: neither the record nor a live memory has them, and they
// name no sender whose other memories stay. Those that a held or open memory has too are marked to stay.
func (s *survey) ownTraces(ctx context.Context, db ledger.Querier) error {
	own, err := ledger.Column[int64](ctx, db, `SELECT d.digest FROM unnest(@traces::bigint[]) d (digest)
		WHERE NOT EXISTS (SELECT FROM record_marks WHERE digest = d.digest)
		AND NOT EXISTS (SELECT FROM marks WHERE bank_id = @bank AND digest = d.digest
			AND (SELECT status FROM memories_with_status WHERE id = memory) = 'live')`,
		s.args(pgx.NamedArgs{"traces": s.traces}))
	if err != nil {
		return err
	}
	s.own, s.repeating = map[int64]reason{}, nil
	for _, digest := range own {
		s.own[digest] = ""
	}
	var (
		memory  ledger.Node
		digests []int64
	)
	rows, _ := db.Query(ctx, `SELECT memory, array_agg(digest) FROM marks JOIN memories m ON m.id = memory
		WHERE marks.bank_id = @bank AND digest = ANY(@own) AND m.body IS NOT NULL AND memory <> ALL(@memories)
		GROUP BY memory ORDER BY memory`, s.args(pgx.NamedArgs{"own": own}))
	if _, err := pgx.ForEachRow(rows, []any{&memory, &digests}, func() error {
		s.repeating = append(s.repeating, memory)
		for _, digest := range digests {
			s.own[digest] = strongest(s.own[digest], s.spared[memory])
		}
		return nil
	}); err != nil {
		return err
	}
	senders, err := ledger.Column[string](ctx, db, `SELECT DISTINCT source_id FROM memories
		WHERE bank_id = @bank AND purged_at IS NULL AND id <> ALL(@memories)`, s.args(nil))
	for _, key := range valueKeys(senders...) {
		delete(s.own, s.ledger.Digest(key))
	}
	return err
}
