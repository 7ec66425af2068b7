package service

type analystParts struct{}

func (s *Service) wireAnalyst() error { return nil }
