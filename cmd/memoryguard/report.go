package main

import (
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
)

func init() { commands = append(commands, reportCommand) }

func reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "report BANK HEAL", Short: "Print a heal's before and after, for an auditor", Args: cobra.ExactArgs(2),
		Example: "  memoryguard report payments heal_1 --format html > report.html",
	}
	format := command.Flags().String("format", "markdown", "markdown, html or json")
	asJSON := command.Flags().Bool("json", false, "the same as --format json")
	command.MarkFlagsMutuallyExclusive("format", "json")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		guard, err := client.FromEnvironment()
		if err != nil {
			return err
		}
		if *asJSON {
			*format = "json"
		}
		path := client.Guard("banks", args[0], "heals", args[1], "report") + "?format=" + url.QueryEscape(*format)
		reply, err := guard.Do(cmd.Context(), http.MethodGet, path, nil, nil)
		if err == nil {
			err = reply.Err()
		}
		if err == nil {
			_, err = cmd.OutOrStdout().Write(reply.Body)
		}
		return err
	}
	return command
}
