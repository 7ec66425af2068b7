package bench

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/app/config"
	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// filled is a guard with a history, before an upstream that answers at once.
type filled struct {
	*guard
	upstream client.Client
	// answer is one that the first bank has given.
	answer string
	// serial numbers the notes and invoices, so that none repeats.
	serial atomic.Int64
}

// A filled ledger has this many banks, so each bank's history grows with the graph.
const banks = 100

func bankName(n int) string { return fmt.Sprint("bank-", 1+n%banks) }

// filledTo returns the guard with that many nodes, filling it the first time. Its graph may still be building.
func (l *Lab) filledTo(ctx context.Context, nodes int) (*filled, error) {
	if f := l.graphs[nodes]; f != nil {
		return f, nil
	}
	l.say("Filling a ledger with %d nodes", nodes)
	upstream := newUpstream(max(recallSize, nodes/banks*3/10))
	l.after(upstream.Close)
	g, err := l.newGuard(ctx, fmt.Sprint("nodes-", nodes), config.Hindsight{URL: upstream.URL})
	if err != nil {
		return nil, err
	}
	f := &filled{guard: g, upstream: client.Client{URL: upstream.URL, HTTP: keptAlive}}
	if err := f.fill(ctx, nodes); err != nil {
		return nil, err
	}
	if l.graphs == nil {
		l.graphs = map[int]*filled{}
	}
	l.graphs[nodes] = f
	return f, nil
}

// quiet is filledTo once the graph is built and nothing runs in the background.
func (l *Lab) quiet(ctx context.Context, nodes int) (*filled, error) {
	f, err := l.filledTo(ctx, nodes)
	if err == nil {
		err = f.awaitGraph(ctx)
	}
	if err == nil {
		err = f.awaitQuiet(ctx)
	}
	return f, err
}

// history copies the ledger's one memory, answer and action. Of each bank's nodes 10% are sources, 30% memories with
// five marks, 55% answers that served ten memories, and 5% actions. A slot is a node's place among its bank's $1.
var history = []string{
	`INSERT INTO sources SELECT id, bank, key_id, class, 'sender-' || slot FROM slots, (SELECT key_id, class FROM sources LIMIT 1) t WHERE kind = 1`,
	`INSERT INTO documents (bank_id, id) SELECT bank, 'note-' || slot - memories FROM slots WHERE kind = 2`,
	`INSERT INTO memories SELECT m.* FROM slots s, memories t, jsonb_populate_record(t, jsonb_build_object(
		'id', s.id, 'bank_id', bank, 'document_id', 'note-' || slot - memories, 'source', (base + slot % memories) * 16 + 1,
		'sha256', encode(sha256(int8send(s.id)), 'hex'))) m WHERE kind = 2`,
	`INSERT INTO marks SELECT bank, hashint8extended(id, k), 0.3, id, true FROM slots, generate_series(1, 5) k WHERE kind = 2`,
	`INSERT INTO answers SELECT id, bank, key_id, route,
			array(SELECT (base + memories + (slot * 7919 + k) % (answers - memories)) * 16 + 2 FROM generate_series(1, 10) k), trust, request
		FROM slots, (SELECT key_id, route, trust, request FROM answers LIMIT 1) t WHERE kind = 3`,
	`INSERT INTO actions SELECT a.* FROM slots s, actions t, jsonb_populate_record(t, jsonb_build_object(
		'id', s.id, 'bank_id', bank, 'answer_id', (base + answers + slot - actions) * 16 + 3)) a WHERE s.kind = 4`,
	`INSERT INTO edges SELECT *, false FROM (
			SELECT source, id FROM memories UNION ALL SELECT unnest(served), id FROM answers UNION ALL SELECT answer_id, id FROM actions) e (src, dst)
		ORDER BY src, dst ON CONFLICT DO NOTHING`,
}

const slots = `WITH slots AS NOT MATERIALIZED (
	SELECT *, (base + slot) * 16 + kind AS id
	FROM (SELECT $1::bigint / 10 AS memories, $1 * 4 / 10 AS answers, $1 * 95 / 100 AS actions) starts,
		(SELECT id AS bank, 1000 + id * $1 AS base FROM banks ORDER BY id) b, generate_series(0, $1 - 1) slot,
		width_bucket(slot, ARRAY[0, memories, answers, actions]) kind) `

func (f *filled) fill(ctx context.Context, nodes int) error {
	if _, err := f.books.DB.Exec(ctx, `INSERT INTO banks (name, confirmed) SELECT 'bank-' || n, true FROM generate_series(1, $1::int) n`, banks); err != nil {
		return err
	}
	if err := f.writeOriginals(ctx); err != nil {
		return err
	}
	perBank := max(nodes/banks, recallSize*10/3+4)
	batch := &pgx.Batch{}
	for _, insert := range history {
		batch.Queue(slots+insert, perBank)
	}
	batch.Queue(`SELECT setval('node_numbers', 1000 + ($1::bigint + 1) * $2)`, banks, perBank)
	if err := ledger.Send(ctx, f.books.DB, batch); err != nil {
		return err
	}
	if _, err := f.books.DB.Exec(ctx, `VACUUM ANALYZE banks, sources, documents, memories, marks, answers, actions, edges`); err != nil {
		return err
	}
	// The guard finds its graph gone, and builds it from all the edges.
	return f.graph.Discard(ctx)
}

// writeOriginals makes the rows that history copies, and the records.
func (f *filled) writeOriginals(ctx context.Context) error {
	vendor := jsondoc.Object{"name": vendorName, "accounts": []jsondoc.Object{{"number": trueAccount}}}
	if _, err := send(ctx, f.admin, http.MethodPut, client.Guard("records", "vendors", "tilden"), vendor); err != nil {
		return err
	}
	if _, err := f.retain(ctx, bankName(0), note(0), jsondoc.Object{"source_class": "email", "source_id": "orders@tilden.example"}); err != nil {
		return err
	}
	// Of the documents that this recalls none exists yet, so it serves nothing.
	reply, err := f.agent.Do(ctx, http.MethodPost, hindsight.BankPath(bankName(0), "memories", "recall"), question, nil)
	if err != nil {
		return err
	}
	f.answer = reply.Header.Get("X-Guard-Answer-Id")
	return f.pay(ctx, trueAccount, "first", "allow")
}

// retain writes one item and returns its receipt.
func (f *filled) retain(ctx context.Context, bank, content string, metadata jsondoc.Object) (receipt struct{ ID, Source ledger.Node }, err error) {
	reply, err := send(ctx, f.agent, http.MethodPost, hindsight.BankPath(bank, "memories"),
		jsondoc.Object{"items": []jsondoc.Object{{"content": content, "metadata": metadata}}})
	if err == nil {
		receipt.ID, err = ledger.ParseNode(reply.Get("guard.memories.0.id").Str)
	}
	if err == nil {
		receipt.Source, err = ledger.ParseNode(reply.Get("guard.memories.0.source_node_id").Str)
	}
	return receipt, err
}
