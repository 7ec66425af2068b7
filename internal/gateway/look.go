package gateway

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/firewall/toolcall"
	"memoryguard/internal/gateway/passage"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/ledger"
)

// look learns what the prompt's texts are, and which of them are withheld. It writes nothing.
func (t *turn) look(ctx context.Context) error {
	t.facts = facts{withheld: map[ledger.Node]bool{}, incidents: map[int64]ledger.Node{}, brought: map[int64]bool{}}
	var claimed bool
	batch := ledger.NewLookups()
	ledger.QueueBankState(batch, t.by, &t.state)
	toolcall.QueueSettings(batch, t.by.Bank.ID, &t.settings)
	t.queueBase(batch)
	t.queueKnown(batch)
	batch.Queue(`SELECT EXISTS (SELECT FROM tombstones WHERE bank_id = $1)`, t.by.Bank.ID).
		QueryRow(func(row pgx.Row) error { return row.Scan(&claimed) })
	if err := ledger.Send(ctx, t.Ledger.DB, batch); err != nil {
		return err
	}
	if err := t.recognise(ctx); err != nil {
		return err
	}
	batch = ledger.NewLookups()
	t.queueResults(batch)
	t.queueBrought(batch)
	t.queueWithheld(batch)
	if claimed {
		t.queueClaims(batch)
	}
	if err := ledger.Send(ctx, t.Ledger.DB, batch); err != nil {
		return err
	}
	t.noteUnclaimed()
	return nil
}

// queueBase finds the latest answer to the longest beginning of this conversation.
func (t *turn) queueBase(batch *pgx.Batch) {
	chains := t.chains()[1:]
	slices.Reverse(chains)
	batch.Queue(`SELECT answer, place FROM unnest($1::bigint[]) WITH ORDINALITY c (chain, place),
		LATERAL (SELECT answer FROM gateway_turns WHERE chain = c.chain ORDER BY answer DESC LIMIT 1) t LIMIT 1`, chains[min(1, len(chains)):]).
		Query(func(rows pgx.Rows) error {
			var fewer int
			_, err := pgx.ForEachRow(rows, []any{&t.base, &fewer}, func() error {
				t.inherited = len(chains) - fewer
				return nil
			})
			return err
		})
}

// queueKnown finds the messages that the ledger has. Queue it after the settings.
func (t *turn) queueKnown(batch *pgx.Batch) {
	all := slices.Concat(t.messages, t.frame)
	for _, m := range all {
		m.stored, m.notes, m.results, m.own = false, nil, nil, nil
	}
	batch.Queue(`SELECT place - 1, nullif(notes, '[]') FROM unnest($2::bigint[]) WITH ORDINALITY d (digest, place),
		LATERAL (SELECT notes FROM gateway_messages WHERE digest = d.digest AND bank_id = $1 OFFSET 0) m`, t.by.Bank.ID, digestsOf(all)).
		Query(func(rows pgx.Rows) error {
			for rows.Next() {
				var place int
				var notes []note
				if err := rows.Scan(&place, &notes); err != nil {
					return err
				}
				// A result is read anew if it now answers another tool, or an admin has said what its tool is.
				m := all[place]
				if !slices.ContainsFunc(notes, func(n note) bool { return n.As != 0 && n.As != t.readAs(m.Texts[n.Text]) }) {
					m.stored, m.notes = true, notes
				}
			}
			return rows.Err()
		})
}

// fresh are the messages that the ledger does not have.
func (t *turn) fresh() []*message {
	return slices.DeleteFunc(slices.Clone(t.messages), func(m *message) bool { return m.stored })
}

// recognise gives each new message its notes.
func (t *turn) recognise(ctx context.Context) error {
	type reading struct {
		*message
		index int
		words *passage.Text
	}
	var readings []reading
	var probes []int64
	for _, m := range t.fresh() {
		for i, text := range m.Texts {
			if text.Speaker == protocol.Assistant || text.Unread {
				continue
			}
			searched := text.Value
			long := text.Speaker == protocol.Result && len(searched) > maxRecognised && !t.settings.Remembers(text.Answers.Name)
			if long || m.unrecalled && text.Speaker != protocol.System {
				searched = ""
			}
			words := passage.Read(searched, t.Ledger.Digest)
			readings, probes = append(readings, reading{m, i, words}), append(probes, words.Probes()...)
		}
	}
	known, err := t.passages(ctx, t.by.Bank.ID, probes, recalled, system)
	if err != nil {
		return err
	}
	for _, r := range readings {
		notes := recalledIn(r.words, r.index, known, r.Texts[r.index].Speaker == protocol.System)
		switch r.Texts[r.index].Speaker {
		case protocol.Result:
			if err := t.readResult(ctx, r.message, r.index, notes); err != nil {
				return err
			}
		case protocol.System:
			r.notes, r.own = append(r.notes, notes...), append(r.own, ownPassages(r.words, notes)...)
		default:
			r.notes = append(r.notes, notes...)
		}
	}
	return nil
}

// queueWithheld finds which of the prompt's memories are in quarantine. Queue it after queueResults.
func (t *turn) queueWithheld(batch *pgx.Batch) {
	var nodes []ledger.Node
	for _, m := range t.messages {
		nodes = append(nodes, nodesOf(m.notes)...)
	}
	if len(nodes) == 0 {
		return
	}
	// A reflection is withheld with any memory that it drew on.
	batch.Queue(`SELECT id FROM unnest($1::bigint[]) n (id) WHERE (SELECT true FROM unbundled(
			CASE WHEN id`+ledger.IsAnswer+` THEN (SELECT served FROM answers a WHERE a.id = n.id) ELSE ARRAY[id] END) s (memory)
		WHERE (SELECT status FROM memories_with_status m WHERE m.id = s.memory) NOT IN ('live', 'deleted') LIMIT 1)`, nodes).
		Query(func(rows pgx.Rows) error {
			var node ledger.Node
			_, err := pgx.ForEachRow(rows, []any{&node}, func() error {
				t.withheld[node] = true
				return nil
			})
			return err
		})
}
