package main

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/firewall"
	"memoryguard/internal/toolcall"
)

func init() { commands = append(commands, toolsCommand, callsCommand) }

func toolsCommand() *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List pinned tools, with the difference of each that changed", Args: cobra.NoArgs}
	pending := list.Flags().Bool("pending", false, "only those that wait for approval")
	remote(list, func(ctx context.Context, guard client.Client, _ []string) ([]toolcall.ToolPin, error) {
		return client.All[toolcall.ToolPin](ctx, guard, client.Guard("tools"), url.Values{"pending": {strconv.FormatBool(*pending)}})
	}, showTools)
	approve := remote(&cobra.Command{Use: "approve BANK ID DIGEST", Short: "Approve the definition that `tools list` showed", Args: cobra.ExactArgs(3)},
		func(ctx context.Context, guard client.Client, args []string) (pin toolcall.ToolPin, err error) {
			err = guard.Call(ctx, http.MethodPost, client.Guard("banks", args[0], "tools", args[1], "approve"), map[string]string{"digest": args[2]}, &pin)
			return pin, err
		}, func(w io.Writer, pin toolcall.ToolPin) { showTools(w, []toolcall.ToolPin{pin}) })
	return group("tools", "Review the pinned definitions of MCP tools", list, approve)
}

func showTools(w io.Writer, pins []toolcall.ToolPin) {
	row(w, "BANK", "ID", "SERVER", "TOOL", "STATE", "DIGEST")
	for _, pin := range pins {
		row(w, pin.Bank, pin.ID, pin.Server, cmp.Or(pin.Tool, "(instructions)"), pin.State, pin.Digest)
		for line := range strings.Lines(pin.Difference) {
			row(w, "    "+line)
		}
	}
}

func callsCommand() *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List the latest tool calls", Args: cobra.NoArgs}
	bank := list.Flags().String("bank", "", "only this bank's")
	flagged := list.Flags().Bool("flagged", false, "only those that were stopped, or would have been")
	limit := list.Flags().Int("limit", 50, "how many")
	remote(list, func(ctx context.Context, guard client.Client, _ []string) ([]toolcall.Recorded, error) {
		var page struct{ Items []toolcall.Recorded }
		query := url.Values{"flagged": {strconv.FormatBool(*flagged)}, "limit": {strconv.Itoa(*limit)}}
		if *bank != "" {
			query.Set("bank", *bank)
		}
		err := guard.Call(ctx, http.MethodGet, client.Guard("calls")+"?"+query.Encode(), nil, &page)
		return page.Items, err
	}, showCalls)
	show := remote(&cobra.Command{Use: "show BANK ID", Short: "Show a call's verdict and path", Args: cobra.ExactArgs(2)},
		func(ctx context.Context, guard client.Client, args []string) (call toolcall.Recorded, err error) {
			err = guard.Call(ctx, http.MethodGet, client.Guard("banks", args[0], "calls", args[1]), nil, &call)
			return call, err
		}, func(w io.Writer, call toolcall.Recorded) {
			if showCalls(w, []toolcall.Recorded{call}); len(call.Reasons) > 0 {
				for line := range strings.Lines(firewall.Decision{Reasons: call.Reasons}.Explain(true)) {
					row(w, line)
				}
			}
		})
	return group("calls", "Look at the tool calls that the firewall judged", list, show)
}

func showCalls(w io.Writer, calls []toolcall.Recorded) {
	row(w, "BANK", "ID", "TIME", "VERDICT", "CALL")
	for _, call := range calls {
		verdict := string(call.Verdict)
		if call.Observed != "" {
			verdict = "would " + string(call.Observed)
		}
		row(w, call.Bank, call.ID, call.CreatedAt.Format("2006-01-02 15:04:05"), verdict, call.Summary)
	}
}
