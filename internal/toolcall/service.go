// Package toolcall runs the firewall on the ledger: it loads a call's facts, has
// it judged, and records the call and what it taught.
package toolcall

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/firewall"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// Action is the gate's answer for a tool that is mapped to an action kind.
type Action struct {
	ID, IncidentID string
	Allowed, Held  bool
	Reasons        string
}

// Service is the firewall of every bank.
type Service struct {
	Ledger *ledger.Ledger
	// Gate decides an action. A repeat with the same key, if there is one, decides nothing new.
	Gate func(ctx context.Context, by ledger.Caller, kind string, fields jsondoc.Object, key string) (Action, error)
	// Customers lists the active records of the customers set.
	Customers func(ctx context.Context, by ledger.Caller) ([]firewall.Customer, error)

	customers atomic.Pointer[customersAt]
}

type customersAt struct {
	revision int64
	index    *firewall.Customers
}

// Check judges a call that is about to run, and records it.
func (s *Service) Check(ctx context.Context, by ledger.Caller, call firewall.Call) (decision firewall.Decision, err error) {
	reading, err := firewall.Read(call, s.Ledger.Digest)
	if err != nil {
		return decision, err
	}
	if call.Definition != nil {
		server, tool := firewall.SplitToolName(call.Tool)
		if _, err := s.pin(ctx, by, server, map[string]jsondoc.Object{tool: call.Definition}, false); err != nil {
			return decision, err
		}
	}
	var action *Action
	err = ledger.Retry(ctx, func() error {
		entry, err := s.load(ctx, by, reading, false)
		if err != nil {
			return err
		}
		decision = entry.judge.Decide()
		if kind, fields, mapped := entry.facts.Settings.Action(call); mapped {
			if decision.Verdict.Stops() {
				// A person's yes must not take a call round the gate.
				decision.Verdict, decision.UpdatedInput = firewall.Deny, nil
			} else if action == nil {
				gated, err := s.Gate(ctx, by, kind, fields, call.ID)
				if action = &gated; err != nil {
					action = nil
					return err
				}
			}
		}
		if action != nil {
			applyAction(&decision, *action, entry.judge)
		}
		return s.recordCheck(ctx, entry, &decision)
	})
	return decision, err
}

func applyAction(decision *firewall.Decision, action Action, judge *firewall.Judge) {
	decision.ActionID, decision.IncidentID = action.ID, action.IncidentID
	if action.Allowed {
		return
	}
	message := "the gate blocked this action: "
	if action.Held {
		message = fmt.Sprintf("the gate holds %s until a person approves it; then make the same call again: ", action.ID)
	}
	decision.Verdict = firewall.Deny
	decision.Reasons = []firewall.Reason{{Code: firewall.ActionStopped, Message: message + action.Reasons, Path: []firewall.Step{
		{ID: decision.ID, Kind: "call", Label: judge.Summary()}, {ID: action.ID, Kind: "action", Label: "action " + action.ID},
	}}}
}

// Receipt acknowledges a result.
type Receipt struct {
	ID ledger.Node `json:"id"`
}

// Report learns from a call that has run.
func (s *Service) Report(ctx context.Context, by ledger.Caller, call firewall.Call) (receipt Receipt, err error) {
	reading, err := firewall.Read(call, s.Ledger.Digest)
	if err != nil {
		return receipt, err
	}
	err = ledger.Retry(ctx, func() error {
		entry, err := s.load(ctx, by, reading, true)
		if err != nil {
			return err
		}
		receipt.ID = entry.call
		return s.recordResult(ctx, entry)
	})
	return receipt, err
}

func (s *Service) customerIndex(ctx context.Context, by ledger.Caller) (*firewall.Customers, error) {
	if cached := s.customers.Load(); cached != nil && cached.revision >= by.Revision {
		return cached.index, nil
	}
	list, err := s.Customers(ctx, by)
	if err != nil {
		return nil, err
	}
	index := firewall.NewCustomers(list)
	s.customers.Store(&customersAt{by.Revision, index})
	return index, nil
}

// Settings returns the settings of the caller's bank.
func (s *Service) Settings(ctx context.Context, by ledger.Caller) (settings firewall.Settings, err error) {
	batch := &pgx.Batch{}
	queueSettings(batch, by.Bank.ID, &settings)
	err = ledger.Send(ctx, s.Ledger.DB, batch)
	return settings, err
}

// Configure changes the settings that are given, and keeps the others.
func (s *Service) Configure(ctx context.Context, by ledger.Caller, change jsondoc.Object) (settings firewall.Settings, err error) {
	batch := &pgx.Batch{}
	batch.Queue(`INSERT INTO firewall_settings AS f VALUES ($1, $2) ON CONFLICT (bank_id) DO UPDATE SET settings = f.settings || $2`, by.Bank.ID, change)
	changed := map[string]any{}
	for name := range change {
		changed[name+"_changed"] = true
	}
	ledger.QueueEvent(batch, by, "firewall.configured", by.Bank.Name, changed)
	queueSettings(batch, by.Bank.ID, &settings)
	err = ledger.Send(ctx, s.Ledger.DB, batch)
	return settings, err
}

// Expire deletes taints that have lapsed. No verdict waits for it.
func (s *Service) Expire(ctx context.Context) error {
	_, err := s.Ledger.DB.Exec(ctx, `DELETE FROM taints WHERE ctid = ANY(ARRAY(
		SELECT ctid FROM taints WHERE expires_at < now() LIMIT 50000 FOR UPDATE SKIP LOCKED))`)
	return err
}
