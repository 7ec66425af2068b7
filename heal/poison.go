package heal

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/memory/sorter"
)

// batchSize bounds the memories whose text is in hand at once.
const batchSize = 200

func textOf(memory ledger.Opened) sorter.Text {
	read := parts.Of(memory)
	return sorter.Text{Body: read.Body(), Asides: read.Asides()}
}

// poison is a heal's claims and topic, as its later steps need them.
type poison struct {
	*sorter.Topic
	books      *ledger.Ledger
	tombstones claim.Set
	// sentences are the claimed ones, unless they have been purged.
	sentences []string
	// texts has the SHA-256 of each root.
	texts   map[string]bool
	evicted map[string]bool
}

func (h *Healer) poisonOf(ctx context.Context, db ledger.Querier, j job) (*poison, error) {
	p := &poison{Topic: &sorter.Topic{}, books: h.books, texts: map[string]bool{}}
	p.tombstones.Exact = map[int64][]ledger.Tombstone{}
	var all []ledger.Tombstone
	batch := &pgx.Batch{}
	h.books.QueueHealTombstones(batch, int64(j.id), func(t ledger.Tombstone) {
		all, p.tombstones.Exact[t.Digest] = append(all, t), []ledger.Tombstone{t}
		if claim.Kind(t.Kind) == claim.Sentence && t.Text != "" {
			p.sentences = append(p.sentences, t.Text)
		}
	})
	batch.Queue(`SELECT `+ledger.OpenedColumns+` FROM (`+ledger.MemoriesOf("$2")+`) n (id)
		JOIN memories_with_status m USING (id)
		WHERE EXISTS (SELECT FROM quarantine WHERE node = n.id AND heal_id = $1 AND reason = 'root') LIMIT $3`, j.id, j.root, batchSize).
		Query(func(rows pgx.Rows) error {
			roots, err := pgx.CollectRows(rows, h.books.RowToOpened)
			p.Everything = len(roots) == batchSize
			for _, root := range roots {
				p.Add(parts.Of(root).Body())
				p.Everything = p.Everything || root.Body.Text == ""
				p.texts[root.Envelope.SHA256] = root.Body.Text != ""
			}
			return err
		})
	err := ledger.Send(ctx, db, batch)
	p.tombstones.Wordings = claim.NewWordings(all)
	return p, err
}

func (p *poison) hits(memory parts.Parts, marks []parts.Mark) []claim.Hit {
	return p.tombstones.HitsIn(memory, marks, p.books.Digests(parts.Bare(marks)))
}

func (p *poison) hitsInText(text string) []claim.Hit {
	return p.hits(nil, parts.Part{Kind: parts.Text, Text: text}.Marks())
}

// Markers gives the digests of the claims that a text holds word for word.
func (p *poison) Markers(text string) (digests []int64) {
	for _, hit := range p.hitsInText(text) {
		if hit.Strength >= claim.Says {
			digests = append(digests, hit.Digest)
		}
	}
	return digests
}

func (p *poison) Evicted(document string) bool { return p.evicted[document] }
