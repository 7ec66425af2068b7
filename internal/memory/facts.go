package memory

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/text/sensitive"
)

// queueDocuments reads documents for a write. Their text is opened only where it may be compared.
func (s *Service) queueDocuments(batch *pgx.Batch, bankID int64, names, compared []string, documents map[string]document) {
	batch.Queue(`SELECT id, version,
			dirty OR EXISTS (SELECT FROM unvetted u WHERE u.bank_id = $1 AND u.document_id = d.id AND u.unread),
			doubted_at IS NOT NULL OR EXISTS (SELECT FROM writes w WHERE w.bank_id = $1 AND d.id = ANY(w.documents))
		FROM documents d WHERE bank_id = $1 AND id = ANY($2)`, bankID, names).
		Query(func(rows pgx.Rows) error {
			var id string
			var found document
			_, err := pgx.ForEachRow(rows, []any{&id, &found.version, &found.waiting, &found.writing}, func() error {
				documents[id] = found
				return nil
			})
			return err
		})
	batch.Queue(`SELECT `+ledger.MemoryColumns+`,
			CASE WHEN document_id = ANY($3) OR status IN ('hidden', 'vaulted') THEN body END, NULL::bytea
		FROM memories_with_status m WHERE bank_id = $1 AND document_id = ANY($2) AND document_id <> ''
		AND (status <> 'deleted' OR removed_at IS NULL) ORDER BY id`, bankID, names, compared).
		Query(func(rows pgx.Rows) error {
			parts, err := pgx.CollectRows(rows, s.Ledger.RowToOpened)
			for _, part := range parts {
				found := documents[part.DocumentID]
				found.parts = append(found.parts, part)
				documents[part.DocumentID] = found
			}
			return err
		})
}

// readDocument reads one document with its text, and the bank's state.
func (s *Service) readDocument(ctx context.Context, caller ledger.Caller, id string) (ledger.BankState, document, error) {
	var state ledger.BankState
	documents := map[string]document{}
	batch := &pgx.Batch{}
	ledger.QueueBankState(batch, caller, &state)
	s.queueDocuments(batch, caller.Bank.ID, []string{id}, []string{id}, documents)
	err := ledger.Send(ctx, s.Ledger.DB, batch)
	return state, documents[id], err
}

// digestMarks completes the drafts' marks, and returns all their digests.
func (s *Service) digestMarks(ctx context.Context, caller ledger.Caller, drafts []*draft) ([]int64, error) {
	seen := map[int64]bool{}
	var digests []int64
	for _, d := range drafts {
		plain := make([]sensitive.Mark, len(d.marks))
		for i, m := range d.marks {
			plain[i] = m.Mark.Mark
		}
		backed, err := s.Assessor.Backed(ctx, caller, d.parts.Body(), plain)
		if err != nil {
			return nil, err
		}
		for i, digest := range s.Ledger.Digests(plain) {
			d.marks[i].digest, d.marks[i].backed = digest, backed[i]
			if !seen[digest] {
				digests, seen[digest] = append(digests, digest), true
			}
		}
	}
	return digests, nil
}

// readHistory adds to batch what the drafts' lineage depends on, and sends it.
func (s *Service) readHistory(ctx context.Context, in *intake, batch *pgx.Batch, drafts []*draft) (history, error) {
	caller := in.caller
	past := history{
		parents: map[ledger.Node]parent{}, carriers: map[int64][]ledger.Carrier{},
		tombstones: claim.Set{Exact: map[int64][]ledger.Tombstone{}}, withheldTexts: map[string][]int64{},
	}
	digests, err := s.digestMarks(ctx, caller, drafts)
	if err != nil {
		return past, err
	}
	var declared []ledger.Node
	var hashes []string
	for _, d := range drafts {
		declared, hashes = append(declared, d.entry.derivedFrom...), append(hashes, d.Envelope.SHA256)
	}
	bankID := caller.Bank.ID
	var carriers []ledger.Carrier
	ledger.QueueCarriers(batch, bankID, digests, &carriers)
	queueParents(batch, bankID, declared, past.parents)
	searched := slices.Clip(digests)
	for _, d := range drafts {
		for i, m := range d.cut {
			d.cut[i].digest = s.Ledger.Digest(m.Key)
			searched = append(searched, d.cut[i].digest)
		}
	}
	s.Ledger.QueueTombstonesMet(batch, bankID, searched, func(t ledger.Tombstone) {
		past.tombstones.Exact[t.Digest] = append(past.tombstones.Exact[t.Digest], t)
	})
	queueWithheldTexts(batch, past.withheldTexts, `SELECT DISTINCT hash, heal_id FROM unnest($2::text[]) AS hash,
		LATERAL (SELECT id FROM memories WHERE bank_id = $1 AND sha256 = hash AND hash <> $3 OFFSET 0) m,
		LATERAL (SELECT heal_id FROM quarantine WHERE node = m.id AND heal_id <> 0 AND state <> 'released' OFFSET 0) q`,
		bankID, hashes, sha256Of(""))
	if err := ledger.Send(ctx, s.Ledger.DB, batch); err != nil {
		return past, err
	}
	if past.tombstones.Wordings, err = s.wordingsAt(ctx, caller, in.state.Epoch); err != nil {
		return past, err
	}
	var withheld []ledger.Node
	for _, carrier := range carriers {
		past.carriers[carrier.Digest] = append(past.carriers[carrier.Digest], carrier)
		if carrier.Status.Withheld() {
			withheld = append(withheld, carrier.Memory)
		}
	}
	if len(withheld) == 0 {
		return past, nil
	}
	batch = ledger.NewLookups()
	queueParents(batch, bankID, withheld, past.parents)
	return past, ledger.Send(ctx, s.Ledger.DB, batch)
}

func queueWithheldTexts(batch *pgx.Batch, heals map[string][]int64, sql string, args ...any) {
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		var key string
		var heal int64
		_, err := pgx.ForEachRow(rows, []any{&key, &heal}, func() error {
			heals[key] = append(heals[key], heal)
			return nil
		})
		return err
	})
}

func queueParents(batch *pgx.Batch, bankID int64, nodes []ledger.Node, parents map[ledger.Node]parent) {
	if len(nodes) == 0 {
		return
	}
	batch.Queue(`SELECT id, trust, array(SELECT * FROM unbundled(served)), array(SELECT heal_id FROM quarantine WHERE node = n.id AND state <> 'released')
		FROM unnest($2::bigint[]) AS n (id), LATERAL (SELECT bank_id, trust, served FROM answers a WHERE a.id = n.id
			UNION ALL SELECT bank_id, effective_trust, '{}' FROM memories m WHERE m.id = n.id OFFSET 0) p
		WHERE bank_id = $1`, bankID, nodes).
		Query(func(rows pgx.Rows) error {
			for rows.Next() {
				var id ledger.Node
				var found parent
				if err := rows.Scan(&id, &found.trust, &found.served, &found.heals); err != nil {
					return err
				}
				parents[id] = found
			}
			return rows.Err()
		})
}

// namedSource identifies a source among those of one key in one bank.
type namedSource struct {
	class envelope.Class
	label string
}

func queueSources(batch *pgx.Batch, caller ledger.Caller, drafts []*draft, sources map[namedSource]ledger.Node) {
	var classes []envelope.Class
	var names []string
	for _, d := range drafts {
		if d.Envelope.SourceID != "" {
			classes, names = append(classes, d.Envelope.SourceClass), append(names, d.Envelope.SourceID)
		}
	}
	if len(names) == 0 {
		return
	}
	batch.Queue(`SELECT id, class, label FROM unnest($3::text[], $4::text[]) AS named (class, label),
		LATERAL (SELECT id FROM sources WHERE bank_id = $1 AND key_id = $2 AND class = named.class AND label = named.label OFFSET 0) s`,
		caller.Bank.ID, caller.Key.ID, classes, names).
		Query(func(rows pgx.Rows) error {
			var id ledger.Node
			var source namedSource
			_, err := pgx.ForEachRow(rows, []any{&id, &source.class, &source.label}, func() error {
				sources[source] = id
				return nil
			})
			return err
		})
}
