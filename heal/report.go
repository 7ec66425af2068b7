package heal

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight/scrub"
	"memoryguard/internal/ledger"
)

// firstPage is the size of each list in a report.
const firstPage = 100

// Summary is a heal without its lists.
type Summary struct {
	ID    healID      `json:"id"`
	Bank  string      `json:"bank"`
	Root  ledger.Node `json:"root"`
	Since *time.Time  `json:"since,omitempty"`
	// Banks are the patterns of the other banks that it covers, and PartOf the heal that covers this bank.
	Banks  []string `json:"banks,omitempty"`
	PartOf healID   `json:"part_of,omitzero"`
	// Reason is empty once the root has been purged.
	Reason    string `json:"reason"`
	Automatic bool   `json:"automatic"`
	State     string `json:"state"`
	// WaitsFor is what keeps a waiting heal from its rebuild: approval or rate_limit.
	WaitsFor string `json:"waits_for,omitempty"`
	// Error is the last failure of the present step, or the one that ended the heal.
	Error      string      `json:"error,omitempty"`
	StartedBy  string      `json:"started_by"`
	StartedAt  time.Time   `json:"started_at"`
	FinishedAt *time.Time  `json:"finished_at,omitempty"`
	ApprovedBy string      `json:"approved_by,omitempty"`
	UndoneBy   string      `json:"undone_by,omitempty"`
	Steps      []step      `json:"steps"`
	Cost       *scrub.Cost `json:"rebuild_cost,omitempty"`
	// Checks are those of the latest verification.
	Checks []scrub.Check `json:"checks"`
	// Verified is true now: the checks found nothing, and no memory is returned or spared.
	Verified bool `json:"verified"`
}

type step struct {
	Name       string     `json:"name"`
	StartedAt  time.Time  `json:"started_at"`
	FinishedAt *time.Time `json:"finished_at,omitempty"`
}

// Report is a heal with the first page of each of its lists.
type Report struct {
	Summary
	findings
	Replay []Replay `json:"replay"`
	// Parts are its heals in the other banks in which it has found the lie.
	Parts []bankPart `json:"parts,omitempty"`
	// StillWithheld is what an undo could not give back.
	StillWithheld []withholder `json:"still_withheld,omitempty"`
}

// withholder is another heal or, without one, the guard's own decision at the door.
type withholder struct {
	Heal     healID `json:"heal_id,omitzero"`
	Memories int    `json:"memories"`
}

// findings are what sorting made of the radius.
type findings struct {
	// SortedBy is meaning, or words if there was no model or it failed. It is empty until the radius is sorted.
	SortedBy string        `json:"sorted_by,omitempty"`
	Counts   counts        `json:"counts"`
	Vaulted  []ledger.Node `json:"vaulted"`
	Released []ledger.Node `json:"released"`
	Review   []ledger.Node `json:"review"`
	// Spared are live memories that repeat a claim in a person's own turn or the record's text, such as a warning.
	Spared         []ledger.Node `json:"spared"`
	AllowedActions []ledger.Node `json:"allowed_actions"`
	// Returned were vaulted for the lie, and an analyst has released them since.
	Returned []ledger.Node `json:"returned"`
}

type counts struct {
	Nodes          int `json:"nodes"`
	Memories       int `json:"memories"`
	Answers        int `json:"answers"`
	Actions        int `json:"actions"`
	Unsorted       int `json:"unsorted"`
	Vaulted        int `json:"vaulted"`
	Released       int `json:"released"`
	Review         int `json:"review"`
	AllowedActions int `json:"allowed_actions"`
	Spared         int `json:"spared"`
	Tombstones     int `json:"tombstones"`
	Replayed       int `json:"replayed"`
	Returned       int `json:"returned"`
}

var sparedBy, returnedTo = ledger.Spared("$1"), ledger.Returned("$1")

var allowedBy = `SELECT q.node FROM quarantine q JOIN actions a ON a.id = q.node WHERE q.heal_id = $1 AND q.node` + ledger.IsAction + ` AND ` + wentAhead

func (h *Healer) counts(ctx context.Context, db ledger.Querier, j job) (counts, error) {
	rows, err := db.Query(ctx, `SELECT count(*), count(*) FILTER (WHERE kind = 2), count(*) FILTER (WHERE kind = 3), count(*) FILTER (WHERE kind = 4),
			count(*) FILTER (WHERE kind = 2 AND state = 'hidden'), count(*) FILTER (WHERE state = 'vaulted'),
			count(*) FILTER (WHERE kind = 2 AND state = 'released'), count(*) FILTER (WHERE state = 'review'),
			(SELECT count(*) FROM (`+allowedBy+`) a), (SELECT count(*) FROM (`+sparedBy+`) s),
			(SELECT count(*) FROM tombstones WHERE heal_id = $1 AND NOT weak), (SELECT count(*) FROM replays WHERE heal_id = $1),
			(SELECT count(*) FROM (`+returnedTo+`) r)
		FROM (SELECT node`+ledger.KindOf+` AS kind, state FROM quarantine WHERE heal_id = $1 AND NOT node`+ledger.IsBundle+`) q`, j.id)
	if err != nil {
		return counts{}, err
	}
	return pgx.CollectOneRow(rows, pgx.RowToStructByPos[counts])
}

func (h *Healer) findings(ctx context.Context, db ledger.Querier, j job) (f findings, err error) {
	if f.Counts, err = h.counts(ctx, db, j); err != nil {
		return f, err
	}
	err = db.QueryRow(ctx, `SELECT coalesce(max(sorted_by), '') FROM heals WHERE id = $1`, j.id).Scan(&f.SortedBy)
	if err != nil {
		return f, err
	}
	first := func(query string) string { return `array(` + query + ` ORDER BY 1 LIMIT $2)` }
	fated := func(fate string) string {
		return first(`SELECT node FROM quarantine q WHERE heal_id = $1 AND ` + isMemory + ` AND state = '` + fate + `'`)
	}
	err = db.QueryRow(ctx, `SELECT `+fated(vaulted)+`, `+fated(released)+`, `+fated(review)+`, `+
		first(sparedBy)+`, `+first(allowedBy)+`, `+first(returnedTo), j.id, firstPage).
		Scan(&f.Vaulted, &f.Released, &f.Review, &f.Spared, &f.AllowedActions, &f.Returned)
	return f, err
}

// Get reports on a heal.
func (h *Healer) Get(ctx context.Context, by ledger.Caller, id string) (report Report, err error) {
	j, err := h.find(ctx, h.books.DB, by, id)
	if err != nil {
		return report, err
	}
	// The state is read first, so the lists are at least as far on as it says.
	summaries, err := h.summaries(ctx, `h.id = $1`, j.id)
	if err != nil {
		return report, err
	}
	report.Summary = summaries[0]
	if report.findings, err = h.findings(ctx, h.books.DB, j); err != nil {
		return report, err
	}
	if len(report.Banks) > 0 {
		if report.Parts, err = h.partsOf(ctx, j); err != nil {
			return report, err
		}
	}
	if report.State == undone {
		if report.StillWithheld, err = h.withholders(ctx, j); err != nil {
			return report, err
		}
	}
	replays, err := h.replays(ctx, j, ledger.PageRequest{Limit: firstPage})
	report.Replay = replays.Items
	return report, err
}

func (h *Healer) withholders(ctx context.Context, j job) ([]withholder, error) {
	rows, err := h.books.DB.Query(ctx, `SELECT other.heal_id, count(*) FROM quarantine q JOIN quarantine other USING (node)
		WHERE q.heal_id = $1 AND q.reason = 'undone' AND `+isMemory+` AND other.state <> 'released' GROUP BY 1 ORDER BY 1`, j.id)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[withholder])
}

// Filter narrows a list of heals. An empty field matches all.
type Filter struct {
	Bank, State string
	// Node is one that the heal reached, such as an incident's origin.
	Node string
	// NeedsAnalyst keeps those that have failed, wait for approval or have spared a memory.
	NeedsAnalyst bool
}

// List lists the heals of the banks that the caller reaches, newest first.
// A heal's parts in other banks are listed only where a filter or the key's reach would hide the whole.
func (h *Healer) List(ctx context.Context, by ledger.Caller, filter Filter, page ledger.PageRequest) (ledger.Page[Summary], error) {
	var node ledger.Node
	if err := node.UnmarshalText([]byte(filter.Node)); err != nil {
		return ledger.Page[Summary]{}, err
	}
	summaries, err := h.summaries(ctx, `b.name LIKE ANY($1) AND $2 IN ('', b.name) AND $3 IN ('', h.state)
		AND ($4::bigint = 0 OR h.id IN (SELECT heal_id FROM quarantine WHERE node = $4))
		AND (h.parent_id IS NULL OR $7 OR `+hasWork+` AND ($2 <> '' OR $4 <> 0 OR NOT EXISTS (
			SELECT FROM heals whole JOIN banks home ON home.id = whole.bank_id WHERE whole.id = h.parent_id AND home.name LIKE ANY($1))))
		AND (NOT $7 OR `+ledger.HealNeedsAnalyst+`) AND ($5::bigint = 0 OR h.id < $5) ORDER BY h.id DESC LIMIT $6`,
		by.Key.BankPatterns(), filter.Bank, filter.State, node, page.After, page.Limit+1, filter.NeedsAnalyst)
	return ledger.NewPage(summaries, page, func(s Summary) int64 { return int64(s.ID) }), err
}

func (h *Healer) summaries(ctx context.Context, where string, args ...any) ([]Summary, error) {
	rows, err := h.books.DB.Query(ctx, `SELECT h.id, b.name, root, since, reason, automatic, state, waits_for, error,
		started_by, approved_by, undone_by, cost, checks, history, banks, coalesce(parent_id, 0), `+ledger.HealVerified+`
		FROM heals h JOIN banks b ON b.id = h.bank_id WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (s Summary, err error) {
		var reason []byte
		var history []moment
		err = row.Scan(&s.ID, &s.Bank, &s.Root, &s.Since, &reason, &s.Automatic, &s.State, &s.WaitsFor, &s.Error,
			&s.StartedBy, &s.ApprovedBy, &s.UndoneBy, &s.Cost, &s.Checks, &history, &s.Banks, &s.PartOf, &s.Verified)
		if err != nil {
			return s, err
		}
		s.StartedAt = history[0].At
		s.Steps, s.FinishedAt = stepsOf(history)
		err = h.books.Unseal(reason, &s.Reason)
		return s, err
	})
}

// stepsOf gives the time spent in each state, and when the heal ended if it has.
func stepsOf(history []moment) (steps []step, ended *time.Time) {
	steps = []step{}
	for _, m := range history {
		if last := len(steps) - 1; last >= 0 && steps[last].FinishedAt == nil {
			steps[last].FinishedAt = &m.At
		}
		if ended = &m.At; m.State != done && m.State != failed && m.State != undone {
			steps, ended = append(steps, step{Name: m.State, StartedAt: m.At}), nil
		}
	}
	return steps, ended
}

// Fate is what a heal made of one node, and why.
type Fate struct {
	ID   ledger.Node `json:"id"`
	Kind ledger.Kind `json:"kind"`
	Fate string      `json:"fate"`
	// Reason is a code. SupportedBy are the clean memories behind the reason "supported".
	Reason      string        `json:"reason,omitempty"`
	SupportedBy []ledger.Node `json:"supported_by,omitempty"`
	// BornHidden is true of a write that arrived after containment.
	BornHidden bool       `json:"born_hidden,omitempty"`
	ReviewedBy string     `json:"reviewed_by,omitempty"`
	ReviewedAt *time.Time `json:"reviewed_at,omitempty"`
}

// Fates lists a heal's nodes, oldest first: all of them, or those of one fate.
func (h *Healer) Fates(ctx context.Context, by ledger.Caller, id, fate string, page ledger.PageRequest) (ledger.Page[Fate], error) {
	j, err := h.find(ctx, h.books.DB, by, id)
	if err != nil {
		return ledger.Page[Fate]{}, err
	}
	rows, err := h.books.DB.Query(ctx, `SELECT node, fate, coalesce(reason, ''), supported_by, NOT reached, coalesce(reviewed_by, ''), reviewed_at
		FROM (SELECT node, CASE WHEN returned THEN 'returned' ELSE reason END AS reason, supported_by, reached, reviewed_by, reviewed_at, CASE
				WHEN `+isMemory+` THEN replace(state, 'hidden', 'unsorted')
				WHEN node`+ledger.IsAction+` AND EXISTS (SELECT FROM actions a WHERE id = q.node AND `+wentAhead+`) THEN 'allowed'
				ELSE 'reached' END AS fate
			FROM quarantine q WHERE heal_id = $1 AND NOT node`+ledger.IsBundle+` AND node NOT IN (`+sparedBy+`)
			UNION ALL
			SELECT node, 'repeats_marker', NULL, true, NULL, NULL, 'spared' FROM (`+sparedBy+`) s WHERE $2 IN ('', 'spared')) f
		WHERE $2 IN ('', fate) AND node > $3 ORDER BY node LIMIT $4`, j.id, fate, page.After, page.Limit+1)
	if err != nil {
		return ledger.Page[Fate]{}, err
	}
	fates, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (f Fate, err error) {
		err = row.Scan(&f.ID, &f.Fate, &f.Reason, &f.SupportedBy, &f.BornHidden, &f.ReviewedBy, &f.ReviewedAt)
		f.Kind = f.ID.Kind()
		return f, err
	})
	return ledger.NewPage(fates, page, func(f Fate) int64 { return int64(f.ID) }), err
}
