package triage

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
)

// Overview is the figures of the key's banks.
type Overview struct {
	OpenIncidents int64 `json:"open_incidents"`
	HeldActions   int64 `json:"held_actions"`
	PendingPurges int64 `json:"pending_purges"`
	HeldCalls     int64 `json:"held_calls"`
	// PendingTools counts the definitions of MCP tools that wait for an analyst.
	PendingTools int64 `json:"pending_tools"`
	// WaitingReviews counts the memories that stay hidden until an analyst decides.
	WaitingReviews int64 `json:"waiting_reviews"`
	// WaitingHeals counts those that have failed, wait for approval or have spared a memory.
	WaitingHeals int64 `json:"waiting_heals"`
	// MemoriesByClass counts live memories.
	MemoriesByClass  map[string]int64 `json:"memories_by_class"`
	MemoriesByStatus map[string]int64 `json:"memories_by_status"`
	// Bucket is "hour" or "day".
	Bucket   string            `json:"bucket"`
	Verdicts []Verdicts        `json:"verdicts"`
	Services map[string]string `json:"services"`
}

// Verdicts counts the gate's and the scanner's verdicts in one hour or day, in UTC.
type Verdicts struct {
	At         time.Time `json:"at"`
	Allow      int64     `json:"allow"`
	Hold       int64     `json:"hold"`
	Block      int64     `json:"block"`
	Clean      int64     `json:"clean"`
	Suspicious int64     `json:"suspicious"`
	Quarantine int64     `json:"quarantine"`
}

// Overview counts, for one bank or for all, with verdicts for the last days. It leaves Services empty.
func (d *Desk) Overview(ctx context.Context, by ledger.Caller, bank string, days int) (Overview, error) {
	const ofBanks = ` bank_id IN (SELECT id FROM banks WHERE name LIKE ANY($1) AND $2 IN ('', name)) `
	o := Overview{MemoriesByClass: map[string]int64{}, MemoriesByStatus: map[string]int64{}, Services: map[string]string{}, Bucket: "day"}
	step, buckets := 24*time.Hour, days
	if days <= 2 {
		o.Bucket, step, buckets = "hour", time.Hour, 24*days
	}
	since := by.Now.UTC().Truncate(step).Add(-time.Duration(buckets-1) * step)
	for i := range buckets {
		o.Verdicts = append(o.Verdicts, Verdicts{At: since.Add(time.Duration(i) * step)})
	}
	var (
		class, status, verdict string
		at                     time.Time
		count                  int64
	)
	batch, patterns := &pgx.Batch{}, by.Key.BankPatterns()
	batch.Queue(`SELECT (SELECT count(DISTINCT `+ledger.IncidentKey+`) FROM incidents i WHERE state = 'open' AND`+ofBanks+`AND `+ledger.IncidentState+` = 'open'),
		(SELECT count(*)`+ledger.Undecided+` AND`+ofBanks+`),
		(SELECT count(*) FROM heals h WHERE`+ofBanks+`AND `+ledger.HealNeedsAnalyst+`),
		(SELECT count(*) FROM actions WHERE state = 'held' AND`+ofBanks+`),
		(SELECT count(*) FROM purges WHERE state = 'pending' AND expires_at > now() AND`+ofBanks+`)`, patterns, bank).
		QueryRow(scanInto(&o.OpenIncidents, &o.WaitingReviews, &o.WaitingHeals, &o.HeldActions, &o.PendingPurges))
	batch.Queue(`SELECT (SELECT count(*) FROM call_approvals WHERE state = 'held' AND`+ofBanks+`),
		(SELECT count(*) FROM tool_pins WHERE pending IS NOT NULL AND NOT rejected AND`+ofBanks+`)`, patterns, bank).
		QueryRow(scanInto(&o.HeldCalls, &o.PendingTools))
	// The status is looked up only for the few memories that are not plainly live.
	batch.Queue(`SELECT class, CASE WHEN q.node IS NULL AND deleted_at IS NULL AND purged_at IS NULL THEN 'live'
			ELSE (SELECT status FROM memories_with_status WHERE id = m.id) END, count(*)
		FROM memories m LEFT JOIN (SELECT DISTINCT node FROM quarantine) q ON q.node = m.id WHERE`+ofBanks+`GROUP BY 1, 2`, patterns, bank).
		Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, []any{&class, &status, &count}, func() error {
				if o.MemoriesByStatus[status] += count; status == string(ledger.Live) {
					o.MemoriesByClass[class] += count
				}
				return nil
			})
			return err
		})
	batch.Queue(`SELECT date_bin($4::interval, at, $3), verdict, count(*) FROM (
			SELECT created_at AS at, verdict FROM actions WHERE created_at >= $3 AND state <> 'dry_run' AND`+ofBanks+`
			UNION ALL SELECT accepted_at, verdict FROM memories WHERE accepted_at >= $3 AND`+ofBanks+`) v GROUP BY 1, 2`, patterns, bank, since, step).
		Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, []any{&at, &verdict, &count}, func() error {
				v := &o.Verdicts[min(int(at.Sub(since)/step), buckets-1)]
				if counter := map[string]*int64{
					"allow": &v.Allow, "hold": &v.Hold, "block": &v.Block, "clean": &v.Clean, "suspicious": &v.Suspicious, "quarantine": &v.Quarantine,
				}[verdict]; counter != nil {
					*counter += count
				}
				return nil
			})
			return err
		})
	err := ledger.Send(ctx, d.Ledger.DB, batch)
	return o, err
}
