package service

import (
	"context"
	"time"

	"memoryguard/internal/memory"
)

type memoryParts struct {
	Memories *memory.Service
}

func (s *Service) wireMemory() error {
	s.Memories = &memory.Service{
		Ledger: s.Ledger, Hindsight: s.Hindsight, Mirror: s.Mirror, Assessor: s.Assessor,
		Trust: s.Config.Trust, MaxItems: s.Config.Limits.BatchItems,
	}
	s.every(500*time.Millisecond, "settle writes", s.Mirror.Settle)
	s.every(time.Second, "rebuild documents", func(ctx context.Context) error { return s.Mirror.FlushIdle(ctx, 0) })
	s.every(500*time.Millisecond, "read uploads back", s.Memories.Vet)
	period := s.Config.Hindsight.ReconcileEvery
	s.every(min(period, 10*time.Second), "reconcile", func(ctx context.Context) error { return s.Memories.Reconcile(ctx, period) })
	return nil
}
