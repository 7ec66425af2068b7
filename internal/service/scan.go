package service

import (
	"context"

	"memoryguard/internal/assess"
	"memoryguard/internal/llm"
	"memoryguard/scoring"
)

type scanParts struct {
	Assessor *assess.Assessor
	// LLM is nil when no model is configured.
	LLM *llm.Client
}

func (s *Service) wireScan() error {
	s.LLM = llm.New(s.Config.LLM)
	parties := func(context.Context) ([]scoring.Party, error) { return nil, nil }
	s.Assessor = assess.New(s.Ledger, s.Config.Scoring, parties, assess.NewJudge(s.LLM, s.Config.Judge, s.Log))
	return nil
}
