package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/service"
	"memoryguard/internal/ledger/restore"
)

func init() { commands = append(commands, restoredCommand) }

func restoredCommand() *cobra.Command {
	books := onServices(&cobra.Command{Use: "ledger", Short: "Expire open actions and skip the ids that the ledger has forgotten"},
		func(cmd *cobra.Command, guard *service.Service) error {
			expired, err := restore.Ledger(cmd.Context(), guard.Ledger)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Expired %d actions that could still be redeemed. Repeat the heals, revocations and record changes made since the backup.\n", expired)
			}
			return err
		})
	var taken time.Time
	upstream := onServices(&cobra.Command{Use: "hindsight", Short: "Have the writes, deletions and heals since Hindsight's backup done again"},
		func(cmd *cobra.Command, guard *service.Service) error {
			if taken.After(time.Now()) {
				return fmt.Errorf("--taken is in the future: %s", taken.Format(time.RFC3339))
			}
			// A call that began this long before may have been under way.
			redone, err := restore.Hindsight(cmd.Context(), guard.Ledger, guard.Hindsight, taken.Add(-guard.Config.Hindsight.Timeout))
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Once it runs, the guard rebuilds %d documents and repeats %d heals.\n", redone.Documents, redone.Heals)
			}
			return err
		})
	upstream.Flags().TimeVar(&taken, "taken", time.Time{}, []string{time.RFC3339, time.DateOnly}, "when the backup began, as 2026-03-01T02:00:00Z or a date in UTC")
	_ = upstream.MarkFlagRequired("taken")
	return group("restored", "Run after a restore from a backup, with the settings of serve, before the guard starts", books, upstream)
}

// onServices completes a command that works on the stores themselves, as no guard is running.
func onServices(command *cobra.Command, work func(*cobra.Command, *service.Service) error) *cobra.Command {
	file := command.Flags().String("config", "", "configuration file (default $MEMORYGUARD_CONFIG)")
	command.Args = cobra.NoArgs
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, err := config.Load(*file)
		if err != nil {
			return err
		}
		guard, err := service.New(cmd.Context(), settings, settings.Logger(cmd.ErrOrStderr()))
		if err != nil {
			return err
		}
		defer guard.Close()
		return work(cmd, guard)
	}
	return command
}
