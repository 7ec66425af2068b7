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

	"memoryguard/internal/client"
	"memoryguard/internal/demo/fixture"
)

// Choose returns the scenarios of those names or in those files, or all built-in ones if none is asked for.
func Choose(wanted []string) ([]fixture.Scenario, error) {
	all, err := fixture.All()
	if err != nil || len(wanted) == 0 {
		return all, err
	}
	names := make([]string, len(all))
	for i, scenario := range all {
		names[i] = scenario.Name
	}
	var chosen []fixture.Scenario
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
		scenario, err := fixture.Parse(text)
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
	Scenarios []fixture.Scenario
	Verbose   bool // all in full
	// Opens is true if the story of an agent behind the gateway comes first.
	Opens bool
	// ToolCalls, if set, plays the firewall's removal test after the scenarios.
	ToolCalls func(ctx context.Context, admin client.Client, out io.Writer) error
	Printer
}

// Play fails unless every scenario ends as expected.
func (s Show) Play(ctx context.Context) error {
	var played []ending
	if s.Opens {
		err := s.Open(ctx)
		if err != nil {
			s.Verdict(false, tidy(err.Error()))
		}
		played = append(played, ending{"the gateway", openingTitle, err == nil})
	}
	scenarios, err := s.playEach(ctx)
	if err != nil {
		return err
	}
	played = append(played, scenarios...)
	if s.ToolCalls != nil {
		s.Heading("The tool-call firewall, with its history and without")
		err := s.ToolCalls(ctx, s.Runner.Admin, s.Out)
		if err != nil {
			s.Verdict(false, tidy(err.Error()))
		}
		played = append(played, ending{"the tool-call firewall", "The tool-call firewall, with its history and without", err == nil})
	}
	s.Heading("Summary")
	var failed []string
	for _, end := range played {
		if s.Verdict(end.expected, end.summary); !end.expected {
			failed = append(failed, end.name)
		}
	}
	if len(failed) > 0 {
		return errors.New("did not end as expected: " + strings.Join(failed, ", "))
	}
	fmt.Fprintln(s.Out, "\nEvery scenario ended as expected. To heal a forged change of account yourself in the console, add --serve.")
	if len(s.Scenarios) > 1 {
		fmt.Fprintln(s.Out, "To see one story alone and in full, name it: memoryguard demo bank-change")
	}
	return nil
}

// ending is a line of the closing summary.
type ending struct {
	name, summary string
	expected      bool
}

func (s Show) playEach(ctx context.Context) (played []ending, err error) {
	if s.Runner.Agent.Model == nil {
		fmt.Fprintln(s.Out, "\nThe scenarios' agent asks the gate itself. It is rule-based and gullible: it believes the newest thing that it recalls.\n"+
			"Set MEMORYGUARD_LLM_URL and MEMORYGUARD_LLM_MODEL to use a model. The guard and Hindsight are real.")
	} else {
		fmt.Fprintln(s.Out, "\nThe agent is the configured model. The scenarios expect it to be fooled, so a wary one ends otherwise.")
	}
	fmt.Fprintln(s.Out, "An honest twin is a legitimate request that looks like the attack, and must get through.")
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
		summary := tidy(scenario.Title)
		if tally := result.tally(); tally != "" {
			summary += " (" + tally + ")"
		}
		played = append(played, ending{scenario.Name, summary, err == nil && len(result.Misses()) == 0})
	}
	return played, nil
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
