package service

import (
	"context"

	"memoryguard/internal/stack"
)

// releaseWatch warns, once for each release that it meets, of a Hindsight that the guard was not tested with.
func (s *Service) releaseWatch() func(context.Context) error {
	tested := stack.HindsightRelease()
	last := tested
	return func(ctx context.Context) error {
		about, err := s.Hindsight.About(ctx)
		if err != nil {
			return err
		}
		if about.Version != last && about.Version != tested {
			s.Log.Warn("this release of Hindsight is untested: a heal may miss text in places that it does not know",
				"found", about.Version, "tested", tested)
		}
		last = about.Version
		return nil
	}
}
