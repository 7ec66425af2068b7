package main

import (
	"encoding/json"
	"errors"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/doctor"
	"memoryguard/internal/firewall/hook"
)

func init() { commands = append(commands, doctorCommand) }

func doctorCommand() *cobra.Command {
	command := &cobra.Command{Use: "doctor", Short: "Check the services and their settings", Args: cobra.NoArgs}
	file := command.Flags().String("config", "", "configuration file (default $MEMORYGUARD_CONFIG)")
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, err := config.Load(*file)
		if err != nil {
			return err
		}
		findings := doctor.Examine(cmd.Context(), settings, hook.FromEnvironment("").Client())
		if *asJSON {
			err = json.NewEncoder(cmd.OutOrStdout()).Encode(findings)
		} else {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, finding := range findings {
				row(table, finding.Status, finding.Part, finding.Message)
			}
			err = table.Flush()
		}
		if slices.ContainsFunc(findings, func(finding doctor.Finding) bool { return finding.Status == doctor.Failed }) {
			return errors.New("a check failed")
		}
		return err
	}
	return command
}
