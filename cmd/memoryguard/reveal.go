package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/transcript"
)

func init() { commands = append(commands, revealCommand) }

func revealCommand() *cobra.Command {
	history := firewall.NewHistory()
	command := &cobra.Command{
		Use:   "reveal DIR",
		Short: "Replay Claude Code transcripts and show what the firewall would have stopped",
		Long:  "Replay the transcripts under DIR, such as ~/.claude/projects. It needs no service, sends nothing and writes nothing.",
		Args:  cobra.ExactArgs(1),
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.Flags().StringArrayVar(&history.Settings.TrustedHosts, "trust", nil, "a host that may receive anything; repeatable")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		for _, host := range history.Settings.TrustedHosts {
			if strings.Contains(host, "/") {
				return fmt.Errorf("--trust takes a host name such as api.example, and %q is not one", host)
			}
		}
		report, err := transcript.Replay(cmd.Context(), args[0], history)
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		if *asJSON {
			return json.NewEncoder(out).Encode(report)
		}
		for _, stop := range report.Stops {
			row(out, fmt.Sprintf("%s  %s  %s:%d", stop.Verdict, stop.Time.Format(time.DateTime), stop.File, stop.Line))
			for line := range strings.SplitSeq(firewall.Decision{Reasons: stop.Reasons}.Explain(true), "\n") {
				row(out, "    "+strings.TrimPrefix(line, "MemoryGuard: "))
			}
		}
		row(out, fmt.Sprintf("%d of %d calls would have been stopped (files: %d, sessions: %d, lines skipped: %d).",
			len(report.Stops), report.Calls, report.Files, report.Sessions, report.Skipped))
		return nil
	}
	return command
}
