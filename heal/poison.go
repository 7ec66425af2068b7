package heal

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/sorter"
	"memoryguard/internal/text/sensitive"
)

// batchSize bounds the memories whose text is in hand at once.
const batchSize = 200

// textOf leaves out the metadata that only says where a memory came from.
func textOf(memory ledger.Opened) sorter.Text {
	var item struct {
		Context  any
		Metadata jsondoc.Object
	}
	_ = json.Unmarshal(memory.Body.Item, &item) // Steering text has a list here, and no asides.
	for _, key := range []string{"source_class", "source_id", "session_id", "content_type", "derived_from"} {
		delete(item.Metadata, key)
	}
	return sorter.Text{Body: memory.Body.Text, Asides: jsondoc.Strings([]any{item.Context, item.Metadata})}
}

type tombstone struct {
	Digest int64 `json:"digest"`
	Origin int64 `json:"origin"`
	Weak   bool  `json:"weak"`
}

type tombstones map[int64]tombstone

func (t tombstones) queue(batch *pgx.Batch, j job) {
	batch.Queue(`INSERT INTO tombstones (bank_id, heal_id, digest, origin, weak)
		SELECT $1, $2, t.* FROM jsonb_to_recordset($3) t (digest bigint, origin bigint, weak boolean)`,
		j.by.Bank.ID, j.id, slices.AppendSeq([]tombstone{}, maps.Values(t)))
}

// addRoots adds to the plan the roots that it lacks, and their markers.
func (h *Healer) addRoots(ctx context.Context, db ledger.Querier, p *plan, roots []ledger.Node) error {
	fresh := slices.DeleteFunc(slices.Clone(roots), func(root ledger.Node) bool {
		_, known := slices.BinarySearch(p.roots, root)
		return known
	})
	if p.tombstones == nil {
		p.tombstones = tombstones{}
	}
	for ids := range slices.Chunk(fresh, batchSize) {
		opened, err := h.books.OpenMemories(ctx, db, p.by.Bank.ID, ids)
		if err != nil {
			return err
		}
		batch := ledger.NewLookups()
		for _, root := range opened {
			if err := h.queueMarkers(ctx, batch, p, root); err != nil {
				return err
			}
		}
		if err := ledger.Send(ctx, db, batch); err != nil {
			return err
		}
	}
	p.roots = roots
	return nil
}

func (h *Healer) queueMarkers(ctx context.Context, batch *pgx.Batch, p *plan, root ledger.Opened) error {
	text := textOf(root)
	marks := sorter.Marks(text)
	backed, err := h.parts.Assessor.Backed(ctx, p.by, text.Body, marks)
	if err != nil {
		return err
	}
	digests, histories := h.books.Digests(marks), make([]sorter.History, len(marks))
	for i := range marks {
		histories[i].Vouched = backed[i]
	}
	// What the source wrote while it was honest vouches for a mark as a more trusted memory does.
	batch.Queue(`SELECT d.place - 1, k.id, k.trust > $4 OR k.source = $5
		FROM unnest($2::bigint[]) WITH ORDINALITY d (digest, place), LATERAL (
			SELECT m.id, m.source, k.trust FROM marks k, LATERAL (SELECT * FROM memories_with_status WHERE id = k.memory OFFSET 0) m
			WHERE k.bank_id = $1 AND k.digest = d.digest AND k.memory < $3 AND m.status IN ('live', 'deleted')
				AND (m.source <> $5 OR m.accepted_at < $6)
			ORDER BY k.trust DESC LIMIT 16) k`,
		p.by.Bank.ID, digests, root.ID, root.Envelope.EffectiveTrust, p.root, p.since).
		Query(func(rows pgx.Rows) error {
			var place int
			var earlier int64
			var vouches bool
			_, err := pgx.ForEachRow(rows, []any{&place, &earlier, &vouches}, func() error {
				histories[place].Vouched = histories[place].Vouched || vouches
				histories[place].Earlier = append(histories[place].Earlier, earlier)
				return nil
			})
			for i, strength := range sorter.Markers(text, marks, histories) {
				if known, ok := p.tombstones[digests[i]]; strength != sorter.NoMarker && (!ok || known.Weak) {
					p.tombstones[digests[i]] = tombstone{digests[i], int64(root.ID), strength == sorter.Weak}
				}
			}
			return err
		})
	return nil
}

// poison is a heal's markers and topic, as its later steps need them.
type poison struct {
	*sorter.Topic
	digest     func(string) int64
	tombstones tombstones
	// onRecord are the markers that the record holds for some party.
	onRecord map[int64]bool
	evicted  map[string]bool
}

func (h *Healer) poisonOf(ctx context.Context, db ledger.Querier, j job) (*poison, error) {
	p := &poison{Topic: &sorter.Topic{}, digest: h.books.Digest, tombstones: tombstones{}, onRecord: map[int64]bool{}}
	batch := &pgx.Batch{}
	batch.Queue(`SELECT digest, origin, weak, EXISTS (SELECT FROM record_marks r WHERE r.digest = t.digest)
		FROM tombstones t WHERE heal_id = $1`, j.id).Query(func(rows pgx.Rows) error {
		var t tombstone
		var onRecord bool
		_, err := pgx.ForEachRow(rows, []any{&t.Digest, &t.Origin, &t.Weak, &onRecord}, func() error {
			p.tombstones[t.Digest], p.onRecord[t.Digest] = t, onRecord
			return nil
		})
		return err
	})
	batch.Queue(`SELECT `+ledger.OpenedColumns+` FROM (`+ledger.MemoriesOf("$2")+`) n (id)
		JOIN memories_with_status m USING (id)
		WHERE EXISTS (SELECT FROM quarantine WHERE node = n.id AND heal_id = $1 AND reason = 'root') LIMIT $3`, j.id, j.root, batchSize).
		Query(func(rows pgx.Rows) error {
			roots, err := pgx.CollectRows(rows, h.books.RowToOpened)
			p.Everything = len(roots) == batchSize
			for _, root := range roots {
				p.Add(root.Body.Text)
				p.Everything = p.Everything || root.Body.Text == ""
			}
			return err
		})
	return p, ledger.Send(ctx, db, batch)
}

func (p *poison) strength(mark sensitive.Mark) sorter.Strength {
	switch t, ok := p.tombstones[p.digest(mark.Key)]; {
	case !ok:
		return sorter.NoMarker
	case t.Weak:
		return sorter.Weak
	}
	return sorter.Strong
}

// Markers leaves out what the record holds, which may rightly be anywhere.
func (p *poison) Markers(text string) []int64 {
	var digests []int64
	for _, mark := range sorter.Carried(sensitive.Marks(text), p.strength) {
		if digest := p.digest(mark.Key); !p.onRecord[digest] {
			digests = append(digests, digest)
		}
	}
	return digests
}

func (p *poison) Evicted(document string) bool { return p.evicted[document] }
