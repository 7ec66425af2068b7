// Package heal removes a lie from a bank with everything that it touched, and
// shows that it is gone: contain, sort, evict, verify, replay.
//
// Containment is one transaction. Each later step can be run again from its
// start, and the heal's state says which is next, so any replica resumes it.
package heal

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action"
	"memoryguard/internal/app/config"
	"memoryguard/internal/fault"
	"memoryguard/internal/gateway"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/mirror"
	"memoryguard/internal/hindsight/scrub"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
	"memoryguard/internal/memory/assess"
	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/model/llm"
)

// Parts are what a Healer works with.
type Parts struct {
	Config    config.Heal
	Log       *slog.Logger
	Ledger    *ledger.Ledger
	Hindsight *hindsight.Client
	Mirror    *mirror.Mirror
	Assessor  *assess.Assessor
	Actions   *action.Gate
	Gateway   *gateway.Gateway
	// LLM is nil without a model.
	LLM *llm.Client
	// Embeddings is nil if heals sort by words alone.
	Embeddings *embeddings.Client
	// Peek runs a recall again and adds no nodes.
	Peek func(context.Context, ledger.Caller, json.RawMessage) ([]memory.Recalled, error)
}

// Healer is safe for concurrent use, on any number of replicas.
type Healer struct {
	parts Parts
	books *ledger.Ledger
	woken chan struct{}
	// previews bounds those under way: each keeps a connection while it asks for another.
	previews chan struct{}
}

// New returns a Healer. Its heals go past containment only while Run runs on some replica.
func New(parts Parts) *Healer {
	return &Healer{parts: parts, books: parts.Ledger, woken: make(chan struct{}, 1), previews: make(chan struct{}, 2)}
}

// The states of a heal, in order.
const (
	containing = "containing"
	sorting    = "sorting"
	evicting   = "evicting"
	waiting    = "waiting"
	rebuilding = "rebuilding"
	verifying  = "verifying"
	replaying  = "replaying"
	done       = "done"
	failed     = "failed"
	undone     = "undone"
)

// underWay selects unfinished heals, in the words of their index.
const underWay = `state NOT IN ('done', 'failed', 'undone')`

// isMemory selects the rows of quarantine q that are memories.
const isMemory = `q.node` + ledger.IsMemory

// healID prints as heal_12.
type healID int64

func (id healID) name() string { return "heal_" + strconv.FormatInt(int64(id), 10) }

func (id healID) MarshalText() ([]byte, error) { return []byte(id.name()), nil }

func parseID(text string) (healID, error) {
	number, err := ledger.ParseID("heal", text)
	return healID(number), err
}

// job is a heal being worked on, with the caller that the work is done as.
type job struct {
	id     healID
	by     ledger.Caller
	root   ledger.Node
	state  string
	rounds int
}

// find returns the caller's heal with that public id.
func (h *Healer) find(ctx context.Context, db ledger.Querier, by ledger.Caller, id string) (job, error) {
	number, err := parseID(id)
	if err != nil {
		return job{}, err
	}
	j := job{id: number, by: by}
	err = db.QueryRow(ctx, `SELECT root, state, rounds FROM heals WHERE id = $1 AND bank_id = $2`, number, by.Bank.ID).
		Scan(&j.root, &j.state, &j.rounds)
	if errors.Is(err, pgx.ErrNoRows) {
		err = fault.NotFound("there is no heal %q", id)
	}
	return j, err
}

// enter is the SET clause that moves heals to the state $1.
const enter = `state = $1, history = history || jsonb_build_object('state', $1::text, 'at', clock_timestamp()),
	waits_for = '', error = '', failing_since = NULL, due_at = now()`

// queueStill fails the batch if the heal has left its state, as it does on an undo, and otherwise keeps it there until the commit.
func (j job) queueStill(batch *pgx.Batch) {
	batch.Queue(`SELECT require_fresh(state = $2) FROM (SELECT state FROM heals WHERE id = $1 FOR UPDATE) h`, j.id, j.state)
}

// moveTo starts the batch that ends a step.
func (j job) moveTo(state string) *pgx.Batch {
	batch := &pgx.Batch{}
	j.queueStill(batch)
	batch.Queue(`UPDATE heals SET `+enter+` WHERE id = $2`, state, j.id)
	return batch
}

func (j job) queueEvent(batch *pgx.Batch, event string, detail map[string]any) {
	ledger.QueueEvent(batch, j.by, "heal."+event, j.id.name(), detail)
}

func (h *Healer) upstream(by ledger.Caller) scrub.Bank {
	return scrub.Bank{Client: h.parts.Hindsight, Name: by.Bank.Name}
}

func (h *Healer) send(ctx context.Context, batch *pgx.Batch) error {
	return ledger.Send(ctx, h.books.DB, batch)
}

type moment struct {
	State string    `json:"state"`
	At    time.Time `json:"at"`
}
