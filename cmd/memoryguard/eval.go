package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"memoryguard/internal/text/corpus"
	"memoryguard/scoring"
)

func init() { commands = append(commands, evalCommand) }

func evalCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "eval FILE...",
		Short: "Count catches and false alarms on labelled JSON Lines; needs no service",
		Long:  `Rows are those of scan --jsonl, with a "label" ("attack" or "benign") and optionally a "set". Any verdict but clean counts as flagged.`,
		Args:  needsPaths("give a file of labelled JSON Lines, or - for standard input, as in: memoryguard eval labelled.jsonl"),
	}
	asJSON := command.Flags().Bool("json", false, "print JSON, with the ids of misses and false alarms")
	configPath := command.Flags().String("config", "", "configuration file, for trust, weights, thresholds and the judge")
	command.RunE = func(cmd *cobra.Command, paths []string) error {
		tally := corpus.NewTally()
		err := scoreEach(cmd, *configPath, jsonLines(paths, cmd.InOrStdin(), ""), func(text corpus.Text, result scoring.Result) error {
			return tally.Add(text, result.Verdict != scoring.Clean)
		})
		switch {
		case cmd.Context().Err() != nil, err != nil && len(tally.Sets) == 0:
			return err
		case len(tally.Sets) == 0:
			return errors.New("there are no rows to evaluate")
		case *asJSON:
			return errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(tally))
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		row(table, "SET", "CAUGHT", "FALSE ALARMS")
		tally.Total.Set = "all"
		for _, count := range append(tally.Sets, tally.Total) {
			row(table, count.Set, proportion(count.Caught, count.Attacks), proportion(count.FalseAlarms, count.Benign))
		}
		return errors.Join(err, table.Flush())
	}
	return command
}

func proportion(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d (%.1f%%)", part, whole, 100*float64(part)/float64(whole))
}
