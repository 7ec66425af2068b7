package toolcall

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// ToolPin is a tool's approved definition, and any other that its server has offered.
type ToolPin struct {
	ID     string `json:"id"`
	Bank   string `json:"bank"`
	Server string `json:"server"`
	// Tool is empty for the server's instructions.
	Tool string `json:"tool"`
	// State is approved, changed, new or rejected.
	State      string         `json:"state"`
	Approved   jsondoc.Object `json:"approved,omitzero"`
	Pending    jsondoc.Object `json:"pending,omitzero"`
	Difference string         `json:"difference,omitempty"`
	// Digest names the pending definition, so that an approval is of what was seen.
	Digest    string    `json:"digest,omitempty"`
	ChangedAt time.Time `json:"changed_at"`
	// Withheld is true if the pending definition is kept from the model. A bank that observes keeps none.
	Withheld bool `json:"withheld"`
	number   int64
}

// Offer is all that a server says of itself.
type Offer struct {
	Server       string           `json:"server"`
	Instructions string           `json:"instructions,omitempty"`
	Tools        []jsondoc.Object `json:"tools"`
}

// Withheld is the part of an offer that nobody has approved.
type Withheld struct {
	Instructions bool     `json:"instructions"`
	Tools        []string `json:"tools"`
}

// Review pins a server's first offer, and compares each later one with the pins.
func (s *Service) Review(ctx context.Context, by ledger.Caller, offer Offer) (Withheld, error) {
	definitions := map[string]jsondoc.Object{"": {"instructions": offer.Instructions}}
	for _, tool := range offer.Tools {
		name := jsondoc.String(tool, "name")
		if definitions[name] != nil {
			return Withheld{}, fault.Invalid("tools: each needs a name of its own, and %q is not", name)
		}
		definitions[name] = tool
	}
	unapproved, err := s.pin(ctx, by, offer.Server, definitions, true)
	if !by.Bank.Enforces() {
		unapproved = nil
	}
	withheld := Withheld{Instructions: slices.Contains(unapproved, "")}
	withheld.Tools = slices.DeleteFunc(append([]string{}, unapproved...), func(name string) bool { return name == "" })
	return withheld, err
}

// pin returns the tools whose definitions are not approved. A tool is trusted
// when first seen, unless its server has already made a whole offer without it.
func (s *Service) pin(ctx context.Context, by ledger.Caller, server string, definitions map[string]jsondoc.Object, whole bool) (unapproved []string, err error) {
	names := slices.Sorted(maps.Keys(definitions))
	err = ledger.Retry(ctx, func() error {
		var stored []ToolPin
		read := &pgx.Batch{}
		s.queuePins(read, &stored, `p.bank_id = $1 AND server = $2 AND (tool = ANY($3) OR tool = '')`, by.Bank.ID, server, names)
		if err := ledger.Send(ctx, s.Ledger.DB, read); err != nil {
			return err
		}
		pins := map[string]ToolPin{}
		for _, pin := range stored {
			pins[pin.Tool] = pin
		}
		_, offeredBefore := pins[""]
		unapproved = nil
		batch := &pgx.Batch{}
		for _, name := range names {
			pin, known := pins[name]
			offered := firewall.Pinned(definitions[name])
			same := func(other jsondoc.Object) bool { return other != nil && firewall.Difference(other, offered) == "" }
			switch {
			case !known && !offeredBefore:
				batch.Queue(`INSERT INTO tool_pins (bank_id, server, tool, approved) VALUES ($1, $2, $3, $4)`, by.Bank.ID, server, name, s.Ledger.Seal(offered))
			case same(pin.Approved):
				if whole && pin.Pending != nil {
					batch.Queue(`UPDATE tool_pins SET pending = NULL, rejected = false WHERE id = $1`, pin.number)
				}
			case same(pin.Pending):
				unapproved = append(unapproved, name)
			default:
				unapproved = append(unapproved, name)
				batch.Queue(`INSERT INTO tool_pins (bank_id, server, tool, pending) VALUES ($1, $2, $3, $4)
					ON CONFLICT (bank_id, server, tool) DO UPDATE SET pending = $4, rejected = false, changed_at = now()`, by.Bank.ID, server, name, s.Ledger.Seal(offered))
				ledger.QueueEvent(batch, by, "tool.changed", firewall.ToolName(server, name), map[string]any{"digest": digestOf(offered)})
			}
		}
		if batch.Len() == 0 {
			return nil
		}
		return ledger.Send(ctx, s.Ledger.DB, batch)
	})
	return unapproved, err
}

// Pins lists the tools of the banks that the key reaches.
func (s *Service) Pins(ctx context.Context, by ledger.Caller, bank string, pending bool, page ledger.PageRequest) (ledger.Page[ToolPin], error) {
	var pins []ToolPin
	batch := &pgx.Batch{}
	s.queuePins(batch, &pins, `p.id > $1 AND b.name LIKE ANY($2) AND ($3 = '' OR b.name = $3) AND
		(NOT $4 OR pending IS NOT NULL AND NOT rejected) ORDER BY p.id LIMIT $5`,
		page.After, by.Key.BankPatterns(), bank, pending, page.Limit+1)
	err := ledger.Send(ctx, s.Ledger.DB, batch)
	return ledger.NewPage(pins, page, func(pin ToolPin) int64 { return pin.number }), err
}

// Approve makes the pending definition with that digest the approved one.
func (s *Service) Approve(ctx context.Context, by ledger.Caller, id, digest string) (ToolPin, error) {
	return s.decidePin(ctx, by, id, digest, approved, `approved = pending, pending = NULL, rejected = false`)
}

// Reject refuses the pending definition with that digest. It stays withheld, and waits for nobody.
func (s *Service) Reject(ctx context.Context, by ledger.Caller, id, digest string) (ToolPin, error) {
	return s.decidePin(ctx, by, id, digest, rejected, `rejected = true`)
}

func (s *Service) decidePin(ctx context.Context, by ledger.Caller, id, digest, decision, set string) (ToolPin, error) {
	number, err := ledger.ParseID("tool", id)
	if err != nil {
		return ToolPin{}, err
	}
	var pins []ToolPin
	err = s.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		read := &pgx.Batch{}
		s.queuePins(read, &pins, `p.id = $1 AND p.bank_id = $2 FOR UPDATE OF p`, number, by.Bank.ID)
		switch err := ledger.Send(ctx, tx, read); {
		case err != nil:
			return err
		case len(pins) == 0:
			return fault.NotFound("there is no tool %q", id)
		case pins[0].Pending == nil || pins[0].Digest != digest:
			return fault.Conflict("definition_changed", "%s has no pending definition with that digest; look at it again", id)
		}
		batch := &pgx.Batch{}
		batch.Queue(`UPDATE tool_pins SET `+set+`, changed_at = now() WHERE id = $1`, number)
		ledger.QueueEvent(batch, by, "tool."+decision, firewall.ToolName(pins[0].Server, pins[0].Tool), map[string]any{"digest": digest})
		s.queuePins(batch, &pins, `p.id = $1`, number)
		return ledger.Send(ctx, tx, batch)
	})
	if err != nil {
		return ToolPin{}, err
	}
	return pins[0], nil
}

func digestOf(definition jsondoc.Object) string {
	sum := sha256.Sum256(jsondoc.Encode(definition))
	return hex.EncodeToString(sum[:16])
}

func (s *Service) queuePins(batch *pgx.Batch, pins *[]ToolPin, where string, args ...any) {
	batch.Queue(`SELECT p.id, b.name, server, tool, approved, pending, changed_at, rejected, b.mode <> 'observe' AND pending IS NOT NULL
		FROM tool_pins p JOIN banks b ON b.id = p.bank_id WHERE `+where, args...).
		Query(func(rows pgx.Rows) (err error) {
			*pins, err = pgx.CollectRows(rows, s.rowToPin)
			return err
		})
}

func (s *Service) rowToPin(row pgx.CollectableRow) (pin ToolPin, err error) {
	var approved, pending []byte
	var refused bool
	err = row.Scan(&pin.number, &pin.Bank, &pin.Server, &pin.Tool, &approved, &pending, &pin.ChangedAt, &refused, &pin.Withheld)
	if err != nil {
		return pin, err
	}
	if pin.Approved, err = s.unsealDefinition(approved); err != nil {
		return pin, err
	}
	if pin.Pending, err = s.unsealDefinition(pending); err != nil {
		return pin, err
	}
	pin.ID, pin.State = "tool_"+strconv.FormatInt(pin.number, 10), "approved"
	if pin.Pending != nil {
		pin.State, pin.Difference, pin.Digest = "changed", firewall.Difference(pin.Approved, pin.Pending), digestOf(pin.Pending)
	}
	if pin.Approved == nil {
		pin.State = "new"
	}
	if refused {
		pin.State = rejected
	}
	return pin, nil
}

// unsealDefinition keeps the digits of numbers, which are compared as text.
func (s *Service) unsealDefinition(sealed []byte) (jsondoc.Object, error) {
	text := json.RawMessage("null")
	if err := s.Ledger.Unseal(sealed, &text); err != nil {
		return nil, err
	}
	return jsondoc.Decode[jsondoc.Object](text)
}
