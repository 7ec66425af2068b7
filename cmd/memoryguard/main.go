// Command memoryguard guards an agent's Hindsight memory against poisoning.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"
)

// commands is filled by each subcommand's file.
var commands []func() *cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "memoryguard:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "memoryguard",
		Short:         "Protect AI agents from poisoned memory",
		Version:       version + " (commit " + commit + ")",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("memoryguard {{.Version}}\n")
	root.Flags().Bool("version", false, "print the version and the commit")
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "memoryguard", version) },
	})
	for _, command := range commands {
		root.AddCommand(command())
	}
	// Only help shows the examples, so no other run pays for finding their commands.
	help, addOnce := root.HelpFunc(), sync.OnceFunc(func() { addExamples(root) })
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		addOnce()
		help(command, args)
	})
	showUsageWithBadArguments(root)
	return root
}

// showUsageWithBadArguments names the arguments, where cobra only counts them.
func showUsageWithBadArguments(command *cobra.Command) {
	if check := command.Args; check != nil {
		command.Args = func(cmd *cobra.Command, args []string) error {
			if err := check(cmd, args); err != nil {
				return fmt.Errorf("%w; usage: %s", err, cmd.UseLine())
			}
			return nil
		}
	}
	for _, child := range command.Commands() {
		showUsageWithBadArguments(child)
	}
}
