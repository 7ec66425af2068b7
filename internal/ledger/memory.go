package ledger

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/text/plaintext"
)

// Status says whether a memory may be read.
type Status string

// The statuses. Quarantine outranks deletion, so an agent cannot delete evidence.
const (
	Live    Status = "live"
	Hidden  Status = "hidden"
	Vaulted Status = "vaulted"
	Deleted Status = "deleted"
	Purged  Status = "purged"
)

// Withheld reports whether the guard keeps the memory from agents.
func (s Status) Withheld() bool { return s != Live && s != Deleted }

// PersonalTrust is the effective trust from which a memory counts as a person's word or the record's:
// it may vouch for a value, and may name a healed one, as a correction does.
const PersonalTrust = 0.6

// Memory is one retained item, without its text.
type Memory struct {
	ID     Node   `json:"id"`
	Status Status `json:"status"`
	BankID int64  `json:"-"`
	// DocumentID is empty for text that steers the bank, such as a mission.
	DocumentID string `json:"document_id"`
	Source     Node   `json:"source_node_id"`
	// Parents are the answers and memories that it derives from.
	Parents  []Node            `json:"parents"`
	KeyID    identity.KeyID    `json:"key_id"`
	Envelope envelope.Envelope `json:"envelope"`
	Score    float64           `json:"score"`
	Verdict  string            `json:"verdict"`
	// DeletedAt is when an agent deleted or replaced it.
	DeletedAt *time.Time `json:"deleted_at,omitempty"`
	// RemovedAt is since when Hindsight is known not to hold it.
	RemovedAt *time.Time `json:"-"`
}

// ToolResult is the content type of what a model read through a tool. Hindsight never has
// such a memory, so it counts as deleted from the start.
const ToolResult = "tool-result"

// Body is a memory's text and what is needed to retain it again.
type Body struct {
	// Text is what the memory adds to its document.
	Text string `json:"text"`
	// Item is the retained item without content, document_id and update_mode.
	Item json.RawMessage `json:"item,omitempty"`
	// Blocks is the item's content, if that was a list of blocks.
	Blocks json.RawMessage `json:"blocks,omitempty"`
	// Continues is true if Text extends the part before it and was no item of its own.
	Continues bool `json:"continues,omitempty"`
	// File is the name of an uploaded file, and Unread says why Text is not all of its text.
	File   string `json:"file,omitempty"`
	Unread string `json:"unread,omitempty"`
	// Unseen are the spans of Text that a person does not see in the file.
	Unseen []plaintext.Span `json:"unseen,omitempty"`
	// MarksCut counts the marks that were too many to store.
	MarksCut int `json:"marks_cut,omitempty"`
	// Curation is set if the memory records a change to one fact of its document.
	Curation *Curation `json:"curation,omitempty"`
}

// Curation says that a fact, known by its words, is no longer to be recalled, or is again.
// Hindsight forgets that when a document is rebuilt, so the ledger keeps it.
type Curation struct {
	Fact   string `json:"fact"`
	Valid  bool   `json:"valid,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Opened is a memory with its text. That of a purged memory is empty.
type Opened struct {
	Memory
	Body Body `json:"-"`
	// Findings is the JSON of the scanner's result.
	Findings json.RawMessage `json:"-"`
}

// Erased reports whether the text is gone, after a purge or at the end of the retention period.
func (o Opened) Erased() bool {
	return o.Body.Text == "" && o.Body.Item == nil && o.Body.Curation == nil
}

// MemoryColumns selects a Memory from memories_with_status m.
const MemoryColumns = `m.id, m.status, m.bank_id, m.document_id, m.source, m.parents, m.key_id, m.class, m.source_id,
	m.session_id, m.content_type, m.trust, m.effective_trust, m.sha256, m.event_time, m.accepted_at,
	m.score, m.verdict, m.deleted_at, m.removed_at`

// OpenedColumns selects an Opened from memories_with_status m.
const OpenedColumns = MemoryColumns + `, m.body, m.findings`

// Columns gives the destinations for MemoryColumns.
func (m *Memory) Columns() []any {
	e := &m.Envelope
	return []any{
		&m.ID, &m.Status, &m.BankID, &m.DocumentID, &m.Source, &m.Parents, &m.KeyID, &e.SourceClass, &e.SourceID,
		&e.SessionID, &e.ContentType, &e.Trust, &e.EffectiveTrust, &e.SHA256, &e.EventTime, &e.AcceptedTime,
		&m.Score, &m.Verdict, &m.DeletedAt, &m.RemovedAt,
	}
}

// RowToOpened scans and decrypts OpenedColumns.
func (l *Ledger) RowToOpened(row pgx.CollectableRow) (opened Opened, err error) {
	var body, findings []byte
	if err := row.Scan(append(opened.Columns(), &body, &findings)...); err != nil {
		return opened, err
	}
	if err := l.Unseal(body, &opened.Body); err != nil {
		return opened, err
	}
	err = l.Unseal(findings, &opened.Findings)
	return opened, err
}

// OpenMemories returns those of the memories that are in the bank, oldest first.
func (l *Ledger) OpenMemories(ctx context.Context, db Querier, bankID int64, ids []Node) ([]Opened, error) {
	rows, err := db.Query(ctx, `SELECT `+OpenedColumns+` FROM (SELECT DISTINCT unnest((SELECT $2::bigint[])) AS id) wanted,
		LATERAL (SELECT * FROM memories_with_status WHERE id = wanted.id OFFSET 0) m WHERE m.bank_id = $1 ORDER BY m.id`, bankID, ids)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, l.RowToOpened)
}

// OpenMemory returns the bank's memory with that public id.
func (l *Ledger) OpenMemory(ctx context.Context, bankID int64, id string) (Opened, error) {
	node, err := ParseNode(id, MemoryNode)
	if err != nil {
		return Opened{}, err
	}
	found, err := l.OpenMemories(ctx, l.DB, bankID, []Node{node})
	if err != nil {
		return Opened{}, err
	}
	if len(found) == 0 {
		return Opened{}, fault.NotFound("there is no memory %q", id)
	}
	return found[0], nil
}
