package service

type scanParts struct{}

func (s *Service) wireScan() error { return nil }
