package config

import (
	"errors"
	"time"

	"memoryguard/internal/memory/sorter"
)

// Heal configures healing.
type Heal struct {
	// RebuildLimit is how many facts, models and pages a rebuild may cover before it waits for an analyst.
	RebuildLimit int `yaml:"rebuild_limit"`
	// RebuildEvery is the least time from a bank's last rebuild to one that only automatic heals ask for.
	RebuildEvery time.Duration `yaml:"rebuild_every"`
	// GiveUpAfter is how long a step may keep failing before its heal fails.
	GiveUpAfter time.Duration `yaml:"give_up_after"`
	// StepTimeout ends one try of a step.
	StepTimeout   time.Duration `yaml:"step_timeout"`
	ReplayLimit   int           `yaml:"replay_limit"`
	ReplayTimeout time.Duration `yaml:"replay_timeout"`
	// Near is the nearness in meaning to the poison from which a note needs support. At 0 every note does.
	Near float32 `yaml:"near"`
}

func defaultHeal() Heal {
	return Heal{
		RebuildLimit: 5000, RebuildEvery: 15 * time.Minute, GiveUpAfter: 15 * time.Minute, StepTimeout: 2 * time.Hour,
		ReplayLimit: 100, ReplayTimeout: time.Minute, Near: sorter.DefaultNear,
	}
}

func (h Heal) validate() error {
	if h.RebuildLimit < 0 || h.RebuildEvery < 0 || h.GiveUpAfter < 0 || h.ReplayLimit < 0 {
		return errors.New("heal: rebuild_limit, rebuild_every, give_up_after and replay_limit cannot be negative")
	}
	if h.StepTimeout <= 0 || h.ReplayTimeout <= 0 {
		return errors.New("heal: step_timeout and replay_timeout must be more than zero")
	}
	if !(h.Near >= 0 && h.Near <= 1) {
		return errors.New("heal: near must be from 0 to 1")
	}
	return nil
}
