package main

import (
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/hook"
	"memoryguard/internal/firewall/mcpwrap"
)

func init() { commands = append(commands, mcpCommand) }

func mcpCommand() *cobra.Command {
	options := mcpwrap.Options{Version: version}
	var bank, endpoint string
	var headers []string
	command := &cobra.Command{
		Use:   "mcp [--name NAME (-- COMMAND ARG… | --url URL)]",
		Short: "Serve MCP on standard input and output: another server behind the firewall, or guarded memory tools",
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := client.FromEnvironment(); err != nil {
				return err
			}
			switch {
			case len(args) > 0 && endpoint != "":
				return errors.New("give a command or --url, not both")
			case len(args) == 0 && endpoint == "":
				options.Name, options.Memory = firewall.MemoryServer, true
			case !regexp.MustCompile(`^[A-Za-z0-9]+([._-][A-Za-z0-9]+)*$`).MatchString(options.Name) || options.Name == firewall.MemoryServer:
				return errors.New("give the server a --name of its own, such as github: its pinned tools are kept under it")
			case endpoint != "":
				options.Upstream = &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: mcpwrap.HTTPClient(headers)}
			default:
				server := exec.CommandContext(cmd.Context(), args[0], args[1:]...) //nolint:gosec // The user names the server.
				// The server is what is being guarded against, so it does not get the guard's key.
				server.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "MEMORYGUARD_") })
				server.Stderr = cmd.ErrOrStderr()
				options.Upstream = &mcp.CommandTransport{Command: server}
			}
			options.Guard, options.Log = hook.FromEnvironment(bank), slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			return mcpwrap.Serve(cmd.Context(), options, &mcp.StdioTransport{})
		},
	}
	bindBank(command, &bank)
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&options.Name, "name", "", "the wrapped server's name")
	flags.StringVar(&endpoint, "url", "", "a streamable HTTP server to wrap")
	flags.StringArrayVar(&headers, "header", nil, `"Name: value" to send to --url; repeatable`)
	flags.BoolVar(&options.Memory, "memory", false, "add the retain, recall and reflect tools to the wrapped server's")
	return command
}
