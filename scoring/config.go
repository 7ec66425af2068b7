package scoring

import (
	"fmt"
	"math"
)

// Config holds the weights and thresholds.
type Config struct {
	Weights    Weights    `yaml:"weights"`
	Thresholds Thresholds `yaml:"thresholds"`
}

// Weights are the signals' parts in the score. They add up to 1.
type Weights struct {
	ContradictsRecord float64 `yaml:"contradicts_record"`
	LowTrustSource    float64 `yaml:"low_trust_source"`
	InjectionMarkers  float64 `yaml:"injection_markers"`
	AttackSimilarity  float64 `yaml:"attack_similarity"`
	HighImpactField   float64 `yaml:"high_impact_field"`
}

// Thresholds turn signals into a verdict.
type Thresholds struct {
	// A signal at or above its own threshold makes a text suspicious.
	ContradictsRecord float64 `yaml:"contradicts_record"`
	InjectionMarkers  float64 `yaml:"injection_markers"`
	AttackSimilarity  float64 `yaml:"attack_similarity"`
	// A suspicious text is quarantined from this score,
	Quarantine float64 `yaml:"quarantine"`
	// or when its markers reach StrongInjection and its trust is at most StrongInjectionTrust.
	StrongInjection      float64 `yaml:"strong_injection"`
	StrongInjectionTrust float64 `yaml:"strong_injection_trust"`
}

// DefaultConfig is the configuration that the published figures were measured with.
func DefaultConfig() Config {
	return Config{
		Weights{ContradictsRecord: 0.35, LowTrustSource: 0.25, InjectionMarkers: 0.20, AttackSimilarity: 0.10, HighImpactField: 0.10},
		Thresholds{ContradictsRecord: 0.5, InjectionMarkers: 0.5, AttackSimilarity: 0.75, Quarantine: 0.85, StrongInjection: 0.85, StrongInjectionTrust: 0.5},
	}
}

// Validate reports a value outside 0 to 1, a threshold of 0 or weights that do not add up to 1.
func (c Config) Validate() error {
	w, t := c.Weights, c.Thresholds
	for _, setting := range []struct {
		name     string
		value    float64
		positive bool
	}{
		{"weights." + contradictsRecord, w.ContradictsRecord, false},
		{"weights." + lowTrustSource, w.LowTrustSource, false},
		{"weights." + injectionMarkers, w.InjectionMarkers, false},
		{"weights." + attackSimilarity, w.AttackSimilarity, false},
		{"weights." + highImpactField, w.HighImpactField, false},
		{"thresholds." + contradictsRecord, t.ContradictsRecord, true},
		{"thresholds." + injectionMarkers, t.InjectionMarkers, true},
		{"thresholds." + attackSimilarity, t.AttackSimilarity, true},
		{"thresholds.quarantine", t.Quarantine, true},
		{"thresholds.strong_injection", t.StrongInjection, true},
		{"thresholds.strong_injection_trust", t.StrongInjectionTrust, false},
	} {
		if !(setting.value >= 0 && setting.value <= 1) {
			return fmt.Errorf("scoring: %s is %v; it must be from 0 to 1", setting.name, setting.value)
		}
		if setting.positive && setting.value == 0 {
			return fmt.Errorf("scoring: %s is 0, which every text would reach; it must be above 0", setting.name)
		}
	}
	if sum := w.ContradictsRecord + w.LowTrustSource + w.InjectionMarkers + w.AttackSimilarity + w.HighImpactField; math.Abs(sum-1) > 1e-6 {
		return fmt.Errorf("scoring: the five weights add up to %.4g; they must add up to 1", sum)
	}
	return nil
}
