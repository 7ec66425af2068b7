package ledger

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
)

// Bank is a Hindsight bank and the guard's settings for it.
type Bank struct {
	ID          int64   `json:"-"`
	Name        string  `json:"bank"`
	Mode        string  `json:"mode"`
	MinTrust    float64 `json:"min_trust"`
	MaskSecrets bool    `json:"mask_secrets"`
	ReplayURL   string  `json:"replay_url"`
	// Suspicious says what becomes of a memory that the scanner doubts: serve, warn or withhold.
	Suspicious string `json:"suspicious"`
	// Confirmed is true once Hindsight has said that the name is no alias of another bank.
	Confirmed bool `json:"-"`
}

// Enforces reports whether the guard withholds by itself, or only records.
func (b Bank) Enforces() bool { return b.Mode != "observe" }

// WithholdSuspicious keeps a suspicious write from Hindsight until an analyst releases it.
const WithholdSuspicious = "withhold"

// Warns reports whether a suspicious memory that is served carries a warning in its text.
func (b Bank) Warns() bool {
	return b.Enforces() && (b.Suspicious == "warn" || b.Suspicious == WithholdSuspicious)
}

// BankSettings is a change of settings; a nil field stays as it is.
type BankSettings struct {
	Mode        *string  `json:"mode,omitempty"`
	MinTrust    *float64 `json:"min_trust,omitempty"`
	MaskSecrets *bool    `json:"mask_secrets,omitempty"`
	ReplayURL   *string  `json:"replay_url,omitempty"`
	Suspicious  *string  `json:"suspicious,omitempty"`
}

// BankColumns selects a bank b, with the defaults for one that an outer join did not find.
const BankColumns = `coalesce(b.id, 0), coalesce(b.mode, 'enforce'), coalesce(b.min_trust, 0),
	coalesce(b.mask_secrets, false), coalesce(b.replay_url, ''), coalesce(b.confirmed, false), coalesce(b.suspicious, 'serve')`

// Columns are where BankColumns are scanned to.
func (b *Bank) Columns() []any {
	return []any{&b.ID, &b.Mode, &b.MinTrust, &b.MaskSecrets, &b.ReplayURL, &b.Confirmed, &b.Suspicious}
}

// CheckBankName refuses a name that Hindsight's router would read as another bank or route.
func CheckBankName(name string) error {
	const maxLength = 512
	if name == "" || name == "." || name == ".." || len(name) > maxLength || !utf8.ValidString(name) ||
		strings.Contains(name, "/") || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.Invalid("a bank id is 1 to %d bytes of UTF-8 with no slash or control character", maxLength)
	}
	return nil
}

// EnsureBank records the bank if the ledger has not seen it yet.
func (l *Ledger) EnsureBank(ctx context.Context, bank Bank) (Bank, error) {
	if bank.ID != 0 {
		return bank, nil
	}
	err := l.Transact(ctx, func(tx pgx.Tx) error {
		return addBank(ctx, tx, bank.Name, func(read *pgx.Batch) { queueBank(read, &bank) })
	})
	return bank, err
}

// addBank makes a bank, unless it exists, with the settings of the patterns that match it.
func addBank(ctx context.Context, tx pgx.Tx, name string, read func(*pgx.Batch)) error {
	var changes []BankChange
	batch := &pgx.Batch{}
	// A pattern that is being set either finds this bank or is found by it.
	batch.Queue(`LOCK TABLE bank_patterns IN SHARE MODE`)
	batch.Queue(`WITH added AS (INSERT INTO banks (name) VALUES ($1) ON CONFLICT (name) DO NOTHING RETURNING name)
		SELECT array(SELECT change FROM bank_patterns, added WHERE name LIKE matcher ORDER BY id)`, name).
		QueryRow(func(row pgx.Row) error { return row.Scan(&changes) })
	if err := Send(ctx, tx, batch); err != nil {
		return err
	}
	batch = &pgx.Batch{}
	for _, change := range changes {
		change.queue(batch, `name = $1`, name)
	}
	read(batch)
	return Send(ctx, tx, batch)
}

// BankSettings returns the settings of the caller's bank or pattern.
func (l *Ledger) BankSettings(ctx context.Context, by Caller) (Bank, error) {
	bank := by.Bank
	if !IsPattern(bank.Name) {
		return bank, nil
	}
	err := l.ReadAsBank(ctx, bank.Name, func(read *pgx.Batch) { queueBank(read, &bank) })
	return bank, err
}

func queueBank(batch *pgx.Batch, bank *Bank) {
	batch.Queue(`SELECT `+BankColumns+` FROM banks b WHERE name = $1`, bank.Name).
		QueryRow(func(row pgx.Row) error { return row.Scan(bank.Columns()...) })
}

// Banks lists the banks that the key reaches.
func (l *Ledger) Banks(ctx context.Context, key identity.Key, page PageRequest) (Page[Bank], error) {
	rows, err := l.DB.Query(ctx, `SELECT `+BankColumns+`, name FROM banks b
		WHERE id > $1 AND name LIKE ANY($3) ORDER BY id LIMIT $2`, page.After, page.Limit+1, key.BankPatterns())
	if err != nil {
		return Page[Bank]{}, err
	}
	banks, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (bank Bank, err error) {
		err = row.Scan(append(bank.Columns(), &bank.Name)...)
		return bank, err
	})
	return NewPage(banks, page, func(bank Bank) int64 { return bank.ID }), err
}

// ConfigureBank changes the settings of the caller's bank, or of all that its name matches.
// For a pattern it returns what a bank of which nothing else is said would have.
func (l *Ledger) ConfigureBank(ctx context.Context, by Caller, change BankSettings) (Bank, error) {
	bank := by.Bank
	batch := &pgx.Batch{}
	QueueEvent(batch, by, "bank.configured", bank.Name, map[string]any{
		"mode": change.Mode, "min_trust": change.MinTrust, "mask_secrets": change.MaskSecrets, "suspicious": change.Suspicious,
		"replay_url_changed": change.ReplayURL != nil,
	})
	err := l.ChangeBank(ctx, by, BankChange{Settings: &change}, batch, func(read *pgx.Batch) { queueBank(read, &bank) })
	return bank, err
}
