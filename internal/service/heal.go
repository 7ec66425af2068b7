package service

import (
	"time"

	"memoryguard/heal"
)

type healParts struct {
	Heals *heal.Healer
}

func (s *Service) wireHeal() error {
	s.Heals = heal.New(heal.Parts{
		Config: s.Config.Heal, Log: s.Log, Ledger: s.Ledger, Hindsight: s.Hindsight, Mirror: s.Mirror, Lineage: s.Lineage,
		Assessor: s.Assessor, Actions: s.Actions, LLM: s.LLM, Peek: s.Memories.Peek,
	})
	s.Memories.Healer = s.Heals
	s.every(time.Second, "heal", s.Heals.Run)
	return nil
}
