package service

import (
	"context"
	"time"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/toolcall"
)

type firewallParts struct {
	Calls *toolcall.Service
}

func (s *Service) wireFirewall() error {
	s.Calls = &toolcall.Service{Ledger: s.Ledger, Gate: s.gateCall, Customers: s.customers}
	s.every(time.Minute, "expire taints", s.Calls.Expire)
	return nil
}

func (s *Service) gateCall(context.Context, ledger.Caller, string, jsondoc.Object, string) (toolcall.Action, error) {
	return toolcall.Action{}, fault.Unavailable("gate_unavailable", "the gate is not running")
}

func (s *Service) customers(context.Context, ledger.Caller) ([]firewall.Customer, error) { return nil, nil }
