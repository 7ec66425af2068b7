package config

// Heal configures healing.
type Heal struct{}

func defaultHeal() Heal { return Heal{} }

func (Heal) validate() error { return nil }
