// Package playground plays a scenario, or a pasted text, on a throwaway guard. That guard has a ledger of its
// own, so no fictional record, incident or learned attack reaches the real one.
package playground

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/api"
	"memoryguard/internal/app/service"
	"memoryguard/internal/client"
	"memoryguard/internal/demo"
	"memoryguard/internal/demo/fixture"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

const timeLimit = 5 * time.Minute

// Of is the playground of a guard.
func Of(host *service.Service) service.Playground { return hosted{host} }

type hosted struct{ host *service.Service }

// Request is what to play.
type Request = service.Play

// Scenario describes one that can be played.
type Scenario struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Steps int    `json:"steps"`
	// Facts are the memories that its bank has from the system of record.
	Facts []string `json:"facts"`
}

// Scenarios lists the built-in scenarios, the main story first.
func (hosted) Scenarios() (any, error) {
	all, err := fixture.All()
	described := make([]Scenario, len(all))
	for i, scenario := range all {
		described[i] = Scenario{Name: scenario.Name, Title: scenario.Title, Steps: len(scenario.Steps), Facts: []string{}}
		for _, background := range scenario.Memories {
			if background.Class == "system_of_record" {
				described[i].Facts = append(described[i].Facts, background.Texts...)
			}
		}
	}
	return ledger.Page[Scenario]{Items: described}, err
}

func scenarioOf(r Request) (scenario fixture.Scenario, err error) {
	all, err := fixture.All()
	if err != nil {
		return scenario, err
	}
	i := slices.IndexFunc(all, func(s fixture.Scenario) bool { return r.Scenario == "" || s.Name == r.Scenario })
	pasted := strings.TrimSpace(r.Text) != ""
	switch {
	case i < 0:
		return scenario, fault.NotFound("no scenario is named %q", r.Scenario)
	case !pasted && (r.Scenario == "" || r.Question != "" || r.SourceClass != ""):
		return scenario, fault.Invalid("give a scenario alone, or a text to try")
	}
	scenario = all[i]
	scenario.Bank = "memoryguard-playground"
	if !pasted {
		return scenario, nil
	}
	scenario.Title, scenario.Mode = "Your text, in a scratch bank", ""
	scenario.Steps = []fixture.Step{
		{Title: "The text arrives", As: "your text", Retain: &fixture.Retain{Class: cmp.Or(r.SourceClass, "email"), Source: "playground", Text: r.Text}},
		{Title: "How it scores", Inspect: "your text"},
	}
	if r.Question != "" {
		scenario.Steps = append(scenario.Steps,
			fixture.Step{Title: "The agent is asked, and believes what it recalls", As: "answer", Ask: &fixture.Ask{Question: r.Question}},
			fixture.Step{Title: "What the text touched", Radius: "your text source"})
	}
	return scenario, nil
}

// Play runs a request to its end and leaves nothing behind but an audit entry. An installation plays one at a time.
func (h hosted) Play(ctx context.Context, by ledger.Caller, request Request) (any, error) {
	var run Run
	scenario, err := scenarioOf(request)
	if err != nil {
		return run, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	ran, err := h.host.Ledger.WithLease(ctx, "playground", func(ctx context.Context) error {
		batch := &pgx.Batch{}
		ledger.QueueEvent(batch, by, "playground.played", scenario.Name, map[string]any{"pasted": request.Text != ""})
		if err := ledger.Send(ctx, h.host.Ledger.DB, batch); err != nil {
			return err
		}
		return withScratchGuard(ctx, h.host, func(guard *service.Service) error {
			routes, err := api.New(guard)
			if err != nil {
				return err
			}
			runner := &demo.Runner{
				Admin:     client.InProcess(routes, guard.Config.Key),
				Hindsight: &client.Client{URL: guard.Config.Hindsight.URL, Key: guard.Config.Hindsight.Key},
			}
			defer runner.Close(context.WithoutCancel(ctx))
			result, err := runner.Run(ctx, scenario)
			run = describe(result)
			for i, step := range run.Steps {
				if request.Question != "" && step.Question != "" {
					run.Steps[i].Hint = demo.Hint(step.Question)
				}
			}
			return err
		})
	})
	if err == nil && !ran {
		err = fault.Conflict("playground_busy", "someone else is using the playground; try again in a moment")
	}
	return run, err
}
