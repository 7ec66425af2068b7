package service

import (
	"time"

	"memoryguard/internal/ledger"
	"memoryguard/internal/toolcall"
)

type firewallParts struct {
	Calls *toolcall.Service
}

func (s *Service) wireFirewall() error {
	s.Calls = &toolcall.Service{Ledger: s.Ledger, Gate: s.Actions, Records: s.Records}
	s.Lineage.Describe(ledger.SessionNode, `SELECT id, bank_id, '', 'agent session', NULL::timestamptz FROM sessions`)
	s.Lineage.Describe(ledger.CallNode, `SELECT id, bank_id, verdict, 'tool call', created_at FROM calls`)
	s.Lineage.Describe(ledger.ValueNode, `SELECT id, bank_id, '', 'secret or sensitive file', NULL::timestamptz FROM call_values`)
	s.every(time.Minute, "expire taints", s.Calls.Expire)
	return nil
}
