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
	// Confirmed is true once Hindsight has said that the name is no alias of another bank.
	Confirmed bool `json:"-"`
}

// Enforces reports whether the guard withholds by itself, or only records.
func (b Bank) Enforces() bool { return b.Mode != "observe" }

// BankSettings is a change of settings; a nil field stays as it is.
type BankSettings struct {
	Mode        *string  `json:"mode,omitempty"`
	MinTrust    *float64 `json:"min_trust,omitempty"`
	MaskSecrets *bool    `json:"mask_secrets,omitempty"`
	ReplayURL   *string  `json:"replay_url,omitempty"`
}

// BankColumns selects a bank b, with the defaults for one that an outer join did not find.
const BankColumns = `coalesce(b.id, 0), coalesce(b.mode, 'enforce'), coalesce(b.min_trust, 0),
	coalesce(b.mask_secrets, false), coalesce(b.replay_url, ''), coalesce(b.confirmed, false)`

// Columns are where BankColumns are scanned to.
func (b *Bank) Columns() []any {
	return []any{&b.ID, &b.Mode, &b.MinTrust, &b.MaskSecrets, &b.ReplayURL, &b.Confirmed}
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
	err := l.DB.QueryRow(ctx, `INSERT INTO banks AS b (name) VALUES ($1)
		ON CONFLICT (name) DO UPDATE SET mode = b.mode RETURNING `+BankColumns, bank.Name).Scan(bank.Columns()...)
	return bank, err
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

// ConfigureBank changes the settings of the caller's bank.
func (l *Ledger) ConfigureBank(ctx context.Context, by Caller, change BankSettings) (Bank, error) {
	bank := by.Bank
	batch := &pgx.Batch{}
	batch.Queue(`UPDATE banks b SET mode = coalesce($2, mode), min_trust = coalesce($3, min_trust),
		mask_secrets = coalesce($4, mask_secrets), replay_url = coalesce($5, replay_url)
		WHERE id = $1 RETURNING `+BankColumns, bank.ID, change.Mode, change.MinTrust, change.MaskSecrets, change.ReplayURL).
		QueryRow(func(row pgx.Row) error { return row.Scan(bank.Columns()...) })
	QueueEvent(batch, by, "bank.configured", bank.Name, map[string]any{
		"mode": change.Mode, "min_trust": change.MinTrust, "mask_secrets": change.MaskSecrets,
		"replay_url_changed": change.ReplayURL != nil,
	})
	err := Send(ctx, l.DB, batch)
	return bank, err
}
