package lineage

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

func coreTables() map[ledger.Kind]string {
	return map[ledger.Kind]string{
		ledger.SourceNode: `SELECT id, bank_id, '', concat_ws(' ', class, label), NULL::timestamptz FROM sources`,
		ledger.MemoryNode: `SELECT id, bank_id, status, class, accepted_at FROM memories_with_status`,
		ledger.AnswerNode: `SELECT id, bank_id, '', route, created_at FROM answers`,
		ledger.ActionNode: `SELECT id, bank_id, verdict, kind, created_at FROM actions`,
	}
}

// Describe says, before the service runs, where nodes of a kind are kept. The query
// selects every such node's id, bank id, status, label and time. A label is shown
// without an audit, so it holds no memory text and no protected value.
func (l *Lineage) Describe(kind ledger.Kind, query string) { l.tables[kind] = query }

func (l *Lineage) table(kind ledger.Kind) string {
	return `(` + l.tables[kind] + `) n (id, bank_id, status, label, at)`
}

// Find returns the bank's node with that public id.
func (l *Lineage) Find(ctx context.Context, bankID int64, id string) (ledger.Node, error) {
	node, err := ledger.ParseNode(id)
	found := false
	if err == nil && l.tables[node.Kind()] != "" {
		err = l.ledger.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+l.table(node.Kind())+` WHERE id = $1 AND bank_id = $2)`,
			node, bankID).Scan(&found)
	}
	if err == nil && !found {
		err = fault.NotFound("there is no node %q", id)
	}
	return node, err
}

// Described is a node with what is needed to draw it.
type Described struct {
	Reached
	Kind ledger.Kind `json:"kind"`
	// Inferred is true if the guard inferred the edge from the parent.
	Inferred bool       `json:"inferred"`
	Status   string     `json:"status,omitempty"`
	Label    string     `json:"label,omitempty"`
	At       *time.Time `json:"at,omitempty"`
	// Fate is what a heal made of it: hidden, review, vaulted or released.
	Fate string `json:"fate,omitempty"`
	// State is how an action stands now. Its Status is the verdict that it first had.
	State string `json:"state,omitempty"`
}

// RadiusPage is one page of a blast radius. Total and Counts are of the whole.
type RadiusPage struct {
	Nodes      []Described         `json:"nodes"`
	Engine     string              `json:"engine"`
	Total      int                 `json:"total"`
	Counts     map[ledger.Kind]int `json:"counts"`
	NextCursor string              `json:"next_cursor,omitempty"`
}

// RadiusRequest asks for a page of the radius of a node.
type RadiusRequest struct {
	Root   ledger.Node
	Cursor string
	Limit  int
	// HealID is the heal whose fates are wanted, or 0 for the latest at each node.
	HealID int64
}

// Page walks the radius and describes one page of it.
func (l *Lineage) Page(ctx context.Context, request RadiusRequest) (RadiusPage, error) {
	var after Reached
	if request.Cursor != "" {
		if _, err := fmt.Sscanf(request.Cursor, "%d.%d", &after.Depth, (*int64)(&after.ID)); err != nil {
			return RadiusPage{}, fault.Invalid("the cursor must be the next_cursor of an earlier page")
		}
	}
	reached, engine, err := l.Radius(ctx, request.Root)
	if err != nil {
		return RadiusPage{}, err
	}
	page := RadiusPage{Engine: engine, Total: len(reached), Counts: map[ledger.Kind]int{}}
	for _, node := range reached {
		page.Counts[node.ID.Kind()]++
	}
	first, found := slices.BinarySearchFunc(reached, after, byPlace)
	if found {
		first++
	}
	if reached = reached[first:]; len(reached) > request.Limit {
		reached = reached[:request.Limit]
		last := reached[len(reached)-1]
		page.NextCursor = fmt.Sprintf("%d.%d", last.Depth, int64(last.ID))
	}
	page.Nodes, err = l.details(ctx, reached, request.HealID)
	return page, err
}

// details describes nodes, with their fates in a heal, or in the latest if healID is 0.
func (l *Lineage) details(ctx context.Context, reached []Reached, healID int64) ([]Described, error) {
	nodes := make([]Described, len(reached))
	byID := make(map[ledger.Node]*Described, len(reached))
	byKind := map[ledger.Kind][]ledger.Node{}
	var ids, parents []ledger.Node
	for i, node := range reached {
		kind := node.ID.Kind()
		nodes[i] = Described{Reached: node, Kind: kind}
		byID[node.ID], byKind[kind] = &nodes[i], append(byKind[kind], node.ID)
		ids, parents = append(ids, node.ID), append(parents, node.Parent)
	}
	var row Described
	batch := &pgx.Batch{}
	batch.Queue(`SELECT n.id, coalesce((SELECT inferred FROM edges WHERE src = n.parent AND dst = n.id), false),
		coalesce((SELECT state FROM quarantine WHERE node = n.id AND $3::bigint IN (0, heal_id) ORDER BY heal_id DESC LIMIT 1), '')
		FROM unnest($1::bigint[], $2::bigint[]) AS n (id, parent)`, ids, parents, healID).
		Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, []any{&row.ID, &row.Inferred, &row.Fate}, func() error {
				byID[row.ID].Inferred, byID[row.ID].Fate = row.Inferred, row.Fate
				return nil
			})
			return err
		})
	batch.Queue(`SELECT id, state FROM actions a WHERE id = ANY($1)`, byKind[ledger.ActionNode]).
		Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, []any{&row.ID, &row.State}, func() error {
				byID[row.ID].State = row.State
				return nil
			})
			return err
		})
	for kind, ids := range byKind {
		if l.tables[kind] == "" {
			continue
		}
		batch.Queue(`SELECT id, status, label, at FROM `+l.table(kind)+` WHERE id = ANY($1)`, ids).
			Query(func(rows pgx.Rows) error {
				_, err := pgx.ForEachRow(rows, []any{&row.ID, &row.Status, &row.Label, &row.At}, func() error {
					node := byID[row.ID]
					node.Status, node.Label, node.At, row.At = row.Status, row.Label, row.At, nil
					return nil
				})
				return err
			})
	}
	return nodes, ledger.Send(ctx, l.ledger.DB, batch)
}
