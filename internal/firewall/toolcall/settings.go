package toolcall

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// QueueSettings reads a bank's settings.
func QueueSettings(batch *pgx.Batch, bankID int64, settings *firewall.Settings) {
	queueSettings(batch, `$1`, bankID, settings)
}

func queueSettings(batch *pgx.Batch, bankID string, argument any, settings *firewall.Settings) {
	batch.Queue(`SELECT coalesce((SELECT settings FROM firewall_settings WHERE bank_id = `+bankID+`), '{}')`, argument).
		QueryRow(func(row pgx.Row) error {
			var stored []byte
			if err := row.Scan(&stored); err != nil {
				return err
			}
			*settings = firewall.DefaultSettings()
			return json.Unmarshal(stored, settings)
		})
}

func settingsOf(bank ledger.Bank, settings *firewall.Settings) func(*pgx.Batch) {
	return func(batch *pgx.Batch) {
		queueSettings(batch, `(SELECT id FROM banks WHERE name = $1)`, bank.Name, settings)
	}
}

// Settings returns the settings of the caller's bank or pattern.
func (s *Service) Settings(ctx context.Context, by ledger.Caller) (settings firewall.Settings, err error) {
	if ledger.IsPattern(by.Bank.Name) {
		err = s.Ledger.ReadAsBank(ctx, by.Bank.Name, settingsOf(by.Bank, &settings))
		return settings, err
	}
	batch := &pgx.Batch{}
	QueueSettings(batch, by.Bank.ID, &settings)
	err = ledger.Send(ctx, s.Ledger.DB, batch)
	return settings, err
}

// Configure changes the settings that are given, and keeps the others.
func (s *Service) Configure(ctx context.Context, by ledger.Caller, change jsondoc.Object) (settings firewall.Settings, err error) {
	changed := map[string]any{}
	for name := range change {
		changed[name+"_changed"] = true
	}
	batch := &pgx.Batch{}
	ledger.QueueEvent(batch, by, "firewall.configured", by.Bank.Name, changed)
	err = s.Ledger.ChangeBank(ctx, by, ledger.BankChange{Firewall: change}, batch, settingsOf(by.Bank, &settings))
	return settings, err
}

// ConfigureTool changes what is given of one tool's mapping and rule. A null takes a setting back.
func (s *Service) ConfigureTool(ctx context.Context, by ledger.Caller, given jsondoc.Object) (settings firewall.Settings, err error) {
	change := ledger.ToolChange{Name: jsondoc.String(given, "tool"), Rule: jsondoc.Object{}}
	detail := map[string]any{"tool": change.Name}
	for _, name := range []string{"read_only", "memory", "class"} {
		if value, ok := given[name]; ok {
			change.Rule[name], detail[name] = value, value
		}
	}
	kind, maps := given["kind"]
	switch name := jsondoc.String(given, "kind"); {
	case kind == nil && given["fields"] != nil:
		return settings, fault.Invalid("fields: they need a kind")
	case kind == nil && maps:
		change.Mappings, detail["kind"] = []jsondoc.Object{}, nil
	case maps && !slices.ContainsFunc(s.Gate.Policy.Coverage(), func(c gate.Coverage) bool { return c.Kind == name }):
		return settings, fault.Invalid("kind: the policy has no action %q", name)
	case maps:
		mapping := jsondoc.Object{"tool": change.Name, "kind": name}
		if slices.Contains(jsondoc.Strings(given["fields"]), "") {
			return settings, fault.Invalid("fields: one is empty; give it an argument, as $name, or a fixed value")
		}
		if fields := given["fields"]; fields != nil {
			mapping["fields"] = fields
		}
		change.Mappings, detail["kind"] = []jsondoc.Object{mapping}, name
	}
	batch := &pgx.Batch{}
	ledger.QueueEvent(batch, by, "firewall.configured", by.Bank.Name, detail)
	err = s.Ledger.ChangeBank(ctx, by, ledger.BankChange{Tool: &change}, batch, settingsOf(by.Bank, &settings))
	return settings, err
}
