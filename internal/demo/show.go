package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memoryguard/fixtures"
	"memoryguard/internal/client"
)

// Choose returns the scenarios of those names or in those files, or all built-in ones if none is asked for.
func Choose(wanted []string) ([]fixtures.Scenario, error) {
	all, err := fixtures.All()
	if err != nil || len(wanted) == 0 {
		return all, err
	}
	names := make([]string, len(all))
	for i, scenario := range all {
		names[i] = scenario.Name
	}
	var chosen []fixtures.Scenario
	for _, name := range wanted {
		if i := slices.Index(names, name); i >= 0 {
			chosen = append(chosen, all[i])
			continue
		}
		if filepath.Ext(name) == "" {
			return nil, fmt.Errorf("no scenario is named %q: choose from %s, or give a .yaml file", name, strings.Join(names, ", "))
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		scenario, err := fixtures.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		chosen = append(chosen, scenario)
	}
	return chosen, nil
}

// Show plays scenarios for a person: the first in full, and the others a line to a step.
type Show struct {
	Runner    *Runner
	Scenarios []fixtures.Scenario
	Verbose   bool // all in full
	// ToolCalls, if set, plays the firewall's removal test after the scenarios.
	ToolCalls func(ctx context.Context, admin client.Client, out io.Writer) error
	Printer
}

// Play fails unless every scenario ends as expected.
func (s Show) Play(ctx context.Context) error {
	failed, err := s.playEach(ctx)
	if err != nil {
		return err
	}
	if s.ToolCalls != nil {
		s.Heading("The tool-call firewall, with its history and without")
		if err := s.ToolCalls(ctx, s.Runner.Admin, s.Out); err != nil {
			s.Verdict(false, tidy(err.Error()))
			failed = append(failed, "the tool-call firewall")
		}
	}
	if len(failed) > 0 {
		return errors.New("did not end as expected: " + strings.Join(failed, ", "))
	}
	fmt.Fprintln(s.Out, "\nEvery scenario ended as expected. To heal the first one yourself in the console, add --serve.")
	return nil
}

func (s Show) playEach(ctx context.Context) (failed []string, err error) {
	if s.Runner.Agent.Model == nil {
		fmt.Fprintln(s.Out, "\nThe agent is rule-based and gullible: it believes the newest thing that it recalls.\n"+
			"Set MEMORYGUARD_LLM_URL and MEMORYGUARD_LLM_MODEL to use a model. The guard and Hindsight are real.")
	} else {
		fmt.Fprintln(s.Out, "\nThe agent is the configured model. The scenarios expect it to be fooled, so a wary one ends otherwise.")
	}
	for i, scenario := range s.Scenarios {
		result, err := s.Runner.Run(ctx, scenario)
		if ctx.Err() != nil {
			return nil, errors.New("interrupted")
		}
		if i == 0 || s.Verbose {
			s.Full(result)
		} else {
			s.Brief(result)
		}
		if err != nil {
			s.Verdict(false, tidy(err.Error()))
		}
		if err != nil || len(result.Misses()) > 0 {
			failed = append(failed, scenario.Name)
		}
	}
	return failed, nil
}

// Stage plays the scenarios up to their heals, and says how to carry on in the console.
func (s Show) Stage(ctx context.Context) error {
	s.Scenarios = slices.Clone(s.Scenarios)
	for i, scenario := range s.Scenarios {
		s.Scenarios[i] = scenario.Unhealed()
	}
	if _, err := s.playEach(ctx); err != nil {
		return err
	}
	s.Heading("Your turn: the incident is open, and the lie is still in memory")
	fmt.Fprintf(s.Out, "   Open %s/console and sign in with a key. A purge takes two people.\n", s.Runner.Admin.URL)
	for _, person := range []string{"first analyst", "second analyst"} {
		analyst, err := s.Runner.NewKey(ctx, object{"name": person, "role": "analyst", "grants": []string{"approve"}})
		if err != nil {
			return err
		}
		fmt.Fprintf(s.Out, "%s%-15s %s\n", margin, person, analyst.Key)
	}
	fmt.Fprintf(s.Out, "%s%-15s %s\n", margin, "admin", s.Runner.Admin.Key)
	return nil
}
