package main

import (
	"errors"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// period is a flag's length of time: a Go duration, or a number of days.
type period time.Duration

func periodFlag(command *cobra.Command, name, usage string) *time.Duration {
	length := new(time.Duration)
	command.Flags().Var((*period)(length), name, usage)
	return length
}

func (p *period) Set(text string) error {
	scale := time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok && strings.Trim(days, "0123456789.") == "" {
		text, scale = days+"h", 24
	}
	length, err := time.ParseDuration(text)
	if err != nil || length < 0 || length > math.MaxInt64/scale {
		return errors.New("give a length of time such as 30d, 12h or 1h30m")
	}
	*p = period(length * scale) //nolint:durationcheck // The scale is a count.
	return nil
}

func (p *period) String() string {
	if *p == 0 {
		return ""
	}
	return time.Duration(*p).String()
}

func (*period) Type() string { return "duration" }
