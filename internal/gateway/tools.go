package gateway

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/origin"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// Tool is one that an agent has offered its model, and how the guard treats it.
type Tool struct {
	Bank      string   `json:"bank"`
	Name      string   `json:"name"`
	Arguments []string `json:"arguments"`
	// Destinations are the arguments whose names say that they take an account or an address.
	Destinations []string       `json:"destinations"`
	ReadOnly     bool           `json:"read_only"`
	Memory       bool           `json:"memory"`
	Class        envelope.Class `json:"class,omitempty"`
	// Kind is the action that it is mapped to.
	Kind   string         `json:"kind,omitempty"`
	Fields jsondoc.Object `json:"fields,omitempty"`
	// Suggested is a mapping that its arguments' names suggest.
	Suggested *firewall.Mapping `json:"suggested,omitempty"`
	// Ungated is true if it changes something at a destination, and the gate does not see it.
	Ungated bool `json:"ungated"`

	position int64
}

// Tools lists those of the banks that the key reaches, in the order in which they were first seen.
func (g *Gateway) Tools(ctx context.Context, by ledger.Caller, bank string, page ledger.PageRequest) (ledger.Page[Tool], error) {
	rows, err := g.Ledger.DB.Query(ctx, `SELECT t.id, b.name, t.name, arguments, coalesce(settings, '{}')
		FROM gateway_tools t JOIN banks b ON b.id = t.bank_id LEFT JOIN firewall_settings f ON f.bank_id = t.bank_id
		WHERE t.id > $1 AND b.name LIKE ANY($2) AND $3 IN ('', b.name) ORDER BY t.id LIMIT $4`,
		page.After, by.Key.BankPatterns(), bank, page.Limit+1)
	if err != nil {
		return ledger.Page[Tool]{}, err
	}
	tools, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (tool Tool, err error) {
		var raw []byte
		var settings firewall.Settings
		if err = row.Scan(&tool.position, &tool.Bank, &tool.Name, &tool.Arguments, &raw); err == nil {
			err = json.Unmarshal(raw, &settings)
		}
		tool.Destinations = slices.DeleteFunc(slices.Clone(tool.Arguments), func(name string) bool { return !origin.Addresses(name) })
		tool.ReadOnly, tool.Memory, tool.Class = settings.ReadsOnly(tool.Name), settings.Remembers(tool.Name), settings.Rule(tool.Name).Class
		mapping, _ := settings.Mapping(tool.Name)
		tool.Kind, tool.Fields, tool.Suggested = mapping.Kind, mapping.Fields, suggest(tool.Name, tool.Arguments)
		tool.Ungated = len(tool.Destinations) > 0 && !tool.ReadOnly && !tool.Memory && tool.Kind == ""
		return tool, err
	})
	return ledger.NewPage(tools, page, func(tool Tool) int64 { return tool.position }), err
}
