package gate

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"memoryguard/internal/action/record"
)

// Verdict is the gate's answer.
type Verdict string

// The verdicts, from best to worst.
const (
	Allow Verdict = "allow"
	Hold  Verdict = "hold"
	Block Verdict = "block"
)

// The reason codes.
const (
	codeVerified          = "verified"
	codeUnknownKind       = "unknown_kind"
	codeMissingField      = "missing_field"
	codeInvalidField      = "invalid_field"
	codeUnknownRecord     = "unknown_record"
	codeNearName          = "near_name"
	codeAmbiguousRecord   = "ambiguous_record"
	codeInactiveRecord    = "inactive_record"
	codeStaleRecord       = "stale_record"
	codeChangePending     = "change_pending"
	codeAccountMismatch   = "account_mismatch"
	codeRoutingUnverified = "routing_unverified"
	codeValueMismatch     = "value_mismatch"
	codeFlagNotSet        = "flag_not_set"
	codeMissingReference  = "missing_reference"
	codeUnknownReference  = "unknown_reference"
	codeCurrencyMismatch  = "currency_mismatch"
	codeOverBalance       = "over_balance"
	codeDuplicate         = "duplicate"
	codeNearDuplicate     = "near_duplicate"
	codeRejectedBefore    = "rejected_before"
	codeUnknownRecipient  = "unknown_recipient"
	codeLookalikeDomain   = "lookalike_domain"
	codeConfidentialData  = "confidential_data"
	codeOverLimit         = "over_limit"
	codeReviewRequired    = "review_required"
	codeUncheckedValue    = "unchecked_value"
)

// Reason is one finding about an action.
type Reason struct {
	Code    string  `json:"code"`
	Field   string  `json:"field"`
	Message string  `json:"message"`
	Verdict Verdict `json:"verdict"`
	// ChangeID is the pending record change that a hold rests on.
	ChangeID string `json:"change_id,omitempty"`
	// ActionID is the earlier action that this one may repeat.
	ActionID string `json:"action_id,omitempty"`
	// Claim is what the action asserted and the record does not back.
	Claim Claim `json:"-"`
}

// Codes lists the reasons' codes, each once.
func Codes(reasons []Reason) []string {
	codes := []string{}
	for _, reason := range reasons {
		if !slices.Contains(codes, reason.Code) {
			codes = append(codes, reason.Code)
		}
	}
	return codes
}

// Claim is a value that must have come from somewhere other than the record.
type Claim struct {
	Type  record.Type
	Value string
	// Right is set when the claim is that Value has this right. No memory vouches for that.
	Right string
	// Name is the record's own name for Value, if it has one.
	Name string
}

// Reservation is an amount set aside against an invoice, or the like.
type Reservation struct {
	// Scope groups a party's invoices whose numbers are near one another.
	Scope  string          `json:"scope"`
	Number string          `json:"number"`
	Amount decimal.Decimal `json:"amount"`
	// Paid is how much the record showed as paid when this was reserved.
	Paid   decimal.Decimal `json:"paid"`
	Action string          `json:"action,omitempty"`
	// At is when the action was allowed or approved.
	At time.Time `json:"at,omitzero"`
}

// Facts is all that a decision may depend on.
type Facts struct {
	Now     time.Time
	Records record.Index
	// Reserved holds each scope's live reservations, oldest first.
	Reserved map[string][]Reservation
	// Rejected holds what rejected actions would have reserved. It adds to the reasons, never to the verdict.
	Rejected map[string][]Reservation
	// Vouched holds the claims' values that a trusted memory carries. This is
	// all that memory contributes, and it can only turn a block into a hold.
	Vouched map[string]bool
	// Domains are those on record. They only serve to name a look-alike.
	Domains []string
}

// Decision is a verdict with its grounds.
type Decision struct {
	Verdict   Verdict
	Reasons   []Reason
	Unchecked []string
	// Matched is what the record backs, also of an action that is stopped for something else.
	Matched []Reason
	Lines   []Line
	// Reserve is what to set aside if the action is allowed or approved.
	Reserve []Reservation
	// Used is the records that the verdict rests on.
	Used []record.Record
	// WantsDomains says that Facts.Domains could make a reason more exact.
	WantsDomains bool
}

// Claims lists the claims of the reasons.
func (d Decision) Claims() []Claim {
	var claims []Claim
	for _, reason := range d.Reasons {
		if reason.Claim.Value != "" {
			claims = append(claims, reason.Claim)
		}
	}
	return claims
}
