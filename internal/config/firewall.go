package config

// Firewall configures the tool-call firewall.
type Firewall struct{}

func defaultFirewall() Firewall { return Firewall{} }

func (Firewall) validate() error { return nil }
