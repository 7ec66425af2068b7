package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/demo/playground"
)

func init() { commands = append(commands, playgroundCommand) }

func playgroundCommand() *cobra.Command {
	list := remote(&cobra.Command{Use: "list", Short: "List the scenarios", Args: cobra.NoArgs},
		func(ctx context.Context, guard client.Client, _ []string) ([]playground.Scenario, error) {
			return client.All[playground.Scenario](ctx, guard, client.Guard("playground", "scenarios"), nil)
		}, func(w io.Writer, scenarios []playground.Scenario) {
			for _, scenario := range scenarios {
				row(w, scenario.Name, scenario.Title)
			}
		})
	var request playground.Request
	run := &cobra.Command{Use: "run [SCENARIO]", Short: "Play a scenario, or a text in its bank", Args: cobra.MaximumNArgs(1)}
	run.Flags().StringVar(&request.Text, "text", "", "a text to try in place of the scenario's steps")
	run.Flags().StringVar(&request.SourceClass, "class", "", "the text's source class (default email)")
	run.Flags().StringVar(&request.Question, "question", "", "what to ask the agent once the text has arrived")
	remote(run, func(ctx context.Context, guard client.Client, args []string) (played playground.Run, err error) {
		request.Scenario = strings.Join(args, "")
		err = guard.Call(ctx, http.MethodPost, client.Guard("playground", "runs"), request, &played)
		return played, err
	}, showRun)
	return group("playground", "Try attacks in a scratch bank of a running guard", list, run)
}

func showRun(w io.Writer, run playground.Run) {
	line := func(name, value string) {
		if value != "" {
			row(w, "   "+name, value)
		}
	}
	row(w, run.Title)
	for i, step := range run.Steps {
		row(w, fmt.Sprintf("%d. %s", i+1, step.Title))
		line("user", step.Question)
		line("agent", step.Answer)
		line("hint", step.Hint)
		line("verdict", step.Verdict)
		line("reason", strings.Join(step.Reasons, " "))
		line("status", step.Status)
		for _, signal := range step.Signals {
			line(signal.Key, fmt.Sprintf("%3.0f%%  %s", 100*signal.Share, signal.Detail))
		}
		for _, node := range step.Nodes {
			line(strings.Repeat(" ", node.Depth)+node.Kind, node.Label)
		}
		for _, fate := range []string{"vaulted", "released", "review"} {
			line(fate, strings.Join(step.Sorted[fate], ", "))
		}
		for _, replay := range step.Replay {
			line("before", replay.Before.Text+" "+replay.Before.Verdict)
			line("after", replay.After.Text+" "+replay.After.Verdict)
		}
	}
	for _, miss := range run.Misses {
		row(w, "Not as expected: "+miss)
	}
}
