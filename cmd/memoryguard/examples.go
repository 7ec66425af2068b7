package main

import (
	_ "embed"
	"strings"

	"github.com/spf13/cobra"
)

// examples has a command line on each line.
//
//go:embed examples.txt
var examples string

// addExamples puts each example in the help of the command that it runs.
func addExamples(root *cobra.Command) {
	byCommand := map[*cobra.Command][]string{}
	for line := range strings.Lines(examples) {
		if command, _, err := root.Find(strings.Fields(line)[1:]); err == nil {
			byCommand[command] = append(byCommand[command], "  "+strings.TrimSpace(line))
		}
	}
	for command, lines := range byCommand {
		command.Example = strings.Trim(strings.Join(append([]string{command.Example}, lines...), "\n"), "\n")
	}
}
