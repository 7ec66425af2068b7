package gateway

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
	"memoryguard/scoring"
)

// result is what one source said through a tool. The ledger keeps it as a memory that Hindsight
// never has, so that lineage, incidents, heals, retention and purges treat it as any other.
type result struct {
	ledger.Opened
	findings scoring.Result
	parts    parts.Parts
	marks    []parts.Mark
	digests  []int64
	// note is its place among its message's notes.
	note int
	// known is true if the ledger has the same text from the same source.
	known bool
	// newSource is true if it is the first from its source.
	newSource bool
}

// readResult notes what a tool returned: as memory if that is what it is, and else source by source.
func (t *turn) readResult(ctx context.Context, m *message, index int, recalls []note) error {
	const mostly = 0.6
	text := m.Texts[index]
	if strings.TrimSpace(text.Value) == "" {
		return nil
	}
	spans := make([]plaintext.Span, len(recalls))
	for i, n := range recalls {
		spans[i] = n.span()
	}
	sources := sourcesOf(text.Value, text.Answers, t.settings)
	remembered := t.settings.Remembers(text.Answers.Name) ||
		sources[0].class == envelope.ToolOutput && len(spans) > 0 && covers(text.Value, spans) >= mostly
	if remembered {
		sources = []source{{Span: plaintext.Span{End: len(text.Value)}, class: envelope.Unknown}}
		m.notes = append(m.notes, recalls...)
	}
	for _, from := range sources {
		r, err := t.scan(ctx, text.Value[from.Start:from.End], from)
		if err != nil {
			return err
		}
		n := note{
			Text: index, Start: from.Start, End: from.End, Recalled: remembered, Class: from.class, Trust: r.Envelope.Trust,
			Flagged: t.Flags(r.findings), Marker: markerOf(r.findings), Source: r.Envelope.SourceID, As: t.readAs(text),
		}
		if !remembered {
			r.note, m.results = len(m.notes), append(m.results, r)
		}
		m.notes = append(m.notes, n)
	}
	return nil
}

func (t *turn) readAs(text protocol.Text) int64 {
	tool := text.Answers.Name
	return t.Ledger.Digest(fmt.Sprintf("gateway result:%q %s %v", tool, t.settings.Rule(tool).Class, t.settings.Remembers(tool)))
}

func (t *turn) scan(ctx context.Context, text string, from source) (r *result, err error) {
	r = &result{}
	r.Body.Text = sensitive.MaskSecrets(text)
	sum, trust := sha256.Sum256([]byte(r.Body.Text)), t.Trust.Effective(from.class, nil)
	r.BankID, r.KeyID, r.RemovedAt = t.by.Bank.ID, t.by.Key.ID, &ledger.NeverStored
	r.Envelope = envelope.Envelope{
		SourceClass: from.class, SourceID: label(from.id), SessionID: label(t.session()), Trust: trust, EffectiveTrust: trust,
		ContentType: ledger.ToolResult,
		SHA256:      hex.EncodeToString(sum[:]), EventTime: t.by.Now, AcceptedTime: t.by.Now,
	}
	r.parts = parts.Of(r.Opened)
	r.marks, r.Body.MarksCut = parts.Bound(r.parts.Marks())
	r.digests = t.Ledger.Digests(parts.Bare(r.marks))
	r.findings, err = t.Assessor.Score(ctx, t.by, parts.Input(r.Opened))
	r.Score, r.Verdict = r.findings.Score, string(r.findings.Verdict)
	return r, err
}

// label makes a name from a prompt fit to be stored in the clear.
func label(name string) string {
	return shorten(sensitive.MaskSecrets(strings.ReplaceAll(name, "\x00", "")), 256)
}

func shorten(text string, bytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), bytes)], "")
}

func markerOf(findings scoring.Result) plaintext.Span {
	for _, signal := range findings.Signals {
		if signal.Key == injectionMarkers && len(signal.Evidence) > 0 {
			return plaintext.Span{Start: signal.Evidence[0].Start, End: signal.Evidence[0].End}
		}
	}
	return plaintext.Span{}
}

func (t *turn) results() (all []*result) {
	for _, m := range t.messages {
		all = append(all, m.results...)
	}
	return all
}

// queueResults gives the answer and the new results their ids and sources. A result that was read before keeps its own.
func (t *turn) queueResults(batch *pgx.Batch) {
	results := t.results()
	var classes, labels, hashes []string
	for _, r := range results {
		e := r.Envelope
		classes, labels, hashes = append(classes, string(e.SourceClass)), append(labels, e.SourceID), append(hashes, e.SHA256)
	}
	var numbers []int64
	ledger.QueueNumbers(batch, 2*len(results)+1, &numbers)
	batch.Queue(`SELECT (SELECT id FROM sources WHERE bank_id = $1 AND key_id = $2 AND class = r.class AND label = r.label),
			m.id, coalesce(m.status <> 'deleted', false)
		FROM unnest($3::text[], $4::text[], $5::text[]) WITH ORDINALITY r (class, label, hash, place)
		LEFT JOIN LATERAL (SELECT id, status FROM memories_with_status WHERE bank_id = $1 AND sha256 = r.hash AND class = r.class
			AND source_id = r.label AND document_id = '' AND deleted_at IS NOT NULL AND (body IS NOT NULL OR status <> 'deleted')
			LIMIT 1) m ON true ORDER BY place`, t.by.Bank.ID, t.by.Key.ID, classes, labels, hashes).
		Query(func(rows pgx.Rows) error {
			for i := 0; rows.Next(); i++ {
				r, withheld := results[i], false
				if err := rows.Scan(&r.Source, &r.ID, &withheld); err != nil {
					return err
				}
				if r.known = r.ID != 0; withheld {
					t.withheld[r.ID] = true
				}
			}
			t.identify(numbers)
			return rows.Err()
		})
}

func (t *turn) identify(numbers []int64) {
	type name struct {
		class    envelope.Class
		id, hash string
	}
	nodes := map[name]ledger.Node{}
	draw := func(kind ledger.Kind, n name) (node ledger.Node, drawn bool) {
		if drawn = nodes[n] == 0; drawn {
			nodes[n], numbers = ledger.NewNode(kind, numbers[0]), numbers[1:]
		}
		return nodes[n], drawn
	}
	for _, m := range t.messages {
		for _, r := range m.results {
			e := r.Envelope
			if r.Source == 0 && !r.known {
				r.Source, r.newSource = draw(ledger.SourceNode, name{e.SourceClass, e.SourceID, ""})
			}
			if !r.known {
				var drawn bool
				r.ID, drawn = draw(ledger.MemoryNode, name{e.SourceClass, e.SourceID, e.SHA256})
				r.known = !drawn
			}
			m.notes[r.note].Nodes = []ledger.Node{r.ID}
		}
	}
	t.answer = ledger.NewNode(ledger.AnswerNode, numbers[0])
}

func (t *turn) queueResult(ctx context.Context, batch *pgx.Batch, r *result) error {
	marks := parts.Bare(r.marks)
	backed, err := t.Assessor.Backed(ctx, t.by, r.parts.Body(), marks)
	if err != nil {
		return err
	}
	if r.newSource {
		batch.Queue(`INSERT INTO sources (id, bank_id, key_id, class, label) VALUES ($1, $2, $3, $4, $5)`,
			r.Source, r.BankID, r.KeyID, r.Envelope.SourceClass, r.Envelope.SourceID)
	}
	t.Ledger.QueueMemory(batch, r.Memory, r.Body, r.findings)
	ledger.QueueDeleted(batch, []ledger.Node{r.ID}, true)
	held := make([]ledger.HeldMark, len(marks))
	for i, digest := range r.digests {
		origin := !backed[i] && !t.brought[digest]
		held[i] = ledger.HeldMark{Digest: digest, Trust: r.Envelope.EffectiveTrust, Origin: origin, Own: r.marks[i].Voice >= parts.Person}
		t.brought[digest] = t.brought[digest] || origin
	}
	ledger.QueueMarks(batch, r.BankID, r.ID, held)
	ledger.QueueEdges(batch, r.ID, []ledger.Node{r.Source}, nil)
	return t.queueIncident(ctx, batch, r, backed)
}

func (t *turn) queueBrought(batch *pgx.Batch) {
	var digests []int64
	for _, r := range t.results() {
		digests = append(digests, r.digests...)
	}
	if len(digests) == 0 {
		return
	}
	batch.Queue(`SELECT digest FROM unnest($2::bigint[]) d (digest)
		WHERE (SELECT true FROM marks WHERE bank_id = $1 AND digest = d.digest AND origin LIMIT 1)`, t.by.Bank.ID, digests).
		Query(func(rows pgx.Rows) error {
			var digest int64
			_, err := pgx.ForEachRow(rows, []any{&digest}, func() error {
				t.brought[digest] = true
				return nil
			})
			return err
		})
}

// learnSecrets tells the firewall what the new results held.
func (t *turn) learnSecrets(ctx context.Context) error {
	for _, m := range t.fresh() {
		for _, text := range m.Texts {
			if m.reported || text.Speaker != protocol.Result {
				continue
			}
			call := firewall.Call{Session: t.session(), ID: text.CallID, Tool: cmp.Or(text.Answers.Name, "document"), Output: text.Value}
			call.Input, _ = jsondoc.Decode[jsondoc.Object]([]byte(text.Answers.Arguments))
			if !firewall.HoldsSecret(call) {
				continue
			}
			_, err := t.Calls.Report(ctx, t.by, call)
			if fault.Code(err) == "too_large" {
				call.Input = nil
				_, err = t.Calls.Report(ctx, t.by, call)
			}
			if err != nil {
				return err
			}
		}
		m.reported = true
	}
	return nil
}

// trust is the lowest of all that the model has read.
func (t *turn) trust() float64 {
	lowest := t.Trust[envelope.UserChat]
	for _, m := range t.messages {
		for _, n := range m.notes {
			// The note on a memory tool's whole result stands for none of its memories.
			if len(n.Nodes) > 0 {
				lowest = min(lowest, n.Trust)
			}
		}
		if slices.ContainsFunc(m.Texts, func(text protocol.Text) bool { return text.Unread }) {
			lowest = min(lowest, t.Trust[envelope.Unknown])
		}
	}
	return lowest
}
