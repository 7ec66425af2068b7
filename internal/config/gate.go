package config

// Gate configures the gate and the records.
type Gate struct{}

func defaultGate() Gate { return Gate{} }

func (Gate) validate() error { return nil }
