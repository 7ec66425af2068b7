package gate

import (
	"cmp"

	"memoryguard/internal/action/record"
)

// Line is what an action, or one entry of its list, asks, with the records that it was checked against.
type Line struct {
	// Prefix starts the field of each reason about this line, as in "payees[1].".
	Prefix string
	// The values are as the action gives them, and empty if it has none or they are malformed.
	Name, Destination, Routing, Amount, Currency, Reference string
	// Party is the record that Name means, and Invoice the one that Reference does. Their ids are empty if none does.
	Party, Invoice record.Record
}

func (e *evaluation) lines() []Line {
	lines := make([]Line, len(e.items))
	for i, it := range e.items {
		line := &lines[i]
		line.Prefix = it.prefix
		for _, c := range e.kind.Checks {
			v := it.one(c.Field)
			line.Amount = cmp.Or(line.Amount, it.one(c.Amount).canonical)
			line.Currency = cmp.Or(line.Currency, it.one(c.Currency).canonical)
			switch {
			case c.Check == "record" && line.Name == "":
				line.Name = v.raw
				if found := e.parties[v.path].records; len(found) == 1 {
					line.Party = found[0]
				}
			case c.Check == "match" && line.Destination == "":
				line.Destination, line.Routing = v.raw, it.one(c.Routing).raw
			case c.Check == "balance" && line.Reference == "":
				line.Reference, line.Invoice = v.raw, e.invoices[v.path]
			}
		}
	}
	return lines
}
