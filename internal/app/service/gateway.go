package service

import (
	"context"

	"memoryguard/internal/gateway"
	"memoryguard/internal/gateway/protocol"
)

func (s *Service) wireGateway() error {
	settings := s.Config.Gateway
	s.Gateway = &gateway.Gateway{
		Ledger: s.Ledger, Calls: s.Calls, Assessor: s.Assessor, Trust: s.Config.Trust, MaxBytes: settings.MaxBytes,
		Flags: gateway.Injection(s.Config.Scoring.Thresholds),
		Upstreams: map[protocol.Provider]gateway.Upstream{
			protocol.OpenAI: gateway.Upstream(settings.OpenAI), protocol.Anthropic: gateway.Upstream(settings.Anthropic),
		},
	}
	// Without a gateway, reads and writes are spared its work.
	if settings.On() {
		s.Memories.Witness = s.Gateway
	}
	s.every(s.Config.Retention.Every, "expire prompts", func(ctx context.Context) error {
		return s.Gateway.Expire(ctx, s.Config.Retention.Period)
	})
	return nil
}
