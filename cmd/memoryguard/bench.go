package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"memoryguard/internal/bench"
	"memoryguard/internal/config"
	"memoryguard/internal/embedded"
)

func init() { commands = append(commands, benchCommand) }

func benchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bench [ROW]...",
		Short: "Measure the guard against its baselines",
		Long: "Measure the rows whose names start with a ROW, or all, on the embedded stack or the services whose URLs are set.\n" +
			"Each row has a throwaway ledger. The exit status is 0 only if every target is met.",
	}
	blocks := command.Flags().Uint("blocks", 5, "blocks of 20 calls in each of the three rounds")
	list := command.Flags().Bool("list", false, "list the rows and measure nothing")
	asJSON := command.Flags().Bool("json", false, "print a line of JSON for each row")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		rows, err := bench.Select(args)
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		if *list {
			for _, row := range rows {
				fmt.Fprintf(out, "%s: %s, against %s\n", row.Name, row.Work, row.Baseline)
			}
			return nil
		}
		lab := &bench.Lab{Progress: cmd.ErrOrStderr(), Log: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelError}))}
		if lab.Program, err = os.Executable(); err != nil {
			return err
		}
		options := embedded.Options{Listen: "127.0.0.1:0", Progress: lab.Progress, Log: lab.Log}
		if options.Settings, err = config.Load(""); err != nil {
			return err
		}
		return embedded.RunScratch(cmd.Context(), options, func(ctx context.Context, guard embedded.Guard) (missed error) {
			lab.Settings = guard.Settings
			for _, row := range rows {
				result, err := row.Run(ctx, lab, max(1, int(*blocks)))
				if err != nil {
					return err
				}
				verdict := "met"
				if !result.Met {
					verdict, missed = "MISSED", errors.New("a target was missed")
				}
				if *asJSON {
					_ = json.NewEncoder(out).Encode(result)
					continue
				}
				fmt.Fprintf(out, "%s: %.2f× (target %g×, %s)\n", row.Name, result.Ratio, row.Target, verdict)
				fmt.Fprintf(out, "  p50 %8.2f ms  p99 %8.2f ms  %s\n", result.Work.P50, result.Work.P99, row.Work)
				fmt.Fprintf(out, "  p50 %8.2f ms  p99 %8.2f ms  %s\n", result.Baseline.P50, result.Baseline.P99, row.Baseline)
			}
			return missed
		})
	}
	return command
}
