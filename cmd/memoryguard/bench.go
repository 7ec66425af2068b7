package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/embedded"
	"memoryguard/internal/demo/bench"
)

func init() { commands = append(commands, benchCommand) }

func benchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bench [ROW]...",
		Short: "Measure the guard against its baselines",
		Long: "Measure the rows whose names start with a ROW, or all, on the embedded stack or the services whose URLs are set.\n" +
			"It uses throwaway ledgers. All rows take about 25 minutes. The exit status is 0 only if every target is met.",
	}
	lab := &bench.Lab{}
	command.Flags().IntVar(&lab.Nodes, "nodes", 1_000_000, "the size of the large graph; the small one is a tenth")
	command.Flags().IntVar(&lab.Blocks, "blocks", 10, "blocks of 20 calls in each of the three rounds")
	command.Flags().DurationVar(&lab.Soak, "soak", 10*time.Minute, "how long the memory row runs; the projection row takes a tenth")
	command.Flags().StringVar(&lab.Profiles, "profiles", "", "write a CPU profile of each guard into this folder")
	list := command.Flags().Bool("list", false, "list the rows and measure nothing")
	asJSON := command.Flags().Bool("json", false, "print a line of JSON for each figure")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		rows, err := bench.Select(args)
		switch {
		case err != nil:
			return err
		case lab.Nodes < 1000 || lab.Blocks < 1 || lab.Soak < time.Second:
			return errors.New("--nodes must be at least 1000, --blocks at least 1 and --soak at least 1s")
		case *list:
			for _, row := range rows {
				fmt.Fprintf(cmd.OutOrStdout(), "%-17s %s\n", row.Name, row.About)
			}
			return nil
		case lab.Profiles != "":
			if err := os.MkdirAll(lab.Profiles, 0o750); err != nil {
				return err
			}
		}
		if lab.Program, err = os.Executable(); err != nil {
			return err
		}
		lab.Progress = cmd.ErrOrStderr()
		options := embedded.Options{Listen: "127.0.0.1:0", Progress: lab.Progress, Log: slog.New(slog.DiscardHandler)}
		if options.Settings, err = config.Load(""); err != nil {
			return err
		}
		return embedded.RunScratch(cmd.Context(), options, func(ctx context.Context, guard embedded.Guard) error {
			defer lab.Close()
			// In a user's database the scratch guard's URL is that of its own schema.
			lab.Settings = guard.Settings
			lab.Settings.Postgres.URL = cmp.Or(options.Settings.Postgres.URL, guard.Settings.Postgres.URL)
			return measure(ctx, lab, rows, cmd.OutOrStdout(), *asJSON)
		})
	}
	return command
}

func measure(ctx context.Context, lab *bench.Lab, rows []bench.Row, out io.Writer, asJSON bool) (missed error) {
	for _, row := range rows {
		figures, err := row.Run(ctx, lab)
		if err != nil {
			return err
		}
		for _, figure := range figures {
			if !figure.Met {
				missed = errors.New("a target was missed")
			}
			if asJSON {
				_ = json.NewEncoder(out).Encode(figure)
			} else {
				fmt.Fprintln(out, figure)
			}
		}
	}
	return missed
}
