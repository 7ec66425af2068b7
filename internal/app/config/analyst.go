package config

import (
	"errors"
	"time"
)

// Analyst configures the vault, retention and sign-in.
type Analyst struct {
	Vault     Vault     `yaml:"vault"`
	Retention Retention `yaml:"retention"`
	OIDC      OIDC      `yaml:"oidc"`
}

// Vault configures purges.
type Vault struct {
	// PurgeTTL is how long a purge waits for its second person.
	PurgeTTL time.Duration `yaml:"purge_ttl"`
}

// Retention says how long deleted or superseded text and old answers are kept.
type Retention struct {
	// Period is 0s to keep them for ever.
	Period time.Duration `yaml:"period"`
	Every  time.Duration `yaml:"every"`
}

func defaultAnalyst() Analyst {
	return Analyst{
		Vault: Vault{PurgeTTL: 72 * time.Hour}, Retention: Retention{Period: 30 * 24 * time.Hour, Every: time.Hour},
		OIDC: defaultOIDC(),
	}
}

func (a Analyst) validate() error {
	if a.Vault.PurgeTTL <= 0 || a.Retention.Every <= 0 || a.Retention.Period < 0 {
		return errors.New("vault.purge_ttl and retention.every must be positive, and retention.period positive or 0s")
	}
	return a.OIDC.validate()
}
