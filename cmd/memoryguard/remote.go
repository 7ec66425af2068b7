package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
)

// remote completes a command that calls a running guard. It prints what call
// returns: as JSON with --json, else through show, whose tabs line up as columns.
func remote[T any](command *cobra.Command,
	call func(ctx context.Context, guard client.Client, args []string) (T, error), show func(io.Writer, T),
) *cobra.Command {
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		guard, err := client.FromEnvironment()
		if err != nil {
			return err
		}
		result, err := call(cmd.Context(), guard, args)
		if err != nil {
			return err
		}
		if *asJSON {
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(result)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		show(table, result)
		return table.Flush()
	}
	return command
}

// row prints cells as one line of a table. Users' text cannot steer the terminal.
func row(w io.Writer, cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) {
				return ' '
			} else if !unicode.IsGraphic(r) {
				return unicode.ReplacementChar
			}
			return r
		}, fmt.Sprint(cell))
	}
	fmt.Fprintln(w, strings.Join(texts, "\t"))
}

// group is a command that only holds others.
func group(name, short string, members ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	command.AddCommand(members...)
	return command
}
