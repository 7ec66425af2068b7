package main

import (
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/identity/access"
)

func init() { commands = append(commands, peopleCommand) }

func peopleCommand() *cobra.Command {
	const header = "ID NAME EMAIL GROUPS KEYS STATE NAMESAKES"
	cells := func(p access.Person) []any {
		state := "active"
		if p.DisabledAt != nil {
			state = "disabled"
		}
		return []any{p.ID, p.Name, p.Email, strings.Join(p.Groups, ","), p.Keys, state, strings.Join(p.Namesakes, ",")}
	}
	act := func(command *cobra.Command, body func([]string) any) *cobra.Command {
		return remote(command, oneCall[access.Person](http.MethodPost, route("people", "*", command.Name()), body), oneRow(header, cells))
	}
	return group("people", "List, disable and merge the people who have keys or sign in",
		listing(&cobra.Command{
			Use: "list", Short: "List people", Args: cobra.NoArgs, Example: "  memoryguard people list --search ruiz",
		}, route("people"), header, cells, listFilter{"search", "q", "part of a name or an address"}),
		act(&cobra.Command{
			Use: "disable ID", Short: "Revoke a person's keys, end their sessions and refuse their sign-in", Args: cobra.ExactArgs(1),
			Example: "  memoryguard people disable person_3",
		}, nil),
		act(&cobra.Command{
			Use: "enable ID", Short: "Let a disabled person sign in and have keys again", Args: cobra.ExactArgs(1),
			Example: "  memoryguard people enable person_3",
		}, nil),
		act(&cobra.Command{
			Use: "merge ID INTO", Short: "Make one person of two, for good", Args: cobra.ExactArgs(2),
			Example: "  memoryguard people merge person_7 person_3",
		}, func(args []string) any { return map[string]string{"into": args[1]} }))
}
