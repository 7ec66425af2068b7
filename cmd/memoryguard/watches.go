package main

import (
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/memory/watch"
)

func init() { commands = append(commands, watchesCommand) }

func watchesCommand() *cobra.Command {
	const header = "ID SENDER BANKS PLACED_BY PLACED REASON"
	cells := func(w watch.Watch) []any {
		return []any{w.ID, w.Sender, strings.Join(w.Banks, ","), w.PlacedBy, utc(w.PlacedAt), w.Reason}
	}
	var request watch.Request
	place := &cobra.Command{
		Use: "place SENDER", Short: "Have the later writes of an address, a domain or a source id wait for review", Args: cobra.ExactArgs(1),
		Example: `  memoryguard watches place billing@acme-supplies.example --reason "The mailbox was taken over"`,
	}
	place.Flags().StringArrayVar(&request.Banks, "bank", nil, "a bank or a pattern such as 'user-*'; may be repeated (default all that the key reaches)")
	place.Flags().StringVar(&request.Reason, "reason", "", "why, for those who review the writes")
	_ = place.MarkFlagRequired("reason")
	return group("watches", "Have a sender's writes wait for review",
		remote(place, oneCall[watch.Watch](http.MethodPost, route("watches"), func(args []string) any {
			request.Sender = args[0]
			return request
		}), oneRow(header, cells)),
		listing(&cobra.Command{Use: "list", Short: "List the watches, newest first", Args: cobra.NoArgs, Example: "  memoryguard watches list"},
			route("watches"), header, cells),
		remote(&cobra.Command{
			Use: "end ID", Short: "End a watch; what waits for review goes on waiting", Args: cobra.ExactArgs(1),
			Example: "  memoryguard watches end watch_1",
		}, oneCall[watch.Watch](http.MethodDelete, route("watches", "*"), nil), oneRow(header, cells)))
}
