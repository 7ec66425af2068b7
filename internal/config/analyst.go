package config

// Analyst configures the vault, the audit chain and webhooks.
type Analyst struct{}

func defaultAnalyst() Analyst { return Analyst{} }

func (Analyst) validate() error { return nil }
