package ledger

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
)

// A fact cannot be tied to one part of its document, so an answer derives from them all. In a conversation that would
// be one more edge each turn. So every bundleSize parts are tied into a bundle, together with the bundle before, and an
// answer has edges from the latest bundle and the parts since. The answer that ties a bundle still has an edge from
// each of the new parts, so the first answer that served a memory is always one edge away.
const bundleSize = 32

// StandIns give, for each memory that is in a bundle, that bundle.
type StandIns map[Node]Node

// Shorten puts the bundles in the place of their memories.
func (s StandIns) Shorten(nodes []Node) []Node {
	if len(s) == 0 {
		return nodes
	}
	short := map[Node]bool{}
	for _, node := range nodes {
		if bundle, bundled := s[node]; bundled {
			node = bundle
		}
		short[node] = true
	}
	return slices.Sorted(maps.Keys(short))
}

// QueueBundles is for an answer that serves all of these documents' parts, which are in order. It finds the bundles
// that stand for some of them, and queues new ones for later answers.
func (l *Ledger) QueueBundles(ctx context.Context, batch *pgx.Batch, bankID int64, documents map[string][]*Memory) (StandIns, error) {
	var long []string
	for id, parts := range documents {
		if len(parts) >= bundleSize {
			long = append(long, id)
		}
	}
	if len(long) == 0 {
		return nil, nil
	}
	rows, err := l.DB.Query(ctx, `SELECT d.id, b.id, b.last, b.hash FROM unnest($2::text[]) d (id) LEFT JOIN LATERAL (
		SELECT id, last, hash FROM bundles WHERE bank_id = $1 AND document_id = d.id ORDER BY id DESC LIMIT 1) b ON true`, bankID, long)
	if err != nil {
		return nil, err
	}
	standIns := StandIns{}
	var document string
	var bundle, last Node
	var hash []byte
	_, err = pgx.ForEachRow(rows, []any{&document, &bundle, &last, &hash}, func() error {
		parts := documents[document]
		covered := parts[:slices.IndexFunc(parts, func(part *Memory) bool { return part.ID == last })+1]
		var members []Node
		// After a heal or a release the document has other parts, and its bundles start anew.
		if bytes.Equal(hash, hashOf(covered)) {
			members = append(members, bundle)
		} else {
			covered = nil
		}
		for _, part := range covered {
			standIns[part.ID] = bundle
		}
		if since := parts[len(covered):]; len(since) >= bundleSize {
			for _, part := range since {
				members = append(members, part.ID)
			}
			queueBundle(batch, bankID, document, members, parts)
		}
		return nil
	})
	return standIns, err
}

func queueBundle(batch *pgx.Batch, bankID int64, document string, members []Node, parts []*Memory) {
	trust := parts[0].Envelope.EffectiveTrust
	for _, part := range parts {
		trust = min(trust, part.Envelope.EffectiveTrust)
	}
	batch.Queue(`WITH tied AS (INSERT INTO bundles (id, bank_id, document_id, members, last, hash, trust)
			VALUES (nextval('node_numbers') * 16 + $1, $2, $3, $4, $5, $6, $7) RETURNING id, members),
		added AS (INSERT INTO edges (src, dst, inferred) SELECT unnest(members), id, false FROM tied)
		INSERT INTO graph_outbox (dst, srcs) TABLE tied`,
		int64(BundleNode), bankID, document, members, parts[len(parts)-1].ID, hashOf(parts), trust)
}

func hashOf(parts []*Memory) []byte {
	ids := make([]byte, 0, 8*len(parts))
	for _, part := range parts {
		ids = binary.BigEndian.AppendUint64(ids, uint64(part.ID))
	}
	sum := sha256.Sum256(ids)
	return sum[:]
}
