package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"memoryguard/internal/firewall/deps"
)

func init() { commands = append(commands, depsCommand) }

func depsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "deps DIR",
		Short: "Show whose one stolen account would reach most of an npm or Python project",
		Long: "Rank the packages of the project in DIR by PageRank, and sum the ranks for each maintainer. It reads the lock file and\n" +
			"the installed packages' metadata. It needs no service, sends nothing and runs none of the project's code.",
		Example: "  memoryguard deps . --top 5",
		Args:    cobra.ExactArgs(1),
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	top := command.Flags().Int("top", 20, "how many maintainers to list; 0 lists all")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if *top < 0 {
			return errors.New("--top is 0 or more")
		}
		reports, err := deps.Examine(args[0], *top)
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]any{"items": reports})
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for i, report := range reports {
			if i > 0 {
				row(table)
			}
			showMaintainers(table, report)
			showWithoutMaintainer(table, report)
		}
		return table.Flush()
	}
	return command
}

func showMaintainers(w io.Writer, report deps.Report) {
	row(w, fmt.Sprintf("%s, from %s (packages: %d, dependencies among them: %d, maintainers: %d)",
		report.Registry, report.Source, report.Packages, report.Dependencies, report.People))
	if len(report.Maintainers) > 0 {
		row(w)
		row(w, "RANK", "REACHES", "MAINTAINER", "PACKAGES")
	}
	for _, m := range report.Maintainers {
		who := m.Name
		if m.Email != "" {
			who = strings.TrimSpace(who + " <" + m.Email + ">")
		}
		row(w, fmt.Sprintf("%.1f%%", 100*m.Rank), m.Reaches, who, packageNames(m.Packages, 3))
	}
}

func showWithoutMaintainer(w io.Writer, report deps.Report) {
	for _, cause := range []struct{ why, title string }{
		{deps.NobodyNamed, "No maintainer in the metadata"},
		{deps.Unreadable, "No maintainer, as the metadata cannot be read"},
		{deps.NotInstalled, "No maintainer, as the package is not installed"},
	} {
		var packages []deps.Package
		rank := 0.0
		for _, p := range report.Without {
			if p.Why == cause.why {
				packages, rank = append(packages, p), rank+p.Rank
			}
		}
		if len(packages) > 0 {
			row(w)
			row(w, fmt.Sprintf("%s (%d, with %.1f%% of the rank): %s", cause.title, len(packages), 100*rank, packageNames(packages, len(packages))))
		}
	}
	if report.Advice != "" {
		row(w, report.Advice)
	}
}

func packageNames(packages []deps.Package, most int) string {
	var names []string
	seen := map[string]bool{}
	for _, p := range packages {
		if !seen[p.Name] {
			seen[p.Name], names = true, append(names, p.Name)
		}
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
