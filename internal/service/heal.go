package service

type healParts struct{}

func (s *Service) wireHeal() error { return nil }
