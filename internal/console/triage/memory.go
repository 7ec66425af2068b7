package triage

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/scoring"
	"memoryguard/vault"
)

const (
	// datingSlack covers time zones and a day's queue between an event and its retain.
	datingSlack  = 24 * time.Hour
	excerptRunes = 200
)

// Memory is a row of a list of memories.
type Memory struct {
	ledger.Memory
	Bank string `json:"bank"`
	// Backdated and Postdated compare the time claimed with the time accepted.
	Backdated bool `json:"backdated"`
	Postdated bool `json:"postdated"`
	LegalHold bool `json:"legal_hold"`
	// Excerpt is empty for a withheld memory, whose reads are audited.
	Excerpt string `json:"excerpt,omitempty"`
	// Unread are the parts that the guard could not read. A list leaves out their names if the memory is withheld.
	Unread parts.Parts `json:"unread,omitempty"`
}

func summarise(opened ledger.Opened, all parts.Parts, bank string, held bool) Memory {
	lag := opened.Envelope.AcceptedTime.Sub(opened.Envelope.EventTime)
	m := Memory{Memory: opened.Memory, Bank: bank, Backdated: lag > datingSlack, Postdated: lag < -datingSlack, LegalHold: held}
	if m.Parents == nil {
		m.Parents = []ledger.Node{}
	}
	m.Unread = all.Unread()
	if !m.Status.Withheld() {
		m.Excerpt = fmt.Sprintf("%.*s", excerptRunes, all.Body())
		return m
	}
	for i, part := range m.Unread {
		m.Unread[i] = parts.Part{Kind: part.Kind, Unread: part.Unread}
	}
	return m
}

// MemoryFilter narrows a list of memories. An empty field does not filter.
type MemoryFilter struct {
	Bank, Status, Verdict, Class, Source, Query string

	// only is a further condition on m, with its one argument as $7.
	only     string
	argument any
}

// Memories lists the memories of the key's banks, newest first.
func (d *Desk) Memories(ctx context.Context, by ledger.Caller, f MemoryFilter, page ledger.PageRequest) (ledger.Page[Memory], error) {
	if f.Source != "" {
		source, err := ledger.ParseNode(f.Source, ledger.SourceNode)
		if err != nil {
			return ledger.Page[Memory]{}, err
		}
		f.only, f.argument = `m.source = $7`, source
	}
	where, args := "", []any{cmp.Or(page.After, math.MaxInt64), 0, by.Key.BankPatterns(), f.Status, f.Verdict, f.Class}
	if f.only != "" {
		where, args = ` AND `+f.only, append(args, f.argument)
	}
	if f.Bank != "" {
		args = append(args, f.Bank)
		where += fmt.Sprintf(` AND m.bank_id = (SELECT id FROM banks WHERE name = $%d)`, len(args))
	}
	if status := ledger.Status(f.Status); status == ledger.Vaulted || status == ledger.Hidden {
		where += ` AND m.id IN (SELECT node FROM quarantine WHERE state <> 'released')`
	}
	by.Bank.Name = f.Bank
	s := newSearch(f.Query)
	found, err := collect(ctx, d, by, s, page.Limit, func(limit int) (matched []Memory, read int, err error) {
		args[1] = limit
		rows, err := d.Ledger.DB.Query(ctx, `SELECT `+ledger.MemoryColumns+`, m.body, b.name, `+vault.HeldSQL+`
			FROM memories_with_status m JOIN banks b ON b.id = m.bank_id WHERE m.id < $1 AND b.name LIKE ANY($3)
			AND ($4 = '' OR m.status = $4) AND $5 IN ('', m.verdict) AND $6 IN ('', m.class)`+where+` ORDER BY m.id DESC LIMIT $2`, args...)
		if err != nil {
			return nil, 0, err
		}
		defer rows.Close()
		for ; rows.Next(); read++ {
			var (
				m    ledger.Opened
				body []byte
				bank string
				held bool
			)
			if err := rows.Scan(append(m.Columns(), &body, &bank, &held)...); err != nil {
				return nil, 0, err
			}
			if err := d.Ledger.Unseal(body, &m.Body); err != nil {
				return nil, 0, err
			}
			args[0] = m.ID
			all := parts.Of(m)
			if !s.given() || s.matches(m.Status, searchText(all), m.ID.String(), m.DocumentID, m.Envelope.SourceID, m.Envelope.SessionID) {
				matched = append(matched, summarise(m, all, bank, held))
			}
		}
		return matched, read, rows.Err()
	})
	return ledger.NewPage(found, page, func(m Memory) int64 { return int64(m.ID) }), err
}

// Repeats lists the bank's other memories that carry one of a memory's markers:
// the marks that it, or a memory no more trusted, brought in and the record lacks.
func (d *Desk) Repeats(ctx context.Context, by ledger.Caller, id string, page ledger.PageRequest) (ledger.Page[Memory], error) {
	memory, err := d.Vault.Read(ctx, by, id, "repeats")
	if err != nil {
		return ledger.Page[Memory]{}, err
	}
	digests := d.Ledger.Digests(parts.Bare(parts.Of(memory).Marks()))
	others, err := ledger.Column[ledger.Node](ctx, d.Ledger.DB, `SELECT DISTINCT memory FROM marks
		WHERE bank_id = $1 AND memory <> $3 AND memory < $5 AND digest IN (
			SELECT digest FROM marks k WHERE bank_id = $1 AND digest = ANY($2) AND origin AND memory <= $3 AND trust <= $4
			AND NOT EXISTS (SELECT FROM record_marks WHERE digest = k.digest))
		ORDER BY memory DESC LIMIT $6`,
		by.Bank.ID, digests, memory.ID, memory.Envelope.EffectiveTrust, cmp.Or(page.After, math.MaxInt64), page.Limit+1)
	if err != nil {
		return ledger.Page[Memory]{}, err
	}
	return d.Memories(ctx, by, MemoryFilter{only: `m.id = ANY($7)`, argument: others}, page)
}

// Inspection is all that is known of a memory, but its text.
type Inspection struct {
	Memory
	Signals    []scoring.Signal `json:"signals"`
	WrittenBy  string           `json:"written_by"`
	IncidentID string           `json:"incident_id,omitempty"`
	// Heals are those that reached it, oldest first.
	Heals []string `json:"heals"`
	// Withheld says why agents cannot read it.
	Withheld []ledger.Withholding `json:"withheld"`
}

// Inspect explains a memory. Its signals quote it, so the read of a withheld one is audited.
func (d *Desk) Inspect(ctx context.Context, by ledger.Caller, id string) (Inspection, error) {
	memory, err := d.Vault.Read(ctx, by, id, "signals")
	if err != nil {
		return Inspection{}, err
	}
	var result scoring.Result
	if len(memory.Findings) > 0 {
		if err := json.Unmarshal(memory.Findings, &result); err != nil {
			return Inspection{}, err
		}
	}
	all := parts.Of(memory)
	found := Inspection{Memory: summarise(memory, all, by.Bank.Name, false), Signals: append([]scoring.Signal{}, result.Signals...)}
	found.Unread = all.Unread()
	var incident bool
	err = d.Ledger.DB.QueryRow(ctx, `SELECT `+vault.HeldSQL+`, coalesce((SELECT name FROM api_keys WHERE id = m.key_id), ''),
		EXISTS (SELECT FROM incidents WHERE origin = m.id), `+healsSQL+`, `+ledger.Withholdings+`
		FROM memories m WHERE id = $1`, memory.ID).
		Scan(&found.LegalHold, &found.WrittenBy, &incident, &found.Heals, &found.Withheld)
	if incident {
		found.IncidentID = ledger.IncidentID(memory.ID)
	}
	return found, err
}

// healsSQL lists the heals that reached node $1.
const healsSQL = `array(SELECT 'heal_' || heal_id FROM quarantine WHERE node = $1 AND heal_id <> 0 ORDER BY heal_id)`

// Text is the fields that a signal's evidence points into.
type Text struct {
	ID       ledger.Node       `json:"id"`
	Status   ledger.Status     `json:"status"`
	Content  string            `json:"content"`
	Context  string            `json:"context,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
	// Erased is true after a purge, or the end of the retention period.
	Erased bool `json:"erased"`
	// Parts are the same text as the guard read it: by message, turn and attachment, and decoded.
	Parts parts.Parts `json:"parts"`
}

// Text returns a memory's text. The read of a withheld one is audited.
func (d *Desk) Text(ctx context.Context, by ledger.Caller, id string) (Text, error) {
	memory, err := d.Vault.Read(ctx, by, id, "text")
	input := parts.Input(memory)
	erased := memory.Status != ledger.Live && memory.Body.Text == "" && memory.Body.Item == nil
	return Text{memory.ID, memory.Status, input.Content, input.Context, input.Metadata, erased, append(parts.Parts{}, parts.Of(memory)...)}, err
}

func scanInto(destinations ...any) func(pgx.Row) error {
	return func(row pgx.Row) error { return row.Scan(destinations...) }
}
