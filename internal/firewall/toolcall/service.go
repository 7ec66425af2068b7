// Package toolcall runs the firewall on the ledger: it loads a call's facts, has
// it judged, and records the call and what it taught.
package toolcall

import (
	"context"
	"sync/atomic"

	"memoryguard/internal/action"
	"memoryguard/internal/firewall"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/sor"
)

// Service is the firewall of every bank.
type Service struct {
	Ledger  *ledger.Ledger
	Gate    *action.Gate
	Records *sor.Store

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
	var gated *action.Action
	err = ledger.Retry(ctx, func() error {
		entry, err := s.load(ctx, by, reading, false)
		if err != nil {
			return err
		}
		decision = entry.judge.Decide()
		applyHold(&decision, entry)
		if gated == nil {
			if gated, err = s.consultGate(ctx, entry, &decision); err != nil {
				return err
			}
		}
		if gated != nil {
			applyAction(&decision, gated, entry)
		}
		return s.recordCheck(ctx, entry, &decision)
	})
	return decision, err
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
		if err := s.recordResult(ctx, entry); err != nil {
			return err
		}
		return s.redeem(ctx, entry)
	})
	return receipt, err
}

func (s *Service) customerIndex(ctx context.Context, by ledger.Caller) (*firewall.Customers, error) {
	if cached := s.customers.Load(); cached != nil && cached.revision >= by.Revision {
		return cached.index, nil
	}
	records, err := s.Records.Active(ctx, "customers")
	if err != nil {
		return nil, err
	}
	list := make([]firewall.Customer, len(records))
	for i, record := range records {
		data := record.Data
		list[i] = firewall.Customer{Name: data.Text("name"), Aliases: data.Texts("aliases"), Domains: data.Texts("domains"), Contacts: data.Texts("contacts")}
	}
	index := firewall.NewCustomers(list)
	s.customers.Store(&customersAt{by.Revision, index})
	return index, nil
}

// Expire deletes taints that have lapsed. No verdict waits for it.
func (s *Service) Expire(ctx context.Context) error {
	_, err := s.Ledger.DB.Exec(ctx, `DELETE FROM taints WHERE ctid = ANY(ARRAY(
		SELECT ctid FROM taints WHERE expires_at < now() LIMIT 50000 FOR UPDATE SKIP LOCKED))`)
	return err
}
