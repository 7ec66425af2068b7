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
	"memoryguard/internal/firewall/toolcall"
)

func init() { commands = append(commands, toolsCommand, callsCommand) }

func toolsCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List pinned MCP tools, with the difference of each that changed", Args: cobra.NoArgs,
		Example: "  memoryguard tools list --pending",
	}
	pending := list.Flags().Bool("pending", false, "only those that wait for approval")
	remote(list, func(ctx context.Context, guard client.Client, _ []string) ([]toolcall.ToolPin, error) {
		return client.All[toolcall.ToolPin](ctx, guard, client.Guard("tools"), url.Values{"pending": {strconv.FormatBool(*pending)}})
	}, showTools)
	return group("tools", "Map agents' tools to the gate, and review the definitions of MCP tools",
		seenToolsCommand(), mapToolCommand(), setToolCommand(), list,
		reviewToolCommand("approve", "Approve the definition that `tools list` showed"),
		reviewToolCommand("reject", "Reject the definition that `tools list` showed, which stays withheld"))
}

func reviewToolCommand(verb, short string) *cobra.Command {
	command := &cobra.Command{
		Use: verb + " BANK ID DIGEST", Short: short, Args: cobra.ExactArgs(3),
		Example: "  memoryguard tools " + verb + " coding tool_3 9f2c41d07be85a36c1d4e7f0a2b5c8d9",
	}
	seen := func(args []string) any { return map[string]string{"digest": args[2]} }
	return remote(command, oneCall[toolcall.ToolPin](http.MethodPost, route("banks", "*", "tools", "*", verb), seen),
		func(w io.Writer, pin toolcall.ToolPin) { showTools(w, []toolcall.ToolPin{pin}) })
}

func showTools(w io.Writer, pins []toolcall.ToolPin) {
	row(w, "BANK", "ID", "SERVER", "TOOL", "STATE", "DIGEST")
	for _, pin := range pins {
		row(w, pin.Bank, pin.ID, pin.Server, cmp.Or(pin.Tool, "(instructions)"), pin.State, pin.Digest)
		for line := range strings.Lines(pin.Difference) {
			row(w, "    "+line)
		}
		if pin.Pending != nil && !pin.Withheld {
			row(w, "    This bank only observes, so the model sees this definition.")
		}
	}
}

func callsCommand() *cobra.Command {
	const header = "BANK ID TIME VERDICT CALL"
	list := listing(&cobra.Command{Use: "list", Short: "List tool calls, newest first", Args: cobra.NoArgs},
		route("calls"), header, callCells, bankFilter, listFilter{"flagged", "flagged", "only those that were stopped, or would have been"})
	list.Flags().Lookup("flagged").NoOptDefVal = "true"
	show := remote(&cobra.Command{Use: "show BANK ID", Short: "Show a call's verdict and path", Args: cobra.ExactArgs(2)},
		oneCall[toolcall.Recorded](http.MethodGet, route("banks", "*", "calls", "*"), nil), func(w io.Writer, call toolcall.Recorded) {
			if printRows(w, header, callCells, call); len(call.Reasons) > 0 {
				for line := range strings.Lines(firewall.Decision{Reasons: call.Reasons}.Explain(true)) {
					row(w, line)
				}
			}
		})
	return group("calls", "Look at the tool calls that the firewall judged", list, show)
}

func callCells(call toolcall.Recorded) []any {
	verdict := string(call.Verdict)
	if call.Observed != "" {
		verdict = "would " + string(call.Observed)
	}
	return []any{call.Bank, call.ID, utc(call.CreatedAt), verdict, call.Summary}
}
