package service

import (
	"time"

	"github.com/riverqueue/river"
)

type memoryParts struct{}

func (s *Service) wireMemory() error {
	river.AddWorker(s.workers, river.WorkFunc(s.Mirror.Work))
	s.every(time.Second, "settle writes", s.Mirror.Sweep)
	return nil
}
