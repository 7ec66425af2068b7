package vault

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/lineage"
)

const expiryChunk = 2000

// These queries read the $3 rows after id $1, and say of each whether it is older than $2 and has anything to lose.
const (
	deletedMemoriesSQL = `SELECT id, bank_id, deleted_at < $2, true FROM memories
		WHERE id > $1 AND deleted_at IS NOT NULL AND body IS NOT NULL ORDER BY id LIMIT $3`
	oldAnswersSQL = `SELECT id, bank_id, created_at < $2 AND (request IS NOT NULL OR text IS NOT NULL OR ` + ledger.SpentAnswer + `), created_at < $2
		FROM answers a WHERE id > $1 ORDER BY id LIMIT $3`
	oldCallsSQL = `SELECT id, bank_id, created_at < $2 AND ` + ledger.RoutineCall + `, created_at < $2 FROM calls c WHERE id > $1 ORDER BY id LIMIT $3`
)

// Expire erases deleted or superseded text, answers and routine tool calls that are past the
// retention period. It spares all that the vault, an open incident or a legal hold led to.
func (v *Vault) Expire(ctx context.Context) error {
	_, err := v.Ledger.WithLease(ctx, "retention", func(ctx context.Context) error {
		// A lifted hold matters only to reads that began before it was lifted.
		if _, err := v.Ledger.DB.Exec(ctx, `DELETE FROM bank_holds WHERE lifted_at < now() - interval '1 day'`); err != nil {
			return err
		}
		period := v.Settings.Retention.Period
		if period == 0 {
			return nil
		}
		var cutoff time.Time
		// However short the period, a client has a day to poll or repeat an asynchronous retain.
		if err := v.Ledger.DB.QueryRow(ctx, `WITH old AS (DELETE FROM operations WHERE created_at < now() - greatest($1::interval, '1 day'))
			SELECT now() - $1::interval`, period).Scan(&cutoff); err != nil {
			return err
		}
		for _, query := range []string{deletedMemoriesSQL, oldAnswersSQL, oldCallsSQL} {
			if err := v.expireAll(ctx, query, cutoff); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (v *Vault) expireAll(ctx context.Context, query string, cutoff time.Time) error {
	var last ledger.Node
	for more := true; more; {
		rows, err := v.Ledger.DB.Query(ctx, query, last, cutoff, expiryChunk)
		if err != nil {
			return err
		}
		var bankID int64
		var due bool
		byBank := map[int64][]ledger.Node{}
		read, err := pgx.ForEachRow(rows, []any{&last, &bankID, &due, &more}, func() error {
			if due {
				byBank[bankID] = append(byBank[bankID], last)
			}
			return nil
		})
		if err != nil {
			return err
		}
		for bankID, nodes := range byBank {
			if err := ledger.Retry(ctx, func() error { return v.expire(ctx, bankID, nodes) }); err != nil {
				return err
			}
		}
		more = more && read.RowsAffected() == expiryChunk
	}
	return nil
}

// unsparedSQL gives the bank's epoch, its open incidents, and those of the nodes $2 that nothing spares.
var unsparedSQL = `
	WITH RECURSIVE open (origin) AS (SELECT origin FROM incidents i WHERE bank_id = $1 AND ` + ledger.IncidentState + ` = 'open'),
	held (node) AS (SELECT node FROM legal_holds WHERE bank_id = $1 AND lifted_at IS NULL),
	spared (node) AS (
		SELECT origin FROM open UNION SELECT node FROM held
		UNION SELECT m.id FROM quarantine q JOIN memories m ON m.id = q.node
			WHERE m.bank_id = $1 AND q.state <> 'released' AND m.purged_at IS NULL
		UNION SELECT root FROM heals WHERE bank_id = $1 AND state NOT IN ('done', 'undone')
		UNION SELECT dst FROM spared JOIN edges ON src = node)
	SELECT epoch, array(SELECT origin FROM open),
		array(SELECT unnest($2::bigint[]) WHERE NOT EXISTS (SELECT FROM held WHERE node = 0) EXCEPT SELECT node FROM spared)
	FROM banks WHERE id = $1`

func (v *Vault) expire(ctx context.Context, bankID int64, nodes []ledger.Node) error {
	// The walk is done before the lock is taken. A new hold or heal moves the epoch.
	var epoch int64
	var open []ledger.Node
	if err := v.Ledger.DB.QueryRow(ctx, unsparedSQL, bankID, nodes).Scan(&epoch, &open, &nodes); err != nil || len(nodes) == 0 {
		return err
	}
	self, err := v.Ledger.Self(ctx, bankID)
	if err != nil {
		return err
	}
	return v.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		// The lock also has a write that names one of these answers decide again.
		if err := ledger.LockBank(ctx, tx, bankID); err != nil {
			return err
		}
		var spent []ledger.Node
		batch := &pgx.Batch{}
		batch.Queue(`SELECT require_fresh(epoch = $2 + 1 AND NOT EXISTS (
			SELECT FROM incidents i WHERE bank_id = $1 AND origin <> ALL($3) AND `+ledger.IncidentState+` = 'open'))
			FROM banks WHERE id = $1`, bankID, epoch, open)
		ledger.QueueExpired(batch, nodes)
		ledger.QueueDropSpent(batch, nodes, &spent)
		batch.Queue(`UPDATE answers SET request = NULL, text = NULL WHERE id = ANY($1)`, nodes)
		if err := ledger.Send(ctx, tx, batch); err != nil {
			return err
		}
		batch = &pgx.Batch{}
		lineage.QueueForget(batch, spent)
		ledger.QueueEvent(batch, self, "retention.expired", "", map[string]any{"kind": nodes[0].Kind(), "erased": len(nodes), "removed": len(spent)})
		return ledger.Send(ctx, tx, batch)
	})
}
