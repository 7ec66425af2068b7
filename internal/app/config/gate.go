package config

import (
	"errors"
	"fmt"
	"os"
	"time"

	"memoryguard/gate"
)

// Gate configures the gate and the records.
type Gate struct {
	// Policy is the path of a policy file, laid over the built-in policy.
	Policy string `yaml:"policy"`
	// CoolingOff is how long an approved change to a record waits.
	CoolingOff time.Duration `yaml:"cooling_off"`
	// ApprovalTTL is how long an approved action can be redeemed.
	ApprovalTTL time.Duration `yaml:"approval_ttl"`
}

func defaultGate() Gate { return Gate{CoolingOff: 72 * time.Hour, ApprovalTTL: 24 * time.Hour} }

// ReadPolicy returns the policy that is configured.
func (g Gate) ReadPolicy() (policy *gate.Policy, err error) {
	var source []byte
	if g.Policy != "" {
		if source, err = os.ReadFile(g.Policy); err != nil {
			return nil, fmt.Errorf("read the policy: %w", err)
		}
	}
	if policy, err = gate.Parse(source); err != nil {
		return nil, fmt.Errorf("%s: %w", g.Policy, err)
	}
	return policy, nil
}

func (g Gate) validate() error {
	if g.CoolingOff < 0 || g.ApprovalTTL <= 0 {
		return errors.New("gate.cooling_off must be zero or more, and gate.approval_ttl more than zero")
	}
	return nil
}
