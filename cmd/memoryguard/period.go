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

// span is a flag's day or month in UTC, or an exact time, as the API takes its start and its end.
type span struct{ start, end string }

func (s *span) Set(text string) error {
	for layout, length := range map[string][2]int{time.DateOnly: {0, 1}, "2006-01": {1, 0}, time.RFC3339: {0, 0}} {
		if start, err := time.Parse(layout, text); err == nil {
			*s = span{start.Format(time.RFC3339Nano), start.AddDate(0, length[0], length[1]).Format(time.RFC3339Nano)}
			return nil
		}
	}
	return errors.New("give a day such as 2026-11-30, a month such as 2026-11, or a time such as 2026-11-30T17:00:00Z")
}

func (s *span) String() string { return s.start }

func (*span) Type() string { return "date" }
