package config

// Scan configures the scanner and the model.
type Scan struct{}

func defaultScan() Scan { return Scan{} }

func (Scan) validate() error { return nil }
