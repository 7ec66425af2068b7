package service

type firewallParts struct{}

func (s *Service) wireFirewall() error { return nil }
