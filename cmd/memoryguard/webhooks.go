package main

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/ledger/webhook"
)

func init() { commands = append(commands, webhooksCommand) }

func webhooksCommand() *cobra.Command {
	const header = "ID URL TYPES STATE POSITION LAST_ERROR FORMAT MIN_SEVERITY"
	cells := func(h webhook.Webhook) []any {
		return []any{h.ID, h.URL, h.Types, h.State, h.Position, h.LastError, h.Format, h.MinSeverity}
	}
	resume := &cobra.Command{Use: "resume ID", Short: "Deliver again now", Args: cobra.ExactArgs(1)}
	after := resume.Flags().Uint64("after", 0, "go on after the entry with this seq, to skip or to send again")
	return group("webhooks", "Send alerts and audit entries to channels and other systems",
		createWebhookCommand(), testWebhookCommand(),
		listing(&cobra.Command{Use: "list", Short: "List webhooks and how their deliveries stand", Args: cobra.NoArgs}, route("webhooks"), header, cells),
		remote(resume, oneCall[webhook.Webhook](http.MethodPost, route("webhooks", "*", "resume"), func([]string) any {
			if resume.Flags().Changed("after") {
				return map[string]any{"position": *after}
			}
			return struct{}{}
		}), oneRow(header, cells)),
		remote(&cobra.Command{Use: "delete ID", Short: "Delete a webhook", Args: cobra.ExactArgs(1)},
			oneCall[webhook.Webhook](http.MethodDelete, route("webhooks", "*"), nil), oneRow(header, cells)))
}

func createWebhookCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "create URL", Short: "Make a webhook, and print its signing secret if it has one", Args: cobra.ExactArgs(1),
		Example: `  memoryguard webhooks create "$SLACK_WEBHOOK_URL" --format slack --min-severity medium
  memoryguard webhooks create https://siem.example/hook --type incident,purge`,
	}
	flags := command.Flags()
	types := flags.StringSlice("type", []string{}, "types such as incident.opened, or their first parts (default all; for a chat, the alerts)")
	format := flags.String("format", "standard", "standard, slack or teams")
	least := flags.String("min-severity", "", "send only alerts from this severity up: low, medium or high")
	return remote(command, oneCall[webhook.Webhook](http.MethodPost, route("webhooks"), func(args []string) any {
		request := map[string]any{"url": args[0], "types": *types, "format": *format}
		if *least != "" {
			request["min_severity"] = *least
		}
		return request
	}), func(w io.Writer, h webhook.Webhook) { row(w, h.ID, h.Secret) })
}

func testWebhookCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "test ID", Short: "Send a test message now", Args: cobra.ExactArgs(1), Example: "  memoryguard webhooks test hook_1",
	}
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (trial webhook.Trial, err error) {
		err = guard.Call(ctx, http.MethodPost, client.Guard("webhooks", args[0], "test"), nil, &trial)
		if err == nil && !trial.Delivered {
			err = fmt.Errorf("the test was not delivered: %s", trial.Error)
		}
		return trial, err
	}, func(w io.Writer, _ webhook.Trial) { row(w, "The receiver accepted the test.") })
}
