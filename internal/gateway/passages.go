package gateway

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/gateway/passage"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// The kinds of passage.
const (
	recalled = "recalled"
	said     = "said"
	system   = "system"
)

// maxRecognised bounds the results of other tools than the memory's in which recalled text is looked for.
const maxRecognised = 64 << 10

// passageRow is a passage with the memories or the answer that it is of.
type passageRow struct {
	passage.Passage
	Kind  string
	Nodes []int64
	// Trust is the lowest among the nodes. It is read, not stored.
	Trust float64 `json:"-"`
}

func (g *Gateway) passagesOf(text, kind string, nodes ...ledger.Node) (rows []passageRow) {
	numbers := make([]int64, len(nodes))
	for i, node := range nodes {
		numbers[i] = int64(node)
	}
	for _, found := range passage.Read(text, g.Ledger.Digest).Passages() {
		rows = append(rows, passageRow{Passage: found.Passage, Kind: kind, Nodes: numbers})
	}
	return rows
}

// queuePassages stores passages. One that several texts have is of all their nodes.
func queuePassages(batch *pgx.Batch, bankID int64, rows []passageRow) {
	merged := map[int64]passageRow{}
	for _, row := range rows {
		row.Nodes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(row.Nodes, merged[row.Digest].Nodes))))
		merged[row.Digest] = row
	}
	if len(merged) == 0 {
		return
	}
	batch.Queue(`INSERT INTO gateway_passages (probe, bank_id, digest, kind, words, nodes)
		SELECT "Probe", $1, "Digest", "Kind", "Words", coalesce("Nodes", '{}')
		FROM jsonb_to_recordset($2) p ("Probe" bigint, "Digest" bigint, "Kind" text, "Words" integer, "Nodes" bigint[]) ORDER BY "Digest"
		ON CONFLICT (probe, bank_id, digest, kind) DO UPDATE SET nodes = excluded.nodes, seen_at = now()`,
		bankID, slices.Collect(maps.Values(merged)))
}

func (g *Gateway) passages(ctx context.Context, bankID int64, probes []int64, kinds ...string) (found []passageRow, err error) {
	if len(probes) == 0 {
		return nil, nil
	}
	slices.Sort(probes)
	batch := ledger.NewLookups()
	// An answer that retention has dropped is no longer a parent.
	batch.Queue(`SELECT probe, digest, words, kind, n.nodes, coalesce(n.trust, 0) FROM gateway_passages p, LATERAL (
			SELECT array_agg(id) AS nodes, min(trust) AS trust FROM (
				SELECT id, effective_trust AS trust FROM memories WHERE id = ANY(p.nodes)
				UNION ALL SELECT id, trust FROM bundles WHERE id = ANY(p.nodes)
				UNION ALL SELECT id, trust FROM answers WHERE id = ANY(p.nodes)) each) n
		WHERE probe = ANY($2) AND bank_id = $1 AND kind = ANY($3)`, bankID, slices.Compact(probes), kinds).
		Query(func(rows pgx.Rows) error {
			found, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (p passageRow, err error) {
				err = row.Scan(&p.Probe, &p.Digest, &p.Words, &p.Kind, &p.Nodes, &p.Trust)
				return p, err
			})
			return err
		})
	err = ledger.Send(ctx, g.Ledger.DB, batch)
	return found, err
}

// recalledIn notes the recalled passages of a text. A system prompt keeps the sentences that it had
// first, so that nobody can have them cut by getting them into a memory.
func recalledIn(words *passage.Text, index int, known []passageRow, isSystem bool) (notes []note) {
	var own []plaintext.Span
	for _, row := range known {
		if row.Kind == system && isSystem {
			own = append(own, words.Find(row.Passage)...)
		}
	}
	for _, row := range known {
		if row.Kind != recalled {
			continue
		}
		for _, span := range words.Find(row.Passage) {
			if slices.ContainsFunc(own, func(o plaintext.Span) bool { return o.Start <= span.Start && span.End <= o.End }) {
				continue
			}
			n := note{Text: index, Start: span.Start, End: span.End, Recalled: true, Trust: row.Trust}
			for _, node := range row.Nodes {
				n.Nodes = append(n.Nodes, ledger.Node(node))
			}
			notes = append(notes, n)
		}
	}
	slices.SortFunc(notes, func(a, b note) int { return cmp.Compare(a.Start, b.Start) })
	return notes
}

func ownPassages(words *passage.Text, notes []note) (own []passageRow) {
	for _, found := range words.Passages() {
		if !slices.ContainsFunc(notes, func(n note) bool { return n.Start < found.End && found.Start < n.End }) {
			own = append(own, passageRow{Passage: found.Passage, Kind: system})
		}
	}
	return own
}

// covers is the share of a text's words that lie within the spans.
func covers(text string, spans []plaintext.Span) float64 {
	edits := make([]edit, len(spans))
	for i, span := range spans {
		edits[i] = edit{span, " "}
	}
	return 1 - float64(countWords(apply(text, edits)))/float64(max(1, countWords(text)))
}

func countWords(text string) (count int) {
	for range plaintext.Words(text) {
		count++
	}
	return count
}

// QueueServed has the gateway know a text again that memory serves, as that of these memories or this reflection.
func (g *Gateway) QueueServed(batch *pgx.Batch, bank ledger.Bank, texts map[string][]ledger.Node) {
	var rows []passageRow
	for text, nodes := range texts {
		if bank.MaskSecrets {
			text = sensitive.MaskSecrets(text)
		}
		rows = append(rows, g.passagesOf(text, recalled, nodes...)...)
	}
	queuePassages(batch, bank.ID, rows)
}

// Said returns the answers in which a model said something of a text, and what share of the text that is.
func (g *Gateway) Said(ctx context.Context, bankID int64, text string) (answers []ledger.Node, share float64, err error) {
	// Less than this is a stock phrase, unless it holds a value or is most of the text.
	const tellingWords = 10
	words := passage.Read(text, g.Ledger.Digest)
	known, err := g.passages(ctx, bankID, words.Probes(), said)
	if err != nil {
		return nil, 0, err
	}
	var spans []plaintext.Span
	repeated := map[ledger.Node][]string{}
	for _, row := range known {
		if found := words.Find(row.Passage); len(found) > 0 && len(row.Nodes) > 0 {
			answer := ledger.Node(row.Nodes[0])
			spans, repeated[answer] = append(spans, found...), append(repeated[answer], text[found[0].Start:found[0].End])
		}
	}
	share = covers(text, spans)
	for answer, sentences := range repeated {
		if all := strings.Join(sentences, "\n"); share >= 0.5 || countWords(all) >= tellingWords || len(sensitive.Find(all)) > 0 {
			answers = append(answers, answer)
		}
	}
	slices.Sort(answers)
	return answers, share, nil
}
