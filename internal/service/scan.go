package service

import (
	"memoryguard/internal/assess"
	"memoryguard/internal/llm"
)

type scanParts struct {
	Assessor *assess.Assessor
	// LLM is nil when no model is configured.
	LLM *llm.Client
}

func (s *Service) wireScan() error {
	s.LLM = llm.New(s.Config.LLM)
	s.Assessor = assess.New(s.Ledger, s.Config.Scoring, s.Records.Parties, assess.NewJudge(s.LLM, s.Config.Judge, s.Log))
	s.Actions.Rescore = s.Assessor.Rescore
	return nil
}
