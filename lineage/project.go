package lineage

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
)

// A write blocks the graph's readers, so these bound both memory and their wait.
const (
	outboxBatch = 1000
	edgeBatch   = 20_000
)

// position is the ledger's side of the projection.
type position struct {
	// A graph stamped before applied lacks edges: it was emptied, or restored from
	// a snapshot. One stamped after offered has too many: the ledger was restored.
	applied, offered int64
	// first and last are the ids of the outbox's oldest and newest rows, or 0.
	first, last int64
}

func (p position) accepts(at mark) bool {
	return at.Stamp != 0 && p.applied <= at.Stamp && at.Stamp <= p.offered
}

func (l *Lineage) position(ctx context.Context) (p position, err error) {
	err = l.ledger.DB.QueryRow(ctx, `SELECT applied, offered,
		coalesce((SELECT min(id) FROM graph_outbox), 0), coalesce((SELECT max(id) FROM graph_outbox), 0)
		FROM graph_position`).Scan(&p.applied, &p.offered, &p.first, &p.last)
	return p, err
}

// nextStamp follows the clock, so that a restored ledger does not draw a stamp again.
const nextStamp = `greatest(offered + 1, (extract(epoch FROM now()) * 1e6)::bigint)`

// QueueForget takes nodes, whose edges the batch deletes, out of the graph too.
func QueueForget(batch *pgx.Batch, nodes []ledger.Node) {
	if len(nodes) > 0 {
		batch.Queue(`INSERT INTO graph_outbox (dst, srcs) VALUES (0, $1)`, nodes)
	}
}

// Project brings the graph up to date, rebuilding it if need be, unless another
// goroutine or replica is doing so. With nothing to do it makes two small reads.
func (l *Lineage) Project(ctx context.Context) error {
	p, err := l.position(ctx)
	if err != nil {
		return err
	}
	if !l.HasGraph() {
		if p.last != 0 {
			_, err = l.disown(ctx)
		}
		return err
	}
	if p.last == 0 {
		if at, err := l.graph.mark(ctx); err != nil || p.accepts(at) && at.Built {
			return err
		}
	}
	_, err = l.ledger.WithLease(ctx, "project lineage", func(ctx context.Context) (err error) {
		for more := true; more && err == nil; {
			more, err = l.step(ctx)
		}
		return err
	})
	if errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}

// step makes one write to the graph, and reports whether more is waiting.
func (l *Lineage) step(ctx context.Context) (more bool, err error) {
	at, err := l.graph.mark(ctx)
	if err != nil {
		return false, err
	}
	to := at
	// The stamp is drawn after the rows are read, so a ledger that knows the stamp has the rows.
	var pending []outboxRow
	var copies []fan
	batch := &pgx.Batch{}
	if at.Built {
		queueOutbox(batch, &pending)
	} else if at.Stamp != 0 {
		queueEdgesAfter(batch, at.Copied, &copies)
	}
	batch.Queue(`UPDATE graph_position SET offered = `+nextStamp+` WHERE $1 BETWEEN applied AND offered AND $1 > 0 RETURNING offered`, at.Stamp).
		QueryRow(func(row pgx.Row) error { return row.Scan(&to.Stamp) })
	if err := ledger.Send(ctx, l.ledger.DB, batch); errors.Is(err, pgx.ErrNoRows) {
		return true, l.startBuild(ctx)
	} else if err != nil {
		return false, err
	}
	var done []int64
	switch {
	case len(copies) > 0:
		last := copies[len(copies)-1]
		to.Copied = edge{last.node, last.others[len(last.others)-1]}
		err = l.graph.addEdges(ctx, copyOutgoing, at, to, copies)
	case !at.Built:
		to.Built = true
		err = l.graph.write(ctx, finishBuild, at, to, parameters{}, 1)
	case len(pending) == 0:
		return false, nil
	case pending[0].Dst == 0:
		done = []int64{pending[0].ID}
		err = l.graph.remove(ctx, at, to, pending[0].Srcs)
	default:
		var fans []fan
		fans, done = leadingAdditions(pending)
		err = l.graph.addIncoming(ctx, at, to, fans)
	}
	if err != nil {
		return false, err
	}
	// Rows leave by id, never by range: ids commit out of order.
	_, err = l.ledger.DB.Exec(ctx, `WITH moved AS (UPDATE graph_position SET applied = $1 WHERE offered = $1 RETURNING 1)
		DELETE FROM graph_outbox WHERE id = ANY($2) AND EXISTS (SELECT FROM moved)`, to.Stamp, done)
	return !at.Built || len(done) < len(pending) || len(pending) == outboxBatch, err
}

// disown makes every existing graph invalid, and so has no more use for the outbox.
func (l *Lineage) disown(ctx context.Context) (stamp int64, err error) {
	err = l.ledger.DB.QueryRow(ctx, `WITH cleared AS (DELETE FROM graph_outbox)
		UPDATE graph_position SET applied = `+nextStamp+`, offered = `+nextStamp+` RETURNING offered`).Scan(&stamp)
	return stamp, err
}

func (l *Lineage) startBuild(ctx context.Context) error {
	l.log.Info("building the lineage graph from the ledger", "graph", l.graph.name)
	stamp, err := l.disown(ctx)
	if err != nil {
		return err
	}
	return l.graph.reset(ctx, stamp)
}

// outboxRow is the edges into Dst or, if Dst is 0, nodes to forget.
type outboxRow struct {
	ID, Dst int64
	Srcs    []int64
}

func queueOutbox(batch *pgx.Batch, pending *[]outboxRow) {
	batch.Queue(`SELECT id, dst, srcs FROM graph_outbox ORDER BY id LIMIT $1`, outboxBatch).
		Query(func(rows pgx.Rows) (err error) {
			*pending, err = pgx.CollectRows(rows, pgx.RowToStructByPos[outboxRow])
			return err
		})
}

// leadingAdditions takes rows up to the first removal, or until they fill a write.
func leadingAdditions(pending []outboxRow) (fans []fan, ids []int64) {
	edges := 0
	for _, row := range pending {
		if row.Dst == 0 || edges >= edgeBatch {
			break
		}
		fans, ids, edges = append(fans, fan{row.Dst, row.Srcs}), append(ids, row.ID), edges+len(row.Srcs)
	}
	return fans, ids
}

func queueEdgesAfter(batch *pgx.Batch, after edge, fans *[]fan) {
	batch.Queue(`SELECT src, array_agg(dst ORDER BY dst)
		FROM (SELECT src, dst FROM edges WHERE (src, dst) > ($1, $2) ORDER BY src, dst LIMIT $3) e
		GROUP BY src ORDER BY src`, after[0], after[1], edgeBatch).
		Query(func(rows pgx.Rows) (err error) {
			*fans, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (f fan, err error) {
				err = row.Scan(&f.node, &f.others)
				return f, err
			})
			return err
		})
}
