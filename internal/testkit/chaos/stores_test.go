package chaos

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// each calls visit once the targets hold a row.
func (s *site) each(query string, targets []any, visit func()) {
	rows, err := s.books.DB.Query(s.Context(), query)
	must(s, err)
	_, err = pgx.ForEachRow(rows, targets, func() error { visit(); return nil })
	must(s, err)
}

// settle waits until the guards have no background work left. A heal that has failed is work that is never done.
func (s *site) settle() {
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(300 * time.Millisecond) {
		left, err := ledger.Column[string](s.Context(), s.books.DB, `
			SELECT 'a write to ' || documents::text FROM writes
			UNION ALL SELECT 'the document ' || id FROM documents WHERE dirty OR doubted_at IS NOT NULL
			UNION ALL SELECT format('heal %s, %s: %s', id, state, error) FROM heals WHERE state <> 'done'
			UNION ALL SELECT 'a hold on ' || kind FROM bank_holds WHERE lifted_at IS NULL
			UNION ALL SELECT 'the outbox' FROM graph_outbox
			UNION ALL SELECT 'an event' FROM events WHERE seq IS NULL LIMIT 20`)
		if err == nil && len(left) == 0 {
			return
		}
		if time.Now().After(deadline) {
			s.Errorf("work is left: %q, %v", left, err)
			return
		}
	}
}

// readStores goes to each store directly.
func (s *site) readStores() stores {
	all := stores{
		memories: map[string]storedMemory{}, answers: map[string]string{}, actions: map[string]storedAction{},
		events: map[[2]string]int{}, documents: map[string]int{},
	}
	var (
		id, other    ledger.Node
		sealed       []byte
		name, status string
		action       storedAction
	)
	s.each(`SELECT id, status, body FROM memories_with_status`, []any{&id, &status, &sealed}, func() {
		var body ledger.Body
		must(s, s.books.Unseal(sealed, &body))
		all.memories[id.String()] = storedMemory{tokens.FindString(body.Text), status}
	})
	s.each(`SELECT id, text FROM answers`, []any{&id, &sealed}, func() {
		var text string
		must(s, s.books.Unseal(sealed, &text))
		all.answers[id.String()] = text
	})
	s.each(`SELECT id, encode(retry_key, 'hex'), verdict, state,
		(SELECT coalesce(sum(amount) * 100, 0)::int FROM reservations WHERE action = a.id AND NOT released) FROM actions a`,
		[]any{&id, &action.key, &action.verdict, &action.state, &action.reservedCents}, func() { all.actions[id.String()] = action })
	var event [2]string
	s.each(`SELECT type, subject FROM events WHERE seq IS NOT NULL`, []any{&event[0], &event[1]}, func() { all.events[event]++ })
	s.each(`SELECT src, dst FROM edges`, []any{&id, &other}, func() { all.edges = append(all.edges, edge{id.String(), other.String()}) })

	var pairs [][2]int64
	must(s, json.Unmarshal(fmt.Append(nil, s.rows(`MATCH (a)-[e]->(b) WHERE ID(e) >= 0 RETURN collect([a.id, b.id])`)[0].([]any)[0]), &pairs))
	for _, pair := range pairs {
		all.graph = append(all.graph, edge{ledger.Node(pair[0]).String(), ledger.Node(pair[1]).String()})
	}

	direct := hindsight.New(s.hindsight.Hindsight, s.hindsight.HindsightKey, time.Minute)
	s.each(`SELECT name FROM banks`, []any{&name}, func() {
		must(s, direct.Each(s.Context(), hindsight.BankPath(name, "documents"), nil, func(document jsondoc.Object) error {
			err := direct.Get(s.Context(), hindsight.BankPath(name, "documents", jsondoc.String(document, "id")), nil, &document)
			for _, token := range tokens.FindAllString(jsondoc.String(document, "original_text"), -1) {
				all.documents[token]++
			}
			return err
		}))
	})
	return all
}
