package service

import (
	"time"

	"memoryguard/internal/toolcall"
)

type firewallParts struct {
	Calls *toolcall.Service
}

func (s *Service) wireFirewall() error {
	s.Calls = &toolcall.Service{Ledger: s.Ledger, Gate: s.Actions, Records: s.Records}
	s.every(time.Minute, "expire taints", s.Calls.Expire)
	return nil
}
