package service

type gateParts struct{}

func (s *Service) wireGate() error { return nil }
