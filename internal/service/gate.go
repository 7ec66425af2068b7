package service

import (
	"context"
	"fmt"
	"os"
	"time"

	"memoryguard/gate"
	"memoryguard/internal/action"
	"memoryguard/sor"
)

type gateParts struct {
	Records *sor.Store
	Actions *action.Gate
}

func (s *Service) wireGate() (err error) {
	settings := s.Config.Gate
	var source []byte
	if settings.Policy != "" {
		if source, err = os.ReadFile(settings.Policy); err != nil {
			return fmt.Errorf("read the policy: %w", err)
		}
	}
	policy, err := gate.Parse(source)
	if err != nil {
		return fmt.Errorf("%s: %w", settings.Policy, err)
	}
	s.Records = sor.New(s.Ledger, policy, settings.CoolingOff)
	s.Actions = &action.Gate{Ledger: s.Ledger, Records: s.Records, Policy: policy, ApprovalTTL: settings.ApprovalTTL}
	s.every(time.Second, "settle record changes", s.Records.Settle)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	return s.Actions.Start(ctx)
}
