package bench

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/app/config"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

var conversationRow = Row{"conversation", "the ledger's growth in a conversation that is one document, with a recall each turn", conversation}

func conversation(ctx context.Context, lab *Lab) ([]Figure, error) {
	const usual = 100
	upstream := newUpstream(1)
	lab.after(upstream.Close)
	g, err := lab.newGuard(ctx, "conversation", config.Hindsight{URL: upstream.URL})
	if err != nil {
		return nil, err
	}
	empty, err := g.ledgerBytes(ctx)
	if err != nil {
		return nil, err
	}
	var each []float64
	for turn := 1; turn <= 10*usual; turn++ {
		item := jsondoc.Object{"document_id": "note-0", "update_mode": "append", "content": note(turn)}
		err := expect(ctx, g.agent, hindsight.BankPath("chat", "memories"), jsondoc.Object{"items": []jsondoc.Object{item}}, "success", "true")
		if err == nil {
			err = expect(ctx, g.agent, hindsight.BankPath("chat", "memories", "recall"), question, "results.#", fmt.Sprint(recallSize))
		}
		if err == nil && (turn == usual || turn == 10*usual) {
			var size int64
			size, err = g.ledgerBytes(ctx)
			each = append(each, float64(size-empty)/float64(turn))
		}
		if err != nil {
			return nil, err
		}
	}
	what := fmt.Sprintf("bytes a turn at %d turns (%.0f) over those at %d (%.0f)", 10*usual, each[1], usual, each[0])
	return []Figure{{What: what, Value: each[1] / each[0], Unit: "×", Target: 1.1}}, nil
}

// ledgerBytes is the size of all rows, without indexes and free space.
func (g *guard) ledgerBytes(ctx context.Context) (total int64, err error) {
	if err := g.awaitQuiet(ctx); err != nil {
		return 0, err
	}
	tables, err := ledger.Column[string](ctx, g.books.DB, `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`)
	for _, table := range tables {
		var size int64
		if err == nil {
			err = g.books.DB.QueryRow(ctx, `SELECT coalesce(sum(pg_column_size(r.*)), 0) FROM `+pgx.Identifier{table}.Sanitize()+` r`).Scan(&size)
		}
		total += size
	}
	return total, err
}
