// Package action is the gate's edge: it loads the facts, lets package gate
// decide, and commits the decision with its reservations and lineage.
package action

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
	"memoryguard/scoring"
	"memoryguard/sor"
)

// Gate decides actions and keeps their log.
type Gate struct {
	Ledger  *ledger.Ledger
	Records *sor.Store
	Policy  *gate.Policy
	// ApprovalTTL is how long an approval can be redeemed.
	ApprovalTTL time.Duration
	// Rescore scores the memories behind a blocked action against today's record.
	Rescore func(context.Context, ledger.Caller, []ledger.Opened) ([]scoring.Result, error)

	scored scored
}

// Request is an action that an agent proposes.
type Request struct {
	Kind     string          `json:"kind"`
	Fields   json.RawMessage `json:"fields"`
	AnswerID string          `json:"answer_id,omitempty"`
	DryRun   bool            `json:"dry_run,omitempty"`
	// IdempotencyKey, if any, makes a repeat return the first decision.
	IdempotencyKey string `json:"-"`
}

// The states of an action.
const (
	Allowed   = "allowed"
	Held      = "held"
	Blocked   = "blocked"
	DryRun    = "dry_run"
	Approved  = "approved"
	Expired   = "expired"
	Rejected  = "rejected"
	Redeemed  = "redeemed"
	Cancelled = "cancelled"
)

// Outcome is a verdict and why.
type Outcome struct {
	Verdict   gate.Verdict  `json:"verdict"`
	Reasons   []gate.Reason `json:"reasons"`
	Unchecked []string      `json:"unchecked"`
	Support   []Support     `json:"support"`
}

// Support is a memory that carries a value which the record does not back.
type Support struct {
	Memory ledger.Node `json:"memory_id"`
	Score  float64     `json:"score"`
}

// Action is one entry of the decision log.
type Action struct {
	ID    ledger.Node `json:"id"`
	Bank  string      `json:"bank"`
	Kind  string      `json:"kind"`
	State string      `json:"state"`
	Outcome
	// Fields is nil, and the reasons have only their codes, once a purge has erased the text.
	Fields        json.RawMessage   `json:"fields,omitempty"`
	AnswerID      ledger.Node       `json:"answer_id,omitempty"`
	IncidentID    string            `json:"incident_id,omitempty"`
	PolicyVersion string            `json:"policy_version"`
	Records       []sor.Version     `json:"records"`
	KeyID         identity.KeyID    `json:"key_id"`
	RequestedBy   string            `json:"requested_by"`
	RequesterID   identity.PersonID `json:"requester_id"`
	CreatedAt     time.Time         `json:"created_at"`
	// DecidedBy approved or rejected it; ClosedBy redeemed or cancelled it.
	DecidedBy string     `json:"decided_by,omitempty"`
	DecidedAt *time.Time `json:"decided_at,omitempty"`
	Note      string     `json:"note,omitempty"`
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
	ClosedBy  string     `json:"closed_by,omitempty"`
	ClosedAt  *time.Time `json:"closed_at,omitempty"`
	// CancelReason is why it was cancelled, if that was said.
	CancelReason string `json:"cancel_reason,omitempty"`

	reserved map[string][]gate.Reservation
	vouched  map[string]bool
	masked   bool
}

// body is the part of a decision that may quote a memory, and so is encrypted.
type body struct {
	Fields    json.RawMessage `json:"fields"`
	Reasons   []gate.Reason   `json:"reasons"`
	Unchecked []string        `json:"unchecked"`
	Vouched   map[string]bool `json:"vouched,omitempty"`
	// Masked is set by a purge that took a value out.
	Masked bool `json:"masked,omitempty"`
}

// grounds is the rest of what a decision rested on.
type grounds struct {
	Records  []sor.Version                 `json:"records"`
	Reserved map[string][]gate.Reservation `json:"reserved,omitempty"`
	Support  []Support                     `json:"support"`
}

// Start stores the policy, so that a decision's version can be looked up after the file has changed.
func (g *Gate) Start(ctx context.Context) error {
	_, err := g.Ledger.DB.Exec(ctx, `INSERT INTO policies (version, source) VALUES ($1, $2) ON CONFLICT DO NOTHING`, g.Policy.Version(), g.Policy.Source())
	return err
}

// sameFields reports whether two JSON texts differ in nothing but spacing and the order of keys.
func sameFields(a, b json.RawMessage) bool {
	canonical := func(raw json.RawMessage) []byte {
		object, err := record.ParseObject(raw)
		if err != nil {
			return raw
		}
		encoded, _ := json.Marshal(object)
		return encoded
	}
	return len(a) > 0 && bytes.Equal(canonical(a), canonical(b))
}
