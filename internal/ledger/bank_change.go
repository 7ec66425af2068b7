package ledger

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/jsondoc"
)

// BankChange is one change of a bank's settings. A pattern keeps its changes for the banks that are made later.
type BankChange struct {
	Settings *BankSettings `json:"settings,omitempty"`
	// Firewall are settings of the firewall, each of which is replaced whole.
	Firewall jsondoc.Object `json:"firewall,omitempty"`
	Tool     *ToolChange    `json:"tool,omitempty"`
}

// ToolChange changes what the firewall's settings say of one tool.
type ToolChange struct {
	Name string `json:"name"`
	// Mappings replace the tool's own, unless they are nil.
	Mappings []jsondoc.Object `json:"mappings,omitzero"`
	// Rule is merged into the tool's. A null takes a member out.
	Rule jsondoc.Object `json:"rule,omitempty"`
}

// IsPattern reports whether a bank's name, in a change of settings, stands for all that it matches.
func IsPattern(name string) bool { return strings.Contains(name, "*") }

// queue applies the change to the banks that a condition on $1 selects.
func (c BankChange) queue(batch *pgx.Batch, where, name string) {
	if s := c.Settings; s != nil {
		batch.Queue(`UPDATE banks SET mode = coalesce($2, mode), min_trust = coalesce($3, min_trust),
			mask_secrets = coalesce($4, mask_secrets), replay_url = coalesce($5, replay_url), suspicious = coalesce($6, suspicious)
			WHERE `+where, name, s.Mode, s.MinTrust, s.MaskSecrets, s.ReplayURL, s.Suspicious)
		return
	}
	batch.Queue(`INSERT INTO firewall_settings SELECT id, '{}' FROM banks WHERE `+where+` ON CONFLICT DO NOTHING`, name)
	merge := func(settings string, args ...any) {
		batch.Queue(`UPDATE firewall_settings SET settings = settings || `+settings+`
			WHERE bank_id IN (SELECT id FROM banks WHERE `+where+`)`, append([]any{name}, args...)...)
	}
	if c.Firewall != nil {
		merge(`$2`, c.Firewall)
	}
	if c.Tool == nil {
		return
	}
	tool := jsondoc.Object{"tool": c.Tool.Name}
	if c.Tool.Mappings != nil {
		merge(`jsonb_build_object('actions', $3::jsonb || jsonb_path_query_array(settings, '$.actions[*] ? (@.tool != $tool)', $2))`,
			tool, jsondoc.Encode(c.Tool.Mappings))
	}
	if len(c.Tool.Rule) > 0 {
		merge(`jsonb_build_object('tools', jsonb_build_array(jsonb_strip_nulls(
				coalesce(jsonb_path_query_first(settings, '$.tools[*] ? (@.tool == $tool)', $2), $2) || $3::jsonb))
			|| jsonb_path_query_array(settings, '$.tools[*] ? (@.tool != $tool)', $2))`, tool, c.Tool.Rule)
	}
}

// ChangeBank commits a change together with a batch. Then read is given a batch in which a bank of the
// caller's name has the new settings. For a pattern that bank is made only to be read, and is not kept.
func (l *Ledger) ChangeBank(ctx context.Context, by Caller, change BankChange, batch *pgx.Batch, read func(*pgx.Batch)) error {
	name := by.Bank.Name
	if !IsPattern(name) {
		change.queue(batch, `name = $1`, name)
		read(batch)
		return Send(ctx, l.DB, batch)
	}
	matcher := identity.Key{Banks: []string{name}}.BankPatterns()[0]
	batch.Queue(`INSERT INTO bank_patterns (pattern, matcher, change) VALUES ($1, $2, $3)`, name, matcher, jsondoc.Encode(change))
	change.queue(batch, `name LIKE $1`, matcher)
	if err := Send(ctx, l.DB, batch); err != nil {
		return err
	}
	return l.ReadAsBank(ctx, name, read)
}

// ReadAsBank gives read a batch in which a pattern is a bank with the pattern's settings.
func (l *Ledger) ReadAsBank(ctx context.Context, pattern string, read func(*pgx.Batch)) error {
	tx, err := l.DB.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	return addBank(ctx, tx, pattern, read)
}

// BankPattern is one change that a pattern keeps.
type BankPattern struct {
	Pattern string `json:"pattern"`
	BankChange
	CreatedAt time.Time `json:"created_at"`

	position int64
}

// BankPatterns lists the changes of the patterns that the key reaches, in the order in which a new bank takes them.
func (l *Ledger) BankPatterns(ctx context.Context, by Caller, page PageRequest) (Page[BankPattern], error) {
	rows, err := l.DB.Query(ctx, `SELECT id, pattern, change, created_at FROM bank_patterns
		WHERE id > $1 AND pattern LIKE ANY($3) ORDER BY id LIMIT $2`, page.After, page.Limit+1, by.Key.BankPatterns())
	if err != nil {
		return Page[BankPattern]{}, err
	}
	patterns, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (p BankPattern, err error) {
		err = row.Scan(&p.position, &p.Pattern, &p.BankChange, &p.CreatedAt)
		return p, err
	})
	return NewPage(patterns, page, func(p BankPattern) int64 { return p.position }), err
}

// ForgetPattern keeps a pattern's settings from banks that are made later. Those that have them keep them.
func (l *Ledger) ForgetPattern(ctx context.Context, by Caller) error {
	return l.Transact(ctx, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, `DELETE FROM bank_patterns WHERE pattern = $1`, by.Bank.Name)
		if err != nil {
			return err
		}
		if deleted.RowsAffected() == 0 {
			return fault.NotFound("no settings are kept for the pattern %q", by.Bank.Name)
		}
		batch := &pgx.Batch{}
		QueueEvent(batch, by, "bank.pattern_forgotten", by.Bank.Name, nil)
		return Send(ctx, tx, batch)
	})
}
