package service

import (
	"time"

	"memoryguard/lineage"
)

type analystParts struct {
	Lineage *lineage.Lineage
}

func (s *Service) wireAnalyst() (err error) {
	if s.Lineage, err = lineage.New(s.Ledger, s.Config.FalkorDB.URL, s.Log); err != nil {
		return err
	}
	s.closers = append(s.closers, s.Lineage.Close)
	if s.Lineage.HasGraph() {
		s.checks["falkordb"] = s.Lineage.Ping
	}
	s.every(time.Second, "project lineage", s.Lineage.Project)
	return nil
}
